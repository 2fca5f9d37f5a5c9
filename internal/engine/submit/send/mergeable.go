package send

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/engine/submit/push"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// mergeability finds out how a pull request stands to its base, and warns if it needs
// a sync. A server takes a while to judge a push, so the commits themselves come first.
// Nobody asked for this, so a server that cannot say is no problem.
func (s Sender) mergeability(ctx context.Context, p Proposal, d Delivery) feedback.Mergeability {
	tip := p.Tip
	if !s.Pusher.Pushes(p.Offer) {
		tip = d.Pull.Commit()
	}
	if offer.KnownToHave(ctx, s.Repo, tip, d.baseTip) {
		return s.withoutConflict(ctx, p, d.Pull, tip, false)
	}
	state, _ := s.Server.Mergeability(ctx, d.Pull, string(tip))
	if state != forge.Conflicts && s.Server.Conflicts(ctx, tip, d.Pull.Base, d.baseTip) {
		state = forge.Conflicts
	}
	switch {
	case state == forge.Unknown:
		return ""
	case state == forge.Clean || d.baseTip == "" && s.Pusher.HasBaseTip(ctx, tip, d.Pull.Base):
		return s.withoutConflict(ctx, p, d.Pull, tip, false)
	case state == forge.Conflicts:
		return s.warnOfConflict(p, d)
	}
	return s.withoutConflict(ctx, p, d.Pull, tip, true)
}

func (s Sender) warnOfConflict(p Proposal, d Delivery) feedback.Mergeability {
	s.Log.Warn(codeConflicts.Noticef("%s conflicts with %s", s.Server.Ref(d.Pull), d.Pull.Base).
		Next("to resolve that", s.Commands.Sync(p.Branch)...))
	return feedback.MergeConflicts
}

// withoutConflict is for a pull request that has none with its head at tip. As in `status`, that
// it lacks its base's tip counts only where a rule wants it up to date: a push restarts the checks.
func (s Sender) withoutConflict(
	ctx context.Context, p Proposal, pull *forge.Pull, tip object.ID, lacksBaseTip bool,
) feedback.Mergeability {
	// Where that is costly, a stack asks only about one that could land next.
	if s.Commands.Stack && s.Server.Dialect.CostlyStatus && p.IntoParent {
		return ""
	}
	status, err := s.Server.StatusInPassing(ctx, p.Place, pull)
	if err != nil {
		return ""
	}
	if lacksBaseTip && status.Mergeability == forge.Behind {
		s.Log.Warn(codeBehind.Noticef("%s is behind %s", s.Server.Ref(pull), pull.Base).
			Next("to catch up", s.Commands.Sync(p.Branch)...))
		return feedback.MergeBehind
	}
	// Just after a push, the checks may still be those of the commit before.
	current, checks := status.Pull.Commit() == tip, status.CheckState()
	blocks := func(b forge.Blocker) bool {
		switch b.Code {
		case forge.BlockedByObjection, forge.BlockedByMissingReview, forge.BlockedByOpenThread:
			return true
		case forge.BlockedByFailedCheck, forge.BlockedByPendingCheck, forge.BlockedByNoCheck:
			return current
		}
		return false
	}
	switch {
	case slices.ContainsFunc(status.Blockers(), blocks), current && status.Rule != "" && !pull.Draft:
		return feedback.MergeBlocked
	case checks == forge.ChecksUnknown || !current && checks != forge.ChecksNone:
		return ""
	}
	return feedback.MergeClean
}

// awaitChecks notes which checks the pull requests have before a push, so that none looks ready just after it.
// Nobody asked for this, so a failure is no problem.
func (s Sender) awaitChecks(ctx context.Context, b Batch, plan push.Plan) {
	if len(plan.Pushes) > 1 && s.Server.Dialect.CostlyStatus { // it would double the requests of a stack
		return
	}
	for _, o := range b.Offers() {
		if o.Open != nil && o.Local && plan.NewTip(o.Head) != "" {
			_ = s.Server.AwaitChecksBriefly(ctx, o.Place, o.Open)
		}
	}
}
