package history

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const (
	operationFormat = 1
	// stoppedFile holds the last operation that met a conflict, for `resolve`. Unlike
	// a paused one, it stands in nobody's way.
	stoppedFile   = "zerg-stopped.json"
	keepRefPrefix = git.OwnPrefix + "paused/"
)

// operation is what was asked for, in a form that can be stored. No half-done work
// is: an operation goes on by running again from the start, with the answers to
// the conflicts that it has met.
type operation struct {
	Format int `json:"format"`
	git.Pause
	// Tip is where the branch stood.
	Tip     object.ID     `json:"tip"`
	Options storedOptions `json:"options"`

	// Script is the plan of a rewrite, and Tree is the tree that it ends on.
	Script string    `json:"script,omitempty"`
	Tree   object.ID `json:"tree,omitempty"`
	// Reasons holds why the plan does what it does, which a script leaves out.
	Reasons map[string]string `json:"reasons,omitempty"`
	// KeptScript is the file that was left for resolving the conflict with plain git.
	KeptScript git.Name `json:"keptScript,omitempty"`
	// Commits are those to drop or to move, and To is the branch to move them to.
	Commits []string `json:"commits,omitempty"`
	To      git.Name `json:"to,omitempty"`
	// Sync is set for a sync, and Seen holds the remote tips that it works with.
	Sync *SyncOptions           `json:"sync,omitempty"`
	Seen map[git.Name]object.ID `json:"seen,omitempty"`

	Resolutions []merge.Resolution `json:"resolutions,omitempty"`
	Conflict    *Conflict          `json:"conflict,omitempty"`
	// Scene is the conflict that is in the work tree. Shown is set once all of it is.
	Scene *worktree.Scene `json:"scene,omitempty"`
	Shown bool            `json:"shown,omitempty"`

	// resumed is set for one that was read from its file.
	resumed, readsRange bool
	// inScene is set while the work tree has not left Scene.
	inScene bool
}

// storedOptions are the Options that decide what an operation makes.
type storedOptions struct {
	Base       git.Name `json:"base,omitempty"`
	ToBranch   git.Name `json:"toBranch,omitempty"`
	Engine     Engine   `json:"engine,omitempty"`
	Exec       []string `json:"exec,omitempty"`
	Linear     Switch   `json:"linear,omitempty"`
	FollowUps  Switch   `json:"followUps,omitempty"`
	UpdateRefs Switch   `json:"updateRefs,omitempty"`
	Sign       Switch   `json:"sign,omitempty"`
	SigningKey string   `json:"signingKey,omitempty"`
	NoVerify   bool     `json:"noVerify,omitempty"`
}

func newOperation(command Command) *operation {
	return &operation{Format: operationFormat, Pause: git.Pause{Command: string(command)}}
}

func (op *operation) branch() string { return string(op.Branches[0]) }

// fillOperation adds to the operation what the session knows of it.
func (s *session) fillOperation() {
	op, o := s.op, s.opts
	op.Tip, op.WorkTree = s.tip, git.Name(s.repo.WorkTree)
	op.Branches = append([]git.Name{git.Name(s.repo.Branch)}, slices.DeleteFunc(op.Branches, func(b git.Name) bool { return string(b) == s.repo.Branch })...)
	op.Options = storedOptions{git.Name(o.Base), git.Name(o.ToBranch), o.Engine, o.Exec, o.Linear, o.FollowUps, o.UpdateRefs, o.Sign, o.SigningKey, o.NoVerify}
	if op.Script != "" {
		op.Options.Exec = nil // the script has them
	}
}

// options returns the stored options, with the caller's own for where to run and whom to tell.
func (op *operation) options(caller Options) Options {
	o := op.Options
	return Options{
		Dir: caller.Dir, Feature: op.Feature, Wait: caller.Wait, Output: caller.Output, Warn: caller.Warn, Progress: caller.Progress, Resolve: true,
		Base: string(o.Base), ToBranch: string(o.ToBranch), Engine: o.Engine, Exec: o.Exec, Linear: o.Linear, FollowUps: o.FollowUps,
		UpdateRefs: o.UpdateRefs, Sign: o.Sign, SigningKey: o.SigningKey, NoVerify: o.NoVerify || caller.NoVerify,
	}
}

// readOperation returns the operation in a file of the git directory, or nil.
func readOperation(repo *git.Repo, file string) (*operation, error) {
	path := filepath.Join(repo.GitDir, file)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	op := &operation{resumed: true}
	if err == nil {
		err = json.Unmarshal(data, op)
	}
	switch {
	case op.Format > operationFormat:
		return nil, failure.Failed.Errorf("the stored operation is in format %d, from a newer git-zerg", op.Format).Hint("upgrade git-zerg")
	case err != nil || op.Format != operationFormat || len(op.Branches) == 0 || op.Shown && (op.Scene == nil || op.Conflict == nil):
		return nil, failure.Failed.Errorf("the stored operation in %s is damaged; no branch has moved", path).
			Hint("remove it, and then switch back to your branch: rm %s", phrase.Quote(path))
	}
	return op, nil
}

func (s *session) writeOperation(file string) error {
	data, err := json.MarshalIndent(s.op, "", "  ")
	if err == nil {
		err = textfile.Write(filepath.Join(s.repo.GitDir, file), string(data)+"\n", 0o644)
	}
	if err != nil {
		return failure.Failed.Errorf("cannot store the operation: %w", err).Hint("check the free space and the permissions of the git directory")
	}
	return nil
}

// savePaused stores the operation as paused, with a ref that keeps its objects from `git gc`.
func (s *session) savePaused(ctx context.Context) error {
	var trees []object.ID
	parents := []object.ID{s.op.Tip}
	if s.op.Scene != nil {
		trees, parents = s.op.Scene.Trees(), append(parents, s.op.Scene.Head)
	}
	for _, r := range s.op.Resolutions {
		trees = append(trees, r.Base, r.Ours, r.Theirs, r.Tree)
	}
	if s.op.Tree != "" {
		trees = append(trees, s.op.Tree)
	}
	entries := make([]object.Change, len(trees))
	for i, id := range trees {
		entries[i] = object.Change{Path: strconv.Itoa(i) + "/", New: object.Entry{Mode: filemode.Dir, ID: id}}
	}
	for _, id := range s.op.Seen {
		parents = append(parents, id)
	}
	slices.Sort(parents)
	keeper := s.store.Throwaway(s.store.Root(s.store.PutTree(object.Tree{}, entries)), "git zerg: a paused "+s.op.Command, slices.Compact(parents)...)
	if err := s.store.Write([]object.ID{keeper.ID}); err != nil {
		return err
	}
	if err := s.repo.SetRef(ctx, keepRefOf(s.repo, s.repo.GitDir), keeper.ID); err != nil {
		return err
	}
	return s.writeOperation(git.PausedFile)
}

// keepRefOf names the ref that keeps the objects of a work tree's paused operation.
func keepRefOf(repo *git.Repo, gitDir string) string {
	inside, _ := filepath.Rel(repo.CommonDir, gitDir) // both are absolute
	return fmt.Sprintf("%s%.6x", keepRefPrefix, sha256.Sum256([]byte(filepath.ToSlash(inside))))
}

// forget removes what is stored of an earlier conflict, which this run has made stale.
func (s *session) forget(ctx context.Context) error {
	if s.opts.DryRun || s.result.Outcome != Rewritten && !s.op.resumed {
		return nil
	}
	_ = os.Remove(filepath.Join(s.repo.GitDir, stoppedFile)) // `resolve` checks that it still fits
	if !s.op.resumed {
		return nil
	}
	if path := string(s.op.KeptScript); strings.HasPrefix(filepath.Base(path), "zerg_") {
		_ = os.Remove(path) // the user or the system may have done so
	}
	if err := os.Remove(filepath.Join(s.repo.GitDir, git.PausedFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.repo.DeleteRefs(ctx, []string{keepRefOf(s.repo, s.repo.GitDir)})
}
