package push

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// checkWithdrawn refuses to publish again what was forced off the base, as a leaked secret is.
func (p Pusher) checkWithdrawn(ctx context.Context, o offer.Offer, plan Plan) error {
	withdrawn, err := o.Place.HasWithdrawn(), error(nil)
	if !withdrawn && plan.Seen[o.Head] == "" {
		withdrawn, err = p.baseLostFork(ctx, o, plan.Seen[o.Base])
	}
	if !withdrawn || err != nil {
		return err
	}
	return failure.Moved.Errorf("%s has commits that were forced off %s; a push would publish them again",
		o.Branch, o.Base).
		Next("to leave them behind", p.Commands.Sync(o.Branch)...)
}

// checkTakenOut refuses to publish, by way of a branch above, what was dropped or amended out of a lower one.
func (p Pusher) checkTakenOut(ctx context.Context, o offer.Offer, plan Plan) error {
	if o.Place.Parent == nil && o.Place.Fork == "" {
		return nil
	}
	store, done := odb.NewForReading(ctx, p.Repo)
	defer done()
	lower, err := p.Snapshot.TakenOutSearch(store).Below(ctx, o.Place, plan.Seen[o.Head])
	if lower.From == "" || err != nil {
		return err
	}
	move := p.Commands.On(o.Branch, advice.Zerg("sync", "--restack"))
	if lower.NeedsWholeSync {
		move = p.Commands.Sync(o.Branch)
	}
	return failure.Moved.Errorf("%s still has what was taken out of %s; a push would publish it", o.Branch, lower.From).
		Next("to leave it behind", move...)
}

// baseLostFork finds a rewrite of the base that this clone has not fetched. That costs a
// fetch, so it is only for a first push: after one, the remote has those commits anyway.
func (p Pusher) baseLostFork(ctx context.Context, o offer.Offer, now object.ID) (bool, error) {
	if o.IntoParent || o.Range == nil || p.Server.IsFork() {
		return false, nil
	}
	lost, err := p.Repo.HasLost(ctx, p.Route.Push.Name, p.Route.BaseTip(p.Refs, o.Base), now, o.Range.Fork)
	if err != nil {
		return false, p.explain(p.Destination(o.Base), err)
	}
	return lost, nil
}
