package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/prengine"
)

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Be the step of action.yml",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run := &actionRun{app: a}
			err := run.run(cmd.Context())
			run.report.Err = err
			// The only workflow commands that we mean, so they bypass the printer.
			_, printErr := io.WriteString(a.Out, run.report.Annotations())
			return errors.Join(err, printErr, run.report.Write())
		},
	}
}

// leave ends a command's use of a workflow's checkout.
func (a *app) leave(ctx context.Context, checkout *action.Checkout) {
	if err := checkout.Close(ctx); err != nil {
		a.warn("could not go back to the commit that was checked out: " + err.Error())
	}
}

// submit is [prengine.Submit], except that a workflow with no commits of its own is
// not failed by a push that came after its event.
func submit(ctx context.Context, opts prengine.Options, checkout *action.Checkout) (prengine.Result, error) {
	warn, said := opts.Warn, map[string]bool{}
	opts.Warn = func(text string) {
		if !said[text] {
			said[text] = true
			warn(text)
		}
	}
	res, err := prengine.Submit(ctx, opts)
	if !errors.Is(err, prengine.ErrMoved) || opts.Tidy != nil || opts.Sync != nil || !checkout.IsAsFetched(ctx, res.Head, res.Tip) {
		return res, err
	}
	if res.Number > 0 { // a later run may already have written newer text
		warn(res.Head + " has been pushed to since this run began, so its pull request is left to the later run")
		res.Outcome = prengine.Unchanged
		return res, nil
	}
	warn(fmt.Sprintf("%s has been pushed to since this run began; the text describes it as of %s", res.Head, short(res.Tip)))
	opts.NoPush = true
	return prengine.Submit(ctx, opts)
}

// actionRun is one run of the action.
type actionRun struct {
	*app
	in     action.Inputs
	report action.Report
}

func (r *actionRun) run(ctx context.Context) (err error) {
	if r.in, err = action.ReadInputs(); err != nil {
		return err
	}
	r.feature, r.report.Preview = r.in.Feature, r.in.DryRun || r.in.Command == action.Check
	checkout, err := action.Prepare(ctx, action.Plan{Base: r.in.Base, Token: r.in.Token, Preview: r.report.Preview, Publish: !r.report.Preview, MaySkip: true})
	if err != nil {
		return err
	}
	defer r.leave(ctx, checkout)
	if checkout.Skip != "" {
		r.report.Outcome, r.report.Notice = action.Skipped, checkout.Skip
		return nil
	}
	if r.in.Command == action.Check {
		return r.check(ctx)
	}
	return r.publish(ctx, checkout)
}

func (r *actionRun) publish(ctx context.Context, checkout *action.Checkout) error {
	opts := r.prOptions()
	opts.FetchBase = checkout.FetchBase
	var rewrite func(ctx context.Context, base string) error
	switch r.in.Command {
	case action.Tidy:
		opts.Tidy, rewrite = r.tidy, r.tidy
	case action.Sync:
		opts.Sync, rewrite = r.sync, r.sync
	default:
	}
	if r.in.DryRun && rewrite != nil { // a preview calls neither
		if err := rewrite(ctx, r.in.Base); err != nil {
			return err
		}
	}
	var res prengine.Result
	var err error
	if r.in.DryRun {
		res, err = prengine.Preview(ctx, opts)
	} else {
		res, err = submit(ctx, opts, checkout)
	}
	// Creating a branch starts a run too, and so does a schedule that finds nothing to commit.
	if errors.Is(err, compose.ErrNoCommits) && len(r.report.Steps) == 0 {
		opts.Warn(err.Error())
		r.report.Outcome = action.Outcome(prengine.Unchanged)
		return nil
	}
	r.report.Outcome, r.report.Number, r.report.URL, r.report.Title = action.Outcome(res.Outcome), res.Number, res.URL, res.Title
	if err != nil && !res.Pushed {
		r.report.Steps, r.report.Synced = nil, nil // a rewrite that was not pushed ends with the runner
	}
	r.print(r.prLines(res)...)
	return err
}

func (r *actionRun) prOptions() prengine.Options {
	in := r.in
	opts := prengine.Options{
		Base: in.Base, Token: in.Token, Feature: in.Feature, Title: in.Title,
		Labels: in.Labels, Reviewers: in.Reviewers, Assignees: in.Assignees,
		Note: func(text string) { r.note("%s", text) },
		Warn: func(text string) { r.report.Warnings = append(r.report.Warnings, text) },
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
	return opts
}
