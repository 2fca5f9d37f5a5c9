package push

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// firstForced returns the index of the lowest push that is forced, or -1.
func (plan Plan) firstForced() int {
	return slices.IndexFunc(plan.Pushes, func(push git.BranchPush) bool { return push.Force })
}

// checkForce refuses a plan that forces, if the user never does.
func (p Pusher) checkForce(ctx context.Context, plan Plan) error {
	i := plan.firstForced()
	if i < 0 || !p.NoForce {
		return nil
	}
	rule := "zerg.sync=merge"
	if p.Commands.NoForce {
		rule = "--no-force"
	}
	refusal := failure.Moved.Errorf("%s has been rewritten since it was pushed, and %s forbids a forced push",
		plan.Pushes[i].Local, rule)
	return p.withoutForce(ctx, refusal, plan)
}

// withoutForce gives the way back to what was published, where an undo leads there, and the
// way on, which works with or without it, where a merge can do that.
func (p Pusher) withoutForce(ctx context.Context, refusal *failure.Error, plan Plan) error {
	i := plan.firstForced()
	o, branch := plan.offers[i], plan.offers[i].Branch
	if p.Commands.Stack {
		branch = p.Commands.Subject // an operation takes the whole stack
	}
	if log := o.Reflog(); len(log) > 1 && reflog.IsOurMove(log[0]) &&
		offer.KnownToHave(ctx, p.Repo, log[1].ID, plan.Pushes[i].Old) {
		refusal = refusal.Next("to take the rewrite back", p.Commands.On(branch, advice.Zerg("undo"))...)
	}
	switch why, err := p.whyNoMerge(ctx, plan); {
	case err != nil:
		return err
	case why != "":
		return refusal.Hint("%s, so without a forced push it needs a new name, and a new pull request", why)
	}
	return refusal.Next("to go on by merging, which needs no force",
		p.Commands.On(branch, p.Commands.Call.Sync("--merge"), p.Commands.Again())...)
}

// whyNoMerge says why a sync would refuse to merge the remote copy of a branch that needs force, or returns "".
func (p Pusher) whyNoMerge(ctx context.Context, plan Plan) (string, error) {
	store, done := odb.NewForReading(ctx, p.Repo)
	defer done()
	for i, push := range plan.Pushes {
		if !push.Force {
			continue
		}
		b := plan.offers[i].Place
		if keeps, err := p.Snapshot.TakenOutSearch(store).RemoteKeepsOldBase(ctx, b); keeps || err != nil {
			return "no merge can take the commits of its old base out of " + b.Name, err
		}
		if keeps, err := p.Snapshot.MergeKeepsDropped(store, b); keeps || err != nil {
			return "no merge can take what you have dropped out of " + b.Name, err
		}
	}
	return "", nil
}
