package history

import (
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// whyItStays says why a branch that another work tree has cannot move. If it can, its feature is locked.
func (k *restacker) whyItStays(ctx context.Context, branch string) (string, error) {
	top := k.tops[branch]
	switch {
	case branch == k.repo.Branch:
		return "", nil
	case k.repo.IsPaused(branch):
		return "an operation on it is paused at a conflict", nil
	case !k.busy[git.BranchPrefix+branch]:
		return "", nil
	case top == "":
		return "another work tree is rebasing it", nil
	}
	where := "it is checked out in " + top
	tree, err := k.workTree(ctx, branch, top)
	if err != nil {
		return where + ", which cannot be opened", ctx.Err()
	}
	if k.lock != nil {
		if taken, err := k.lock.TryExtend(ctx, []string{branch}, k.lockOptions()); err != nil || taken[branch] != nil {
			return where + ", whose feature is locked", err
		}
	}
	if _, err := tree.Repo.CurrentBranch(ctx); err != nil {
		return where + ", where git is in the middle of something", ctx.Err()
	}
	if clean, err := tree.Repo.IsClean(ctx); !clean || err != nil {
		return where + ", which has uncommitted changes", ctx.Err()
	}
	return "", nil
}

// whatIsInTheWay finds untracked files that keep another work tree from following its branch.
func (k *restacker) whatIsInTheWay(ctx context.Context, branch string, from, to object.ID) (string, error) {
	if branch == k.repo.Branch || k.tops[branch] == "" || from == to {
		return "", nil
	}
	ends, err := k.store.Commits([]object.ID{from, to})
	if err != nil {
		return "", err
	}
	tree, err := k.workTree(ctx, branch, k.tops[branch])
	if err == nil {
		err = tree.Try(ctx, worktree.Update{From: ends[0].Tree, Files: ends[1].Tree, Index: ends[1].Tree})
	}
	if blocked, ok := errors.AsType[*worktree.InTheWay](err); ok {
		return "it is checked out in " + k.tops[branch] + ", where " + blocked.Error(), nil
	}
	return "", err
}

// leftOn makes the hints for another branch work from this one.
func (k *restacker) leftOn(b *stack.Branch, left []Left) []Left {
	for i := range left {
		left[i].Hint = k.onBranch(b, left[i].Hint)
	}
	return left
}

// onBranch returns a command that runs another on a branch.
func (k *restacker) onBranch(b *stack.Branch, command string) string {
	switch top := k.tops[b.Name]; {
	case b.Name == k.repo.Branch:
		return command
	case top != "":
		return "cd " + phrase.Quote(top) + " && " + command
	}
	return "git switch " + phrase.Quote(b.Name) + " && " + command
}
