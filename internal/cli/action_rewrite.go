package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (r *actionRun) check(ctx context.Context) error {
	if err := r.tidy(ctx, r.in.Base); err != nil {
		return err
	}
	if len(r.report.Steps) == 0 {
		r.report.Outcome = action.Clean
		return nil
	}
	r.report.Outcome = action.Untidy
	mend := "git zerg rewrite"
	if r.in.Linear {
		mend += " --linear"
	}
	return failure.NeedsWork.Errorf("the branch needs tidying: %s", phrase.Count(len(r.report.Steps), "step")).
		Hint("on the branch, run `%s`, then push with `git zerg pr`", mend)
}

func (r *actionRun) tidy(ctx context.Context, base string) error {
	res, err := r.rewrite(base, func(opts history.Options) (*history.Result, error) { return history.Tidy(ctx, opts) })
	if err != nil {
		return err
	}
	for _, step := range res.Steps {
		if !step.Advisory || r.in.Command != action.Check { // as with --check
			r.report.Steps = append(r.report.Steps, fmt.Sprintf("%s %s %s: %s", step.Action, short(step.Commit), step.Subject, step.Reason))
		}
	}
	r.print(r.preview(res, true)...) // with no footer: nobody can undo on a runner
	return nil
}

// sync does not fetch: the base is there already, and a later push to the branch has a run of its own.
func (r *actionRun) sync(ctx context.Context, base string) error {
	res, err := r.rewrite(base, func(opts history.Options) (*history.Result, error) {
		return history.Sync(ctx, opts, history.SyncOptions{NoFetch: true, Only: true})
	})
	if err != nil {
		return err
	}
	for _, b := range res.Branches {
		if b.State == history.BranchMoved {
			r.report.Synced = append(r.report.Synced, fmt.Sprintf("%s on the tip of %s: %s → %d", b.Name, b.Parent, phrase.Count(len(b.Before), "commit"), len(b.After)))
		}
	}
	r.print(r.view(res).stackPreview()...)
	return nil
}

func (r *actionRun) rewrite(base string, call func(history.Options) (*history.Result, error)) (*history.Result, error) {
	res, err := r.runHistory(history.Options{Base: base, DryRun: r.report.Preview, Linear: switchOf(r.in.Linear, false)}, call)
	if errors.Is(err, history.ErrConflict) && r.in.Command == action.Sync {
		// Its own hints are for the clone in which it stopped, which ends with the job.
		return nil, failure.Conflict.Errorf("%s", err.Error()).Hint("on the branch, run `git zerg sync --resolve`, then push with `git zerg pr`")
	}
	if err == nil {
		r.report.Warnings = append(r.report.Warnings, res.Warnings...)
	}
	return res, err
}
