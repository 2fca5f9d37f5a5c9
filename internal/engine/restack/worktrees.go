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

func readCheckouts(ctx context.Context, repo *git.Repo) (c Checkouts, err error) {
	if c.Whereabouts, err = repo.Whereabouts(ctx); err == nil && repo.HasLinkedWorkTrees() {
		c.busy, err = repo.BusyBranches(ctx)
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

// workTrees says whether a branch that another work tree has can move.
type workTrees struct {
	Checkouts
	t *txn.Txn
}

// whyItStays says why a branch that another work tree has cannot move. If it can, its feature is locked.
func (w workTrees) whyItStays(ctx context.Context, branch string) (*obstacle, error) {
	switch {
	case branch == w.Current:
		return nil, nil
	case w.t.Repo.IsPaused(branch):
		return &obstacle{reason: "an operation on it is paused at a conflict"}, nil
	case !w.Elsewhere(branch):
		return nil, nil
	case w.Top(branch) == "":
		return &obstacle{reason: "another work tree is rebasing it"}, nil
	}
	where := "it is checked out in " + w.Top(branch)
	if w.IsGone(branch) {
		prune := advice.Next("to forget that work tree and move it", advice.Git("worktree", "prune"), w.t.CatchUp)
		return &obstacle{reason: where + ", whose folder is gone", hints: []advice.Hint{prune}}, nil
	}
	if allowed, err := w.t.MayChangeOtherWorkTrees(); !allowed || err != nil {
		move := advice.Next("if nobody is at work there", w.t.CatchUp.With("--work-trees"))
		return &obstacle{reason: where, hints: []advice.Hint{move}, notAsked: true}, err
	}
	if busy, err := w.whyItIsBusy(ctx, branch); busy != "" || err != nil {
		return &obstacle{reason: where + ", " + busy}, err
	}
	return nil, nil
}

// whyItIsBusy says what shows that another work tree is in use. If nothing does, its feature is locked.
func (w workTrees) whyItIsBusy(ctx context.Context, branch string) (string, error) {
	tree, err := w.t.WorkTrees().Open(ctx, branch, w.Top(branch))
	if err != nil {
		return "which cannot be opened", ctx.Err()
	}
	if free, err := w.t.Locks.Try(ctx, branch); !free {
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
func (w workTrees) whatIsInTheWay(ctx context.Context, branch string, from, to object.ID) (*obstacle, error) {
	if branch == w.Current || w.Top(branch) == "" || from == to {
		return nil, nil
	}
	ends, err := w.t.Store.Commits([]object.ID{from, to})
	if err != nil {
		return nil, err
	}
	tree, err := w.t.WorkTrees().Open(ctx, branch, w.Top(branch))
	if err == nil {
		err = tree.Try(ctx, worktree.Update{From: ends[0].Tree, Files: ends[1].Tree, Index: ends[1].Tree})
	}
	if blocked, ok := errors.AsType[*worktree.InTheWay](err); ok {
		return &obstacle{reason: "it is checked out in " + w.Top(branch) + ", where " + blocked.Error()}, nil
	}
	return nil, err
}

// skip leaves a branch that another work tree is using.
func skip(user *txn.User, e ending, o *obstacle) ending {
	if o == nil {
		return e
	}
	user.Notify(o.notice(codeBranchSkipped, e.Name))
	e.State, e.Reason = report.BranchSkipped, o.reason
	return e
}

// checkMayMove fails if another work tree keeps a branch from moving, for a plan that cannot do without it.
func (w workTrees) checkMayMove(ctx context.Context, branch string) error {
	o, err := w.whyItStays(ctx, branch)
	if o == nil || err != nil {
		return err
	}
	refusal := failure.Failed.Errorf("%s would have to move, but %s", branch, o.reason)
	switch allowed, _ := w.t.MayChangeOtherWorkTrees(); { // whyItStays has reported a bad setting
	case w.IsGone(branch):
		return refusal.Next("to forget that work tree", advice.Git("worktree", "prune"))
	case !allowed && w.Top(branch) != "":
		return refusal.With(txn.AgainWithWorkTrees(ctx))
	}
	return refusal.Hint("finish that work first, then run the command again")
}
