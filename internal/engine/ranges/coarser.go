package ranges

import (
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/replay"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
)

const codeCoarserFold advice.Code = "coarserFold"

// tidyCoarser plans a tidy again after the command of --exec has failed on one of its commits, and reports
// whether there is another plan to try. There is none if the commit is as its author wrote it.
func tidyCoarser(ctx context.Context, t *txn.Txn, r *Range, cause error) (bool, error) {
	failed, ok := errors.AsType[*replay.CommandFailed](cause)
	if !ok || t.Command != report.CommandTidy || t.Options.Interactive || len(t.Options.Exec) == 0 {
		return false, nil
	}
	p, tried := r.Planner, plan.Groups(r.Planner.Stretches)
	at := slices.IndexFunc(tried, func(g *plan.Group) bool { return g.Applied()[0].ID == failed.Pick })
	if at < 0 {
		return false, nil
	}
	if r.failures == nil {
		r.failures = map[object.ID]int{}
	}
	for lead := tried[at].Lead; r.failures[lead.ID] < tidy.LastFailure; {
		r.failures[lead.ID]++
		p.Plan = plan.New(p.Commits)
		if err := tidyAfter(ctx, t, p, r.failures); err != nil {
			return false, err
		}
		p.FollowTargets()
		if slices.EqualFunc(tried, plan.Groups(p.Stretches), haveSameSources) {
			continue
		}
		for _, g := range plan.Groups(p.OwnStretches()) {
			g.Exec = t.Options.Exec
		}
		t.User.Notify(codeCoarserFold.Noticef("the command failed on %s as it was tidied, so less is folded into it",
			lead.Label()))
		return true, nil
	}
	return false, nil
}

func haveSameSources(a, b *plan.Group) bool { return slices.Equal(a.Sources(), b.Sources()) }
