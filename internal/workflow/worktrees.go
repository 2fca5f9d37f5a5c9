package workflow

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/lock"
)

const (
	codeWorkTreesRemoved advice.Code = "workTreesRemoved"
	codeWorkTreeKept     advice.Code = "workTreeKept"
)

// RemoveLandedWorkTrees removes each other added work tree whose branch has landed, and then prunes.
// No undo brings a work tree back, so this is no part of the sync's transaction.
func RemoveLandedWorkTrees(
	ctx context.Context, opts history.Options, how history.SyncOptions,
) (*history.Result, error) {
	how.Prune = true
	if opts.DryRun {
		return history.Sync(ctx, opts, how)
	}
	quietly := opts
	quietly.DryRun, quietly.Notify = true, nil
	// If this fails, nothing is removed, and the real sync says why.
	if preview, err := history.Sync(ctx, quietly, how); err == nil {
		if err := removeLanded(ctx, opts, preview.Branches); err != nil {
			return nil, err
		}
	}
	return history.Sync(ctx, opts, how)
}

func removeLanded(ctx context.Context, opts history.Options, branches []history.BranchResult) error {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return err
	}
	tops, err := git.WorkTreesByBranch(ctx, repo.CommonDir)
	if err != nil {
		return err
	}
	// One that lies inside another goes first.
	slices.SortStableFunc(branches, func(a, b history.BranchResult) int {
		return len(tops[b.Name]) - len(tops[a.Name])
	})
	removed := 0
	for _, b := range branches {
		top := tops[b.Name]
		if b.State != history.BranchLanded || b.Name == repo.Branch || !git.IsAddedWorkTree(top) {
			continue
		}
		if err := removeUnlessLocked(ctx, repo, opts, b.Name, top); err != nil {
			opts.Notify(codeWorkTreeKept.Noticef("the work tree %s is not removed: %v", top, err))
			continue
		}
		removed++
	}
	if removed > 0 {
		opts.Notify(codeWorkTreesRemoved.Noticef("removed %s, which no undo brings back",
			phrase.Count(removed, "work tree")))
	}
	return ctx.Err()
}

func removeUnlessLocked(ctx context.Context, repo *git.Repo, opts history.Options, branch, top string) error {
	scope := lock.Scope{CommonDir: repo.CommonDir, WorkTree: repo.WorkTree, Branch: branch}
	held, err := lock.Acquire(ctx, scope, lock.Options{Operation: "sync", Wait: opts.Wait, Notify: opts.Notify})
	if err != nil {
		return err
	}
	defer held.Release()
	return repo.RemoveWorkTree(ctx, top)
}
