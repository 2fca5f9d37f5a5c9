package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/workflow"
	"github.com/git-zerg/git-zerg/prengine"
)

const codeCheckoutLeft advice.Code = "checkoutNotRestored"

func actionCommand(run *runner) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Be the step of action.yml",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r := &actionRun{runner: run}
			err := r.run(cmd.Context())
			r.report.Err = err
			// The only workflow commands that we mean, so they bypass the printer.
			_, printErr := io.WriteString(run.out.Out, r.report.Annotations())
			return errors.Join(err, printErr, r.report.Write())
		},
	}
}

// leaveCheckout ends a command's use of a workflow's checkout.
func leaveCheckout(ctx context.Context, p *show.Printer, checkout *action.Checkout) {
	if err := checkout.Close(ctx); err != nil {
		p.Notify(codeCheckoutLeft.Noticef("could not go back to the commit that was checked out: %v", err))
	}
}

// inCheckout lets a pull request's run use a workflow's checkout, if it is in one.
func inCheckout(pr workflow.PR, checkout *action.Checkout) workflow.PR {
	if checkout.InWorkflow() {
		pr.FetchBase, pr.IsAsFetched, pr.ForAuthors = checkout.FetchBase, checkout.IsAsFetched, true
	}
	return pr
}

// actionRun is one run of the action.
type actionRun struct {
	runner *runner
	in     action.Inputs
	report action.Report
}

func (r *actionRun) run(ctx context.Context) (err error) {
	if r.in, err = action.ReadInputs(); err != nil {
		return err
	}
	r.runner.feature, r.report.Preview = r.in.Feature, r.in.DryRun || r.in.Command == action.Check
	checkout, err := action.Prepare(ctx, action.Plan{Base: r.in.Base, Token: r.in.Token, Preview: r.report.Preview,
		Publish: !r.report.Preview, MaySkip: true})
	if err != nil {
		return err
	}
	defer leaveCheckout(ctx, r.runner.out, checkout)
	if checkout.Skip != "" {
		r.report.Outcome, r.report.Notice = action.Skipped, checkout.Skip
		return nil
	}
	if r.in.Command == action.Check {
		return r.check(ctx)
	}
	if r.in.Command == action.Land {
		return r.landPull(ctx, checkout)
	}
	return r.publish(ctx, checkout)
}

func (r *actionRun) publish(ctx context.Context, checkout *action.Checkout) error {
	res, err := r.submit(ctx, inCheckout(r.request(), checkout))
	// Creating a branch starts a run too, and so does a schedule that finds nothing to commit.
	if errors.Is(err, compose.ErrNoCommits) && len(r.report.Steps) == 0 {
		r.report.Warnings = append(r.report.Warnings, err.Error())
		r.report.Outcome = action.Outcome(prengine.Unchanged)
		return nil
	}
	r.report.Outcome = action.Outcome(res.Outcome)
	r.report.Number, r.report.URL, r.report.Title = res.Number, res.URL, res.Title
	if err != nil && !res.Pushed {
		r.report.Steps, r.report.Synced = nil, nil // a rewrite that was not pushed ends with the runner
	}
	show.PRText(r.runner.out, res.Result)
	return err
}

func (r *actionRun) submit(ctx context.Context, pr workflow.PR) (res workflow.Outcome, err error) {
	rewrites := r.in.Command == action.Tidy || r.in.Command == action.Sync
	switch {
	case r.in.DryRun && rewrites:
		if err := r.tryRewrite(ctx); err != nil {
			return res, err
		}
		return workflow.Preview(ctx, pr)
	case r.in.DryRun:
		return workflow.Preview(ctx, pr)
	case !rewrites:
		return workflow.Submit(ctx, pr)
	}
	err = r.withRewrite(func(rewrite workflow.Rewrite) (*history.Result, error) {
		pr.Rewrite = &rewrite
		res, err = workflow.Submit(ctx, pr)
		return res.Rewritten, err
	})
	return res, err
}

func (r *actionRun) request() workflow.PR {
	in := r.in
	opts := submit.Options{
		Base: in.Base, Token: in.Token, Feature: in.Feature, Title: in.Title,
		Labels: in.Labels, Reviewers: in.Reviewers, Assignees: in.Assignees,
	}
	if in.Body != "" {
		opts.Body = &in.Body
	}
	if in.Summary != "" {
		opts.Summary = &in.Summary
	}
	if in.Draft {
		opts.State = prengine.StateDraftIfNew
	}
	return workflow.PR{Options: opts, Listeners: feedback.Listeners{
		Note: r.runner.out.Inform,
		Warn: func(n advice.Notice) { r.report.Warnings = append(r.report.Warnings, n.String()) },
	}}
}
