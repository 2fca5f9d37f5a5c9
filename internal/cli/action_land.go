package cli

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

func (r *actionRun) landPull(ctx context.Context, checkout *action.Checkout) error {
	method, err := land.ParseMethod(r.in.Method)
	if err != nil {
		return err
	}
	landed, err := runLanding(ctx, r.runner, workflow.Landing{
		Options:   land.Options{Token: r.in.Token, Method: method},
		WhenReady: r.in.Timeout > 0, Timeout: r.in.Timeout, DryRun: r.in.DryRun,
	}, checkout)
	for _, p := range landed.Pulls {
		if p.Branch == landed.Branch {
			r.report.Outcome, r.report.Number, r.report.URL = action.Outcome(landed.Outcome), p.Number, p.URL
		}
	}
	show.LandedText(r.runner.out, landed)
	return err
}
