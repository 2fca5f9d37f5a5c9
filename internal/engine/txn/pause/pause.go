// Package pause owns what the user does with an operation that has stopped: put its
// conflict in the work tree, go on with a resolution, or give it up.
package pause

import (
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/replay"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeStaysUncommitted advice.Code = "staysUncommitted"
	codeResolutionUndoes advice.Code = "resolutionLeavesOut"
	codeConflictPutBack  advice.Code = "conflictPutBack"
	codeKeptFromPause    advice.Code = "keptFromPause"
	codeStagedSaved      advice.Code = "stagedChangesSaved"
)

// Resumer says how a stored operation runs again.
type Resumer struct {
	Caller txn.Caller
	Engine txn.Engine
	// NoVerify skips the hooks from now on.
	NoVerify bool
}

// Resolve puts the conflict at which the last operation stopped in the work tree.
func Resolve(ctx context.Context, r Resumer) (*report.Result, error) {
	h, err := hold(ctx, r.Caller, stored.Paused, stored.Stopped)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	if h.isEditing() {
		return txn.Finish(h.ending(report.Paused), report.Account{Next: txn.AfterEdit()}, nil)
	}
	if h.isShowing() {
		switch _, err := h.unresolved(ctx); {
		case errors.Is(err, worktree.ErrReset):
			h.User.Notify(putBack())
		case err != nil:
			return nil, err
		default:
			return txn.Finish(h.ending(report.Paused), report.Account{Next: txn.WaysOn()}, nil)
		}
	}
	result, err := r.resume(ctx, h)
	if stopped, ok := errors.AsType[*report.ConflictError](err); ok && stopped.Result.Outcome == report.Paused {
		return stopped.Result, nil
	}
	return result, err
}

// Continue takes the resolution from the index, and goes on with the paused operation.
func Continue(ctx context.Context, r Resumer) (*report.Result, error) {
	h, err := hold(ctx, r.Caller, stored.Paused)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	h.Options.NoVerify = h.op.Options.NoVerify || r.NoVerify
	if h.isEditing() {
		if err := h.takeEdit(ctx); err != nil {
			return nil, stillPaused(err)
		}
	} else if h.isShowing() {
		switch err := h.takeAnswer(ctx); {
		case errors.Is(err, worktree.ErrReset):
			h.User.Notify(putBack())
		case errors.Is(err, failure.Conflict):
			return txn.Finish(h.ending(report.Paused), report.Account{}, err)
		case err != nil:
			return nil, err
		}
	}
	return r.resume(ctx, h)
}

func putBack() advice.Notice {
	return codeConflictPutBack.Noticef("a reset has taken the merge out of the work tree, so the conflict is put back")
}

// Abort gives up the stored operation, and puts the work tree back as it was.
func Abort(ctx context.Context, caller txn.Caller) (*report.Result, error) {
	h, err := hold(ctx, caller, stored.Paused, stored.Stopped)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	if err := h.saveEdit(context.WithoutCancel(ctx)); err != nil {
		return nil, err
	}
	if h.checkedOut && h.op.Reason == git.AtConflict {
		kept, err := h.WorkTrees().Own().KeepBeside(context.WithoutCancel(ctx), h.op.Checkout)
		if err != nil {
			return nil, err
		}
		if len(kept) > 0 {
			h.User.Notify(codeKeptFromPause.Noticef(
				"these files were made or changed during the pause, outside the merge, and stay so: %s",
				phrase.Some(kept)))
		}
	}
	if err := h.leaveConflict(ctx); err != nil {
		return nil, err
	}
	h.nameEdits()
	if err := stored.Forget(ctx, h.Repo, h.op); err != nil {
		return nil, err
	}
	txn.TellOfEarlier(h.User, h.op)
	return txn.Finish(h.ending(report.Aborted), report.Account{}, nil)
}

// resume runs the operation again, with all its answers so far.
func (r Resumer) resume(ctx context.Context, h *held) (*report.Result, error) {
	op, branch := h.op, h.op.Branch()
	isAway := !h.checkedOut && h.Repo.Branch != branch
	if !isAway { // the changes that wait belong on the branch
		if err := h.leaveConflict(ctx); err != nil {
			return nil, err
		}
	}
	giveUp := advice.Next("or give it up with", advice.Zerg("abort"))
	if h.Refs[git.BranchPrefix+branch].ID == "" {
		back := []advice.Command{advice.Git("switch", "-c", branch, string(op.Tip)), advice.Zerg("continue")}
		return nil, failure.Failed.Errorf("the %s ran on %s, which has been deleted", op.Command, branch).
			Next("to bring it back and go on", back...).With(giveUp)
	}
	if isAway {
		return nil, failure.Failed.Errorf("the %s ran on %s, and you have left it", op.Command, branch).
			Next("go on with", advice.Git("switch", branch), advice.Zerg("resolve")).With(giveUp)
	}
	moved := h.Refs[git.BranchPrefix+branch].ID != op.Tip
	if moved || len(op.Resolutions) == 0 {
		op.Seen = nil // no answer depends on the old tips, and the branch may have newer ones by now
	}
	if _, namesNoCommit := op.Request.Request.(request.Sync); moved && !namesNoCommit {
		if entry, done := h.carriedOut(); done {
			return r.finishKilled(ctx, h, entry)
		}
		return nil, failure.Moved.Errorf("%s has moved since the %s stopped", branch, op.Command).
			Next("to give it up, so that you can start it again", advice.Zerg("abort"))
	}
	op.Options.NoVerify = op.Options.NoVerify || r.NoVerify
	txn.TellOfEarlier(h.User, op)
	result, err := txn.Resume(h.Locks.Context(ctx), h.User, op, r.Engine)
	if _, stopped := errors.AsType[*report.ConflictError](err); err == nil || stopped {
		return result, err
	}
	if failed, ok := errors.AsType[*replay.CommandFailed](err); ok && len(op.Edits) > 0 {
		return nil, r.reopen(ctx, h, failed)
	} else if ok && len(op.Resolutions) > 0 { // which would fail the same way again
		return nil, failure.Wrap(err).Next("to give up your resolution, and start again", advice.Zerg("abort"))
	}
	if len(op.Edits) > 0 || op.Begun != nil {
		err = failure.Wrap(err).Next("your edit is kept; go on with", advice.Zerg("continue")).With(giveUp)
	} else if len(op.Resolutions) > 0 {
		err = failure.Wrap(err).Next("your resolution is kept; go on with", advice.Zerg("continue")).With(giveUp)
	}
	return result, err
}

// reopen goes back to the last stop, with what the user made there, after the command of --exec has refused that.
func (r Resumer) reopen(ctx context.Context, h *held, failed *replay.CommandFailed) error {
	op, last := h.op, len(h.op.Edits)-1
	op.Begun, op.Edits = new(op.Edits[last]), op.Edits[:last]
	if err := stored.Write(h.Repo, stored.Paused, op); err != nil {
		return err
	}
	problem := failure.Failed.Errorf("%w", failed).Hint(replay.WhereCommandsRun)
	if _, err := txn.Resume(h.Locks.Context(ctx), h.User, op, r.Engine); err != nil {
		return problem.Hint("your edit is kept, but cannot be checked out again: %v", err).With(failure.Advice(err)...).
			Next("then go back to it with", advice.Zerg("resolve"))
	}
	return problem.Hint("you are back at the stop, with your edit").With(txn.AfterEdit()...)
}
