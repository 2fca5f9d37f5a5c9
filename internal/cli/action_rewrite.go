package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

func (r *actionRun) check(ctx context.Context) error {
	if err := r.tryRewrite(ctx); err != nil {
		return err
	}
	if len(r.report.Steps) == 0 {
		r.report.Outcome = action.Clean
		return nil
	}
	r.report.Outcome = action.Untidy
	mend := advice.Zerg("rewrite")
	if r.in.Linear {
		mend = mend.With("--linear")
	}
	return failure.NeedsWork.Errorf("the branch needs tidying: %s", phrase.Count(len(r.report.Steps), "step")).
		With(forTheAuthor(mend))
}

// forTheAuthor is only a remark, since its commands are to be run in another clone than the job's.
func forTheAuthor(mend advice.Command) advice.Hint {
	return advice.Remark("on the branch, run `%s`, then push with `%s`", mend, advice.Zerg("pr"))
}

// tryRewrite reports what the command's rewrite would do.
func (r *actionRun) tryRewrite(ctx context.Context) error {
	return r.withRewrite(func(rewrite workflow.Rewrite) (*history.Result, error) { return rewrite.Run(ctx, r.in.Base) })
}

// withRewrite hands the command's rewrite to use, and reports what became of it.
func (r *actionRun) withRewrite(use func(workflow.Rewrite) (*history.Result, error)) error {
	syncs := r.in.Command == action.Sync
	opts := history.Options{DryRun: r.report.Preview, Linear: switchOf(r.in.Linear, false)}
	res, err := r.runner.call(opts, func(opts history.Options) (*history.Result, error) {
		return use(workflow.Rewrite{Sync: syncs, Options: opts})
	})
	if errors.Is(err, history.ErrConflict) && syncs {
		// Its own hints are for the clone in which it stopped, which ends with the job.
		return failure.Conflict.Errorf("%s", err.Error()).With(forTheAuthor(advice.Zerg("sync", "--resolve")))
	}
	if res == nil {
		return err
	}
	if r.report.Warnings = append(r.report.Warnings, res.Warnings...); syncs {
		r.reportSync(res)
	} else {
		r.reportTidy(res)
	}
	return err
}

func (r *actionRun) reportTidy(res *history.Result) {
	for _, step := range res.Steps {
		if !step.Advisory || r.in.Command != action.Check { // as with --check
			r.report.Steps = append(r.report.Steps,
				fmt.Sprintf("%s %s %s: %s", step.Action, object.ID(step.Commit).Short(), step.Subject, step.Reason))
		}
	}
	show.TidyText(r.runner.out, res)
}

func (r *actionRun) reportSync(res *history.Result) {
	for _, b := range res.Branches {
		if b.State == history.BranchMoved {
			r.report.Synced = append(r.report.Synced, fmt.Sprintf("%s on the tip of %s: %s → %d",
				b.Name, b.Parent, phrase.Count(len(b.Before), "commit"), len(b.After)))
		}
	}
	show.SyncText(r.runner.out, res)
}
