package submit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// Steps are what a run does once it has read the repository.
type Steps func(context.Context, Job, View) (feedback.Result, error)

// Locked reads the repository and takes the steps, under the lock of the branch's feature
// and, for a stack, those of its other branches. online allows asking a host which forge it is.
func (j Job) Locked(ctx context.Context, online bool, steps Steps) (_ feedback.Result, err error) {
	var v View
	var others []string
	if j.opts.Stack { // all locks are taken at once, so that two runs never wait for each other
		if v, err = j.Read(ctx, online); err != nil {
			return feedback.Result{}, err
		}
		others = v.localStack(j.opts.Upto)
	}
	j.repo.AwaitPaused(ctx, j.opts.Wait, j.feature, append(others, j.branch)...)
	if j.lock, err = lock.AcquireBranches(ctx, j.scope(j.feature), others, j.lockOptions()); err != nil {
		return feedback.Result{}, err
	}
	defer func() { j.log.WarnOf(context.WithoutCancel(ctx), lock.NoticeNotReleased, j.lock.Release()) }()
	if err := j.repo.RefusePaused(j.feature, append(others, j.branch)...); err != nil {
		return feedback.Result{}, err
	}
	// A pre-push hook may itself run git zerg.
	ctx, j.repo = j.lock.Context(ctx), j.repo.WithEnv(j.lock.Env()...)
	if j.opts.Stack {
		v, err = j.ReadAgain(ctx, v)
	} else {
		v, err = j.Read(ctx, online)
	}
	if err != nil {
		return feedback.Result{}, err
	}
	return steps(ctx, j, v)
}

// lockAll locks the branches that a plan turns out to push besides the subject.
func (j Job) lockAll(ctx context.Context, offers []offer.Offer) error {
	var names []string
	for _, o := range offers {
		if o.Local && o.Branch != j.branch {
			names = append(names, o.Branch)
		}
	}
	if len(names) == 0 {
		return nil
	}
	if err := j.lock.Extend(ctx, names, j.lockOptions()); err != nil {
		return err
	}
	if err := j.repo.RefusePaused(j.feature, names...); err != nil {
		return err
	}
	// Whoever held a lock may have moved its branch, and pushed it. A push of the old tip would take that back.
	refs, err := j.repo.Refs(ctx)
	for _, o := range offers {
		if err == nil && slices.Contains(names, o.Branch) && refs[git.BranchPrefix+o.Branch].ID != o.Tip {
			return failure.Moved.Errorf("%s has moved since this run began", o.Branch)
		}
	}
	return err
}

func (j Job) scope(feature string) lock.Scope {
	return lock.Scope{CommonDir: j.repo.CommonDir, WorkTree: j.repo.WorkTree, Branch: j.branch, Feature: feature}
}

func (j Job) lockOptions() lock.Options {
	return lock.Options{Operation: "pr", Wait: j.opts.Wait, Notify: func(n advice.Notice) { j.log.Warn(n) }}
}
