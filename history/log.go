package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Operation is an entry of the operation log.
type Operation struct {
	ID      string      `json:"id"`
	Time    time.Time   `json:"time"`
	Command Command     `json:"command"`
	Branch  string      `json:"branch"`
	Summary string      `json:"summary"`
	Refs    []RefUpdate `json:"refs"`
}

// LogOptions say which operations are wanted. The zero value means those that
// concern the current branch of the current directory.
type LogOptions struct {
	// Dir is a directory in the work tree.
	Dir string
	// All asks for the operations on every branch.
	All bool
}

// Log returns operations, newest first.
func Log(ctx context.Context, opts LogOptions) ([]Operation, error) {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	store, done := odb.NewForReading(ctx, repo)
	defer done()
	entries, err := oplog.Read(store, refs)
	if err != nil {
		return nil, err
	}
	followRename(entries, repo, refs)
	operations := []Operation{}
	for _, e := range entries {
		if opts.All || repo.Branch == "" || e.Concerns(git.BranchPrefix+repo.Branch) {
			operations = append(operations, Operation{string(e.ID), e.Time, Command(e.Command), shortName(e.Branch), e.Summary, exportRefs(e.Refs)})
		}
	}
	return operations, nil
}

// ClearLog forgets every operation on every branch, so that the log no longer keeps
// old commits from `git gc`. None can be undone afterwards. It returns how many there were.
//
// dir is a directory in the work tree.
func ClearLog(ctx context.Context, dir string) (int, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return 0, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return 0, err
	}
	entries := oplog.All(refs)
	// A work tree that was removed in the middle of a conflict leaves behind the ref that kept its objects.
	keepRefs := refs.Under(keepRefPrefix)
	for gitDir := range repo.Pauses() {
		keepRefs = slices.DeleteFunc(keepRefs, func(name string) bool { return name == keepRefOf(repo, gitDir) })
	}
	_ = os.Remove(filepath.Join(repo.GitDir, stoppedFile)) // there is seldom one
	if len(entries)+len(keepRefs) == 0 {
		return 0, nil
	}
	return len(entries), repo.DeleteRefs(ctx, append(keepRefs, entries...))
}

// followRename makes the entries of a branch that is gone the current branch's,
// if that has no entries and stands where they end. A trunk that stands there has merged it.
func followRename(entries []oplog.Entry, repo *git.Repo, refs git.Refs) {
	current := git.BranchPrefix + repo.Branch
	tip, isTrunk := refs[current].ID, repo.Branch == repo.DefaultBase(refs) || stack.IsLongLived(repo.Config, repo.Branch)
	if tip == "" || isTrunk || slices.ContainsFunc(entries, func(e oplog.Entry) bool { return e.Concerns(current) }) {
		return
	}
	newest := slices.IndexFunc(entries, func(e oplog.Entry) bool {
		return refs[e.Branch].ID == "" && slices.ContainsFunc(e.Refs, func(u git.RefUpdate) bool { return u.Name == e.Branch && u.New == tip })
	})
	if newest < 0 {
		return
	}
	gone := entries[newest].Branch
	for i := newest; i < len(entries); i++ {
		entries[i].Rename(shortName(gone), repo.Branch)
	}
}
