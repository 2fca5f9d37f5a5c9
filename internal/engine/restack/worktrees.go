package restack

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
)

// Checkouts says which branches the work trees have.
type Checkouts struct {
	advice.Whereabouts
	// busy has those that are checked out or being rebased, by full name.
	busy map[string]bool
}

func readCheckouts(ctx context.Context, t *txn.Txn) (c Checkouts, err error) {
	if c.Whereabouts, err = t.Repo.Whereabouts(ctx); err == nil && t.Repo.HasLinkedWorkTrees() {
		c.busy, err = t.Repo.BusyBranches(ctx)
	}
	return c, err
}

// Elsewhere reports whether another work tree has a branch checked out, or is rebasing it.
func (c Checkouts) Elsewhere(branch string) bool {
	return branch != c.Current && c.busy[git.BranchPrefix+branch]
}

// Top returns the top of the work tree that has a branch checked out, or "".
func (c Checkouts) Top(branch string) string { return c.Tops[branch] }

// IsGone reports whether a branch is checked out in a work tree whose folder was deleted.
func (c Checkouts) IsGone(branch string) bool {
	_, err := os.Lstat(c.Tops[branch])
	return c.Tops[branch] != "" && errors.Is(err, fs.ErrNotExist)
}

// obstacle is why a branch cannot move, and what to do about that.
type obstacle struct {
	reason string
	hints  []advice.Hint
	// notAsked is set if all that it lacks is the user's leave to change that work tree.
	notAsked bool
}

func (o *obstacle) notice(code advice.Code, branch string) advice.Notice {
	notice := code.Noticef("%s stays as it is, because %s", branch, o.reason).With(o.hints...)
	if len(o.hints) == 0 {
		return notice.With(advice.Remark("a later sync will catch it up"))
	}
	return notice
}

// whyItStays says why a branch that another work tree has cannot move. If it can, its feature is locked.
func whyItStays(ctx context.Context, t *txn.Txn, c Checkouts, branch string) (*obstacle, error) {
	switch {
	case branch == c.Current:
		return nil, nil
	case t.Repo.IsPaused(branch):
		return &obstacle{reason: "an operation on it is paused at a conflict"}, nil
	case !c.Elsewhere(branch):
		return nil, nil
	case c.Top(branch) == "":
		return &obstacle{reason: "another work tree is rebasing it"}, nil
	}
	where := "it is checked out in " + c.Top(branch)
	if c.IsGone(branch) {
		prune := advice.Next("to forget that work tree and move it", advice.Git("worktree", "prune"), t.CatchUp)
		return &obstacle{reason: where + ", whose folder is gone", hints: []advice.Hint{prune}}, nil
	}
	if allowed, err := t.MayChangeOtherWorkTrees(); !allowed || err != nil {
		move := advice.Next("if nobody is at work there", t.CatchUp.With("--work-trees"))
		return &obstacle{reason: where, hints: []advice.Hint{move}, notAsked: true}, err
	}
	if busy, err := whyItIsBusy(ctx, t, branch, c.Top(branch)); busy != "" || err != nil {
		return &obstacle{reason: where + ", " + busy}, err
	}
	return nil, nil
}

// whyItIsBusy says what shows that another work tree is in use. If nothing does, its feature is locked.
func whyItIsBusy(ctx context.Context, t *txn.Txn, branch, top string) (string, error) {
	tree, err := t.WorkTrees().Open(ctx, branch, top)
	if err != nil {
		return "which cannot be opened", ctx.Err()
	}
	if free, err := t.Locks.Try(ctx, branch); !free {
		return "whose feature is locked", err
	}
	if _, err := tree.Repo.CurrentBranch(ctx); err != nil {
		return "where git is in the middle of something", ctx.Err()
	}
	if clean, err := tree.Repo.IsClean(ctx); !clean || err != nil {
		return "which has uncommitted changes", ctx.Err()
	}
	return "", nil
}

// whatIsInTheWay finds untracked files that keep another work tree from following its branch.
func whatIsInTheWay(
	ctx context.Context, t *txn.Txn, c Checkouts, branch string, from, to object.ID,
) (*obstacle, error) {
	if branch == c.Current || c.Top(branch) == "" || from == to {
		return nil, nil
	}
	ends, err := t.Store.Commits([]object.ID{from, to})
	if err != nil {
		return nil, err
	}
	tree, err := t.WorkTrees().Open(ctx, branch, c.Top(branch))
	if err == nil {
		err = tree.Try(ctx, worktree.Update{From: ends[0].Tree, Files: ends[1].Tree, Index: ends[1].Tree})
	}
	if blocked, ok := errors.AsType[*worktree.InTheWay](err); ok {
		return &obstacle{reason: "it is checked out in " + c.Top(branch) + ", where " + blocked.Error()}, nil
	}
	return nil, err
}

// skip leaves a branch that another work tree is using.
func skip(t *txn.Txn, e ending, o *obstacle) ending {
	if o == nil {
		return e
	}
	t.User.Notify(o.notice(codeBranchSkipped, e.Name))
	e.State, e.Reason = report.BranchSkipped, o.reason
	return e
}

// refuseToStay is the error of a plan that cannot do without a branch.
func refuseToStay(ctx context.Context, t *txn.Txn, c Checkouts, branch string, o *obstacle) error {
	err := failure.Failed.Errorf("%s would have to move, but %s", branch, o.reason)
	switch allowed, _ := t.MayChangeOtherWorkTrees(); { // whyItStays has reported a bad setting
	case c.IsGone(branch):
		return err.Next("to forget that work tree", advice.Git("worktree", "prune"))
	case !allowed && c.Top(branch) != "":
		return err.With(txn.AgainWithWorkTrees(ctx))
	}
	return err.Hint("finish that work first, then run the command again")
}
