package history

import (
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Resolve puts the conflict at which the last operation stopped in the work tree,
// on a detached HEAD, with markers and index stages. The result is [Paused].
//
// Of opts, it and [Continue] and [Abort] heed Dir, Wait, NoVerify, Output, Warn and Progress.
func Resolve(ctx context.Context, opts Options) (*Result, error) {
	result, err := withStored(ctx, opts, []string{git.PausedFile, stoppedFile}, func(s *session) (*Result, error) {
		if !s.isShowing() {
			return s.resume(ctx)
		}
		if _, err := s.readScene(ctx); errors.Is(err, worktree.ErrReset) {
			return s.startOver(ctx)
		} else if err != nil {
			return nil, err
		}
		return s.result, nil
	})
	if stopped, ok := errors.AsType[*ConflictError](err); ok && stopped.Result.Outcome == Paused {
		return stopped.Result, nil
	}
	return result, err
}

// Continue takes the resolution from the index, and goes on with the paused
// operation. At another conflict it pauses again, with a [*ConflictError].
func Continue(ctx context.Context, opts Options) (*Result, error) {
	return withStored(ctx, opts, []string{git.PausedFile}, func(s *session) (*Result, error) {
		if s.isShowing() {
			tree, err := s.resolution(ctx)
			switch {
			case errors.Is(err, worktree.ErrReset):
				return s.startOver(ctx)
			case errors.Is(err, ErrConflict):
				return nil, &ConflictError{s.result, err}
			case err != nil:
				return nil, err
			}
			// The answer is stored before it leaves the work tree, so that no crash asks for it again.
			answer := merge.Resolution{Sides: s.op.Scene.Sides, Tree: tree, Branch: git.Name(s.op.Conflict.Branch), With: git.Name(s.op.Conflict.TheirsName)}
			s.op.Resolutions, s.op.Shown = append(s.op.Resolutions, answer), false
			if err := s.savePaused(ctx); err != nil {
				return nil, err
			}
		}
		return s.resume(ctx)
	})
}

// readScene makes the result that of the conflict in the work tree, and returns the files that are left of it.
func (s *session) readScene(ctx context.Context) ([]worktree.File, error) {
	left, err := s.ownWorkTree().Unresolved(ctx, s.op.Scene, s.op.Conflict.names())
	s.result.Outcome, s.result.Conflict = Paused, s.op.Conflict
	if s.result.Conflict.Files = exportFiles(left, true); err != nil || len(left) > 0 {
		return left, err
	}
	return nil, s.ownWorkTree().CheckNotReset(ctx, s.op.Scene)
}

// resolution returns the tree that the user has made of the conflict.
func (s *session) resolution(ctx context.Context) (object.ID, error) {
	work := s.ownWorkTree()
	left, err := s.readScene(ctx)
	if err != nil {
		return "", err
	}
	if len(left) > 0 {
		return "", work.NotResolved(left)
	}
	tree, err := work.Resolution(ctx, s.op.Scene)
	if err != nil {
		return "", err
	}
	own, err := work.StagedOwn(ctx, s.op.Scene)
	if err != nil {
		return "", err
	}
	if len(own) > 0 {
		s.warnf("these files had uncommitted changes before the pause, so they stay uncommitted, and out of the resolution: %s", phrase.Some(own))
	}
	undone, err := work.Undone(s.op.Scene, tree)
	if len(undone) > 0 {
		s.warnf("your resolution leaves out what %s did to %s, where there was no conflict", s.op.Conflict.TheirsName, phrase.Some(undone))
	}
	return tree, err
}

// startOver puts back a conflict that the user has reset.
func (s *session) startOver(ctx context.Context) (*Result, error) {
	s.warn("a reset has taken the merge out of the work tree, so the conflict is put back")
	return s.resume(ctx)
}

// Abort gives up the paused operation, and puts the work tree back as it was.
// What was done meanwhile to files outside the merge stays, unstaged.
func Abort(ctx context.Context, opts Options) (*Result, error) {
	return withStored(ctx, opts, []string{git.PausedFile, stoppedFile}, func(s *session) (*Result, error) {
		if s.op.inScene {
			kept, err := s.ownWorkTree().KeepBeside(context.WithoutCancel(ctx), s.op.Scene)
			if err != nil {
				return nil, err
			}
			if len(kept) > 0 {
				s.warnf("these files were made or changed during the pause, outside the merge, and stay so: %s", phrase.Some(kept))
			}
		}
		if err := s.leaveScene(ctx); err != nil {
			return nil, err
		}
		s.result.Outcome = Aborted
		return s.result, s.forget(ctx)
	})
}

// withStored runs f on the operation in the first of the files that exists, with its feature locked.
func withStored(ctx context.Context, opts Options, files []string, f func(*session) (*Result, error)) (*Result, error) {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	op, err := findStored(repo, files)
	if err != nil {
		return nil, err
	}
	s := newSession(op, op.options(opts))
	defer s.close()
	s.repo = repo
	if err := s.takeLock(ctx, op.branch()); err != nil {
		return nil, err
	}
	// Whoever had the lock may have finished it.
	if s.op, err = findStored(repo, files); err != nil {
		return nil, err
	}
	if err := s.openStore(ctx); err != nil {
		return nil, err
	}
	if s.op.inScene, err = s.ownWorkTree().IsIn(ctx, s.op.Scene); err != nil {
		return nil, err
	}
	s.result.Branch, s.result.OldTip, s.result.NewTip = op.branch(), string(op.Tip), string(op.Tip)
	return f(s)
}

func findStored(repo *git.Repo, files []string) (*operation, error) {
	for _, file := range files {
		if op, err := readOperation(repo, file); op != nil || err != nil {
			return op, err
		}
	}
	if stopped, _ := readOperation(repo, stoppedFile); stopped != nil {
		return nil, failure.Failed.Errorf("the conflict of the last %s is not in the work tree yet", stopped.Command).Hint("put it there with `git zerg resolve`")
	}
	if err := repo.RefusePaused("", repo.Branch); err != nil {
		return nil, err
	}
	return nil, failure.Failed.Errorf("no operation has stopped at a conflict here").Hint("for a rebase or a merge of git's own, see: git status")
}

// isShowing reports whether the conflict is in the work tree. The user may have left it with plain git.
func (s *session) isShowing() bool { return s.op.Shown && s.op.inScene }

// leaveScene takes the conflict out of the work tree, and returns to the branch.
func (s *session) leaveScene(ctx context.Context) error {
	scene := s.op.Scene
	if scene == nil {
		return nil
	}
	if s.op.inScene {
		tip := s.refs[git.BranchPrefix+s.op.branch()].ID
		if err := s.ownWorkTree().Clear(context.WithoutCancel(ctx), scene); err != nil {
			return failure.WithHint(s.explainInTheWay(s.repo, err), "no branch has moved, and the operation is still paused")
		}
		if err := s.ownWorkTree().Return(context.WithoutCancel(ctx), s.op.branch(), s.op.Tip, tip); err != nil {
			return s.explainInTheWay(s.repo, err)
		}
	} else if tip, err := s.store.Commit(s.op.Tip); err == nil && tip.Tree != scene.Index && s.op.Shown {
		staged := s.store.Throwaway(scene.Index, "what was staged", tip.ID)
		if err := s.store.Write(append(scene.Trees(), staged.ID)); err != nil {
			return err
		}
		s.warnf("you left the conflict with plain git; if changes that you had staged before it are missing, get them back with: git cherry-pick -n %s", staged.ID)
	}
	s.op.Scene, s.op.Shown = nil, false
	return s.writeOperation(git.PausedFile)
}

// resume runs the operation again, with all its answers so far.
func (s *session) resume(ctx context.Context) (*Result, error) {
	if err := s.leaveScene(ctx); err != nil {
		return nil, err
	}
	op, ctx := s.op, s.lock.Context(ctx)
	if !op.inScene && s.repo.Branch != op.branch() {
		return nil, failure.Failed.Errorf("the %s ran on %s, and you have left it", op.Command, op.branch()).
			Hint("go on with `git switch %s && git zerg resolve`, or give it up with `git zerg abort`", phrase.Quote(op.branch()))
	}
	moved := s.refs[git.BranchPrefix+op.branch()].ID != op.Tip
	if moved || len(op.Resolutions) == 0 {
		op.Seen = nil // no answer depends on the old tips, and the branch may have newer ones by now
	}
	if moved && op.Sync == nil {
		return nil, failure.Moved.Errorf("%s has moved since the %s stopped", op.branch(), op.Command).Hint("give it up with `git zerg abort`, and then start it again")
	}
	result, err := op.run(ctx, s.opts)
	switch stopped, ok := errors.AsType[*ConflictError](err); {
	case ok:
		stopped.Result.Warnings = append(s.result.Warnings, stopped.Result.Warnings...)
	case err == nil:
		result.Warnings = append(s.result.Warnings, result.Warnings...)
	case len(op.Resolutions) > 0:
		err = failure.WithHint(err, "your resolution is kept: go on with `git zerg continue`, or give it up with `git zerg abort`")
	}
	return result, err
}

// run starts a stored operation.
func (op *operation) run(ctx context.Context, opts Options) (*Result, error) {
	switch {
	case op.Sync != nil:
		return runSync(ctx, op, opts)
	case op.Script != "":
		return runRewrite(ctx, op, opts, func(r *rewrite) error { return r.loadStored(ctx) })
	case op.To != "":
		return runMove(ctx, op, opts)
	}
	return runDrop(ctx, op, opts)
}
