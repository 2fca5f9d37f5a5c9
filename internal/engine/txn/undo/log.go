package undo

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Log returns the operations on the current branch, or on all, newest first.
func Log(ctx context.Context, dir string, all bool) ([]report.Operation, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	store, done := odb.NewForReading(ctx, repo)
	defer done()
	entries, err := readLog(ctx, repo, store, refs)
	if err != nil {
		return nil, err
	}
	operations := []report.Operation{}
	for _, e := range entries {
		if all || repo.Branch == "" || e.Concerns(git.BranchPrefix+repo.Branch) {
			operations = append(operations, report.Operation{
				ID: string(e.ID), Time: e.Time, Command: report.Command(e.Command),
				Branch: shortName(e.Branch), Summary: e.Summary, Refs: report.RefUpdates(e.Refs),
			})
		}
	}
	return operations, nil
}

// readLog returns the entries that can still be undone, newest first.
func readLog(ctx context.Context, repo *git.Repo, store *odb.Store, refs git.Refs) ([]oplog.Entry, error) {
	live, err := oplog.WithoutPurged(ctx, repo, refs)
	if err != nil {
		return nil, err
	}
	entries, err := oplog.Read(store, live)
	if err != nil {
		return nil, err
	}
	if err := followLoggedRenames(ctx, entries, repo, refs); err != nil {
		return nil, err
	}
	followRename(entries, repo, refs)
	return entries, nil
}

// ClearLog forgets every operation on every branch, and returns how many there were.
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
	keepRefs := stored.Orphans(repo, refs)
	stored.ForgetStopped(repo)
	if len(entries)+len(keepRefs) == 0 {
		return 0, nil
	}
	return len(entries), repo.DeleteRefs(ctx, append(keepRefs, entries...))
}

// followLoggedRenames gives the current branch the entries that moved it under a name that it has had.
func followLoggedRenames(ctx context.Context, entries []oplog.Entry, repo *git.Repo, refs git.Refs) error {
	current := git.BranchPrefix + repo.Branch
	isGone := func(u git.RefUpdate) bool { return u.New != "" && refs[u.Name].ID == "" }
	movedOneGone := func(e oplog.Entry) bool { return slices.ContainsFunc(e.Refs, isGone) }
	if refs[current].ID == "" || !slices.ContainsFunc(entries, movedOneGone) {
		return nil
	}
	logs, err := repo.Reflogs(ctx, []string{current})
	for _, name := range git.FormerNames(logs[current]) {
		movedIt := func(u git.RefUpdate) bool {
			return u.Name == git.BranchPrefix+name && isGone(u) &&
				slices.ContainsFunc(logs[current], func(move git.ReflogEntry) bool { return move.ID == u.New })
		}
		for i, e := range entries {
			if slices.ContainsFunc(e.Refs, movedIt) {
				entries[i].Rename(name, repo.Branch)
			}
		}
	}
	return err
}

// followRename does without the reflog. It makes the entries of a branch that is gone the current branch's,
// if that has no entries and stands where they end. A trunk that stands there has merged it.
func followRename(entries []oplog.Entry, repo *git.Repo, refs git.Refs) {
	current := git.BranchPrefix + repo.Branch
	tip := refs[current].ID
	isTrunk := stack.IsTrunk(repo.Config, refs, repo.Branch)
	if tip == "" || isTrunk || slices.ContainsFunc(entries, func(e oplog.Entry) bool { return e.Concerns(current) }) {
		return
	}
	newest := slices.IndexFunc(entries, func(e oplog.Entry) bool {
		return refs[e.Branch].ID == "" && slices.ContainsFunc(e.Refs, func(u git.RefUpdate) bool {
			return u.Name == e.Branch && u.New == tip
		})
	})
	if newest < 0 {
		return
	}
	gone := entries[newest].Branch
	for i := newest; i < len(entries); i++ {
		entries[i].Rename(shortName(gone), repo.Branch)
	}
}
