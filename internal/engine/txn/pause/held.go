package pause

import (
	"cmp"
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// held is a stored operation whose feature is locked.
type held struct {
	*txn.Txn
	op *stored.Operation
	// checkedOut is set if the work tree was on the conflict when the command began.
	checkedOut bool
}

// hold locks the operation in the first of the files that exists. Close it.
func hold(ctx context.Context, caller txn.Caller, files ...stored.File) (*held, error) {
	repo, err := git.Open(ctx, caller.Dir)
	if err != nil {
		return nil, err
	}
	op, err := find(repo, files)
	if err != nil {
		return nil, err
	}
	caller.Feature, caller.DryRun, caller.Resolve = op.Feature, false, true
	h := &held{}
	if h.Txn, err = txn.Hold(ctx, repo, txn.NewUser(caller), op); err != nil {
		return nil, err
	}
	stored.Revive(ctx, h.Repo)
	if h.op, err = find(repo, files); err == nil { // whoever had the lock may have finished it
		h.checkedOut, err = h.WorkTrees().Own().IsIn(ctx, h.op.Checkout)
	}
	if err == nil {
		err = followRenames(ctx, h.Txn, h.op)
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func find(repo *git.Repo, files []stored.File) (*stored.Operation, error) {
	for _, file := range files {
		if op, err := stored.Read(repo, file); op != nil || err != nil {
			return op, err
		}
	}
	if stopped, _ := stored.Read(repo, stored.Stopped); stopped != nil {
		return nil, failure.Failed.Errorf("the conflict of the last %s is not in the work tree yet", stopped.Command).
			Next("put it there with", advice.Zerg("resolve"))
	}
	if err := repo.RefusePaused("", repo.Branch); err != nil {
		return nil, err
	}
	return nil, failure.Failed.Errorf("no operation has stopped at a conflict here").
		Next("for a rebase or a merge of git's own, see", advice.Git("status"))
}

// isShowing reports whether the conflict is in the work tree. The user may have left it with plain git.
func (h *held) isShowing() bool { return h.op.Shown && h.checkedOut }

// ending is that of a command which did not run the operation.
func (h *held) ending(outcome report.Outcome) report.Ending {
	end := report.Ending{
		Outcome: outcome, Command: h.Command, Branch: h.op.Branch(), OldTip: h.op.Tip, Notices: h.User.Notices(),
	}
	if outcome == report.Paused {
		end.Conflict, end.Editing = h.op.Conflict, h.op.Editing
	}
	return end
}

// unresolved returns the files that are left of the conflict, and notes them in it.
func (h *held) unresolved(ctx context.Context) ([]worktree.File, error) {
	tree, conflict := h.WorkTrees().Own(), h.op.Conflict
	left, err := tree.Unresolved(ctx, h.op.Checkout, [2]string{conflict.OursName, conflict.TheirsName})
	if conflict.Files = txn.ConflictFiles(left, true); err != nil || len(left) > 0 {
		return left, err
	}
	return nil, tree.CheckNotReset(ctx, h.op.Checkout)
}

// takeAnswer stores the tree that the user has made of the conflict. It does so before
// that leaves the work tree, so that no crash asks for it again.
func (h *held) takeAnswer(ctx context.Context) error {
	work, op := h.WorkTrees().Own(), h.op
	left, err := h.unresolved(ctx)
	if err != nil {
		return err
	}
	if left, err = work.StageEdited(ctx, left); err != nil {
		return err
	}
	if op.Conflict.Files = txn.ConflictFiles(left, true); len(left) > 0 {
		return work.NotResolved(left)
	}
	tree, err := h.verifiedResolution(ctx)
	if err != nil {
		return err
	}
	notices, err := leftOut(ctx, work, op, tree)
	if err != nil {
		return err
	}
	h.User.Notify(notices...)
	op.Shown, op.Resolutions = false, append(op.Resolutions, merge.Resolution{
		Sides: op.Checkout.Sides, Tree: tree,
		Branch: git.Name(op.Conflict.Branch), With: git.Name(op.Conflict.TheirsName),
	})
	return stored.Pause(ctx, h.Repo, h.Store, op)
}

// verifiedResolution returns the user's tree, once it is finished and the pre-commit hook has passed it.
func (h *held) verifiedResolution(ctx context.Context) (object.ID, error) {
	work := h.WorkTrees().Own()
	tree, err := work.Resolution(ctx, h.op.Checkout)
	if err == nil && h.Repo.HasHook(git.PreCommit) {
		if _, err := h.VerifyContent(ctx, txn.Staged); err != nil {
			return "", stillPaused(err)
		}
		tree, err = work.Resolution(ctx, h.op.Checkout) // the hook may have staged more
	}
	if err != nil {
		return "", err
	}
	return tree, h.Repo.RunRerere(ctx)
}

// leftOut tells of changes that the user may think are in a resolution, and are not.
func leftOut(ctx context.Context, work worktree.Tree, op *stored.Operation, tree object.ID) ([]advice.Notice, error) {
	own, err := work.StagedOwn(ctx, op.Checkout)
	if err != nil {
		return nil, err
	}
	var notices []advice.Notice
	if len(own) > 0 {
		notices = append(notices, codeStaysUncommitted.Noticef("these files had uncommitted changes before the pause, "+
			"so they stay uncommitted, and out of the resolution: %s", phrase.Some(own)))
	}
	undone, err := work.Undone(op.Checkout, tree)
	if len(undone) > 0 {
		notices = append(notices, codeResolutionUndoes.Noticef(
			"your resolution leaves out what %s did to %s, where there was no conflict",
			op.Conflict.TheirsName, phrase.Some(undone)))
	}
	return notices, err
}

// leaveConflict takes the conflict out of the work tree, and returns to the branch.
func (h *held) leaveConflict(ctx context.Context) (err error) {
	switch {
	case h.op.Checkout == nil:
		return nil
	case h.checkedOut:
		err = h.returnToBranch(ctx)
	default:
		err = h.takeUpLeft(context.WithoutCancel(ctx))
	}
	if err != nil {
		return err
	}
	h.op.Checkout, h.op.Shown = nil, false
	return stored.Write(h.Repo, stored.Paused, h.op)
}

func (h *held) returnToBranch(ctx context.Context) error {
	op, trees, now := h.op, h.WorkTrees(), h.Refs[git.BranchPrefix+h.op.Branch()].ID
	tree := trees.Own()
	if err := tree.Clear(context.WithoutCancel(ctx), op.Checkout); err != nil {
		return stillPaused(trees.ExplainInTheWay(tree, err))
	}
	if err := tree.Return(context.WithoutCancel(ctx), op.Branch(), op.Tip, now); err != nil {
		return trees.ExplainInTheWay(tree, err)
	}
	if op.Reason == git.AtEdit {
		h.AfterCheckout(ctx, op.Checkout.Head, cmp.Or(now, op.Tip))
	}
	return nil
}

func stillPaused(err error) error {
	return failure.WithHint(err, "no branch has moved, and the operation is still paused")
}
