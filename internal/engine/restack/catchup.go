package restack

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const codeBaseRewritten advice.Code = "baseRewritten"

// catchUp puts a branch on its parent's tip, unless it has landed or has to stay.
func (rb rebuilder) catchUp(ctx context.Context, s slot, how CatchUp) (_ ending, err error) {
	b, e, onto := s.branch, s.unmoved(), s.onto
	limits := mergeLimits{
		snapshot: rb.snapshot, store: rb.t.Store, where: rb.trees.Whereabouts,
		inDrop: rb.t.Command == report.CommandDrop,
	}
	inPlace, keepsPushed := rb.snapshot.IsCaughtUp(b, onto.Tip), how.Merge
	if how.Merge && !b.Landed.Whole {
		if how.Merge, err = limits.merges(ctx, s); err != nil {
			return e, err
		}
	}
	if how.Merge {
		inPlace = rb.snapshot.Has(b.Tip, onto.Tip) && !rb.snapshot.LacksRemote(b)
	}
	if !b.Landed.Whole && (how.Tidy || !inPlace || b.Theirs.ToTake) {
		if o, err := rb.trees.whyItStays(ctx, b.Name); o != nil || err != nil {
			return skip(rb.t.User, e, o), err
		}
	}
	move, err := catchup.Planner{Maker: rb.maker, Snapshot: rb.snapshot}.Move(ctx, b, onto)
	if ahead, ok := errors.AsType[*catchup.Ahead](err); ok {
		return skipAhead(rb.t.User, rb.trees.Whereabouts, b, e, ahead), nil
	} else if err != nil {
		return e, err
	}
	dropped := dropReasons(move, b.Trunk, onto.Name)
	if move.Line == nil {
		e.State, e.Before, e.Steps = report.BranchLanded, report.Commits(move.Before), takenSteps(move, nil, dropped)
		for _, c := range move.Before {
			e.Steps = append(e.Steps, report.NewStep(report.ActionDrop, c, dropped[c.ID]))
		}
		return e, nil
	}
	if o, err := rb.trees.whatIsInTheWay(ctx, b.Name, b.Tip, move.Line.Tip); o != nil || err != nil {
		return skip(rb.t.User, e, o), err
	}
	if how.Merge {
		noteWithdrawn(rb.t.User, b)
		return mergeUp{t: rb.t, snapshot: rb.snapshot, slot: s, move: move}.run(ctx, rb.maker, how.Tidy)
	}
	r := ranges.New(rb.maker, move.Before)
	r.Reasons.Named = dropped
	if r.Restate(move.Line); how.Tidy {
		if err := ranges.Tidy(ctx, rb.t, r.Planner); err != nil {
			return e, err
		}
		r.Planner.FollowTargets()
	}
	if e, err = rb.rebuild(ctx, e, r, onto, move.Published); err != nil {
		return e, err
	}
	if keepsPushed {
		if err := limits.checkKeepsPushed(b, e.written); err != nil {
			return e, err
		}
	}
	e.Steps = slices.Concat(takenSteps(move, e.written, dropped), e.Steps)
	for _, c := range move.DroppedByParent {
		reason := "an old commit of " + b.Parent.Name + ", which no longer has it"
		e.Steps = append(e.Steps, report.NewStep(report.ActionDrop, c, reason))
	}
	if noteWithdrawn(rb.t.User, b); move.Spent {
		e.State = report.BranchLanded
	}
	e.tookIn, e.record = move.TookIn, s.record(rb.snapshot, onto.Tip)
	return e, nil
}

// skipAhead leaves a branch that has more of a trunk than its parent has.
func skipAhead(user *txn.User, where advice.Whereabouts, b *stack.Branch, e ending, ahead *catchup.Ahead) ending {
	e.State, e.Reason = report.BranchSkipped, ahead.Error()+" that "+e.Parent+" lacks"
	next := advice.Remark("a sync that also moves %s will catch it up", e.Parent)
	if ahead.Trunk != b.Trunk && ahead.StandsOn && b.Parent == nil {
		next = advice.Next("to leave them behind", where.On(b.Name, advice.Zerg("onto", b.Trunk.Name))...)
	} else if ahead.Trunk != b.Trunk {
		next = advice.Next("to make them its own", where.On(b.Name, advice.Zerg("sync", "--base", b.Trunk.Name))...)
	}
	user.Notify(codeBranchSkipped.Noticef("%s stays as it is, because %s", b.Name, e.Reason).With(next))
	return e
}

// noteWithdrawn says that a branch has left behind what was forced off its base, since no step shows those commits.
func noteWithdrawn(user *txn.User, b *stack.Branch) {
	if n := len(b.Withdrawn); n > 0 {
		const text = "%s was rewritten, so %s leaves behind %s of the old one, up to %s"
		count, last := phrase.Count(n, "commit"), b.Withdrawn[n-1].Short()
		user.Notify(codeBaseRewritten.Noticef(text, b.ParentName(), b.Name, count, last))
	}
}

// dropReasons says why the branch no longer has a commit: it has landed, or the remote copy was rewritten.
func dropReasons(move *catchup.Move, trunk stack.Trunk, parent string) map[object.ID]string {
	reasons := map[object.ID]string{}
	for _, c := range move.Replaced {
		if !slices.ContainsFunc(move.Taken, c.IsVersionOf) {
			reasons[c.ID] = "rewritten away on " + move.From
		}
	}
	for _, c := range move.Unwanted {
		reasons[c.ID] = "forced off " + move.From + ", and named to be dropped"
	}
	for _, l := range move.Landed {
		reasons[l.Commit.ID] = "landed in " + trunk.Label() + " as " + l.By.Short()
		if l.By == "" {
			reasons[l.Commit.ID] = parent + " has its change"
		}
	}
	return reasons
}

// takenSteps lists the commits that came from the remote. written is nil if the branch stays.
func takenSteps(move *catchup.Move, written *ranges.Written, dropped map[object.ID]string) (steps []report.Step) {
	for _, c := range move.Taken {
		author, _, _ := strings.Cut(c.AuthorText(), " <")
		step := report.NewStep(report.ActionTake, c, "from "+move.From+", by "+author)
		switch step.Result = string(written.Holder(c.ID)); {
		case dropped[c.ID] != "":
			step.Action, step.Reason = report.ActionDrop, dropped[c.ID]
		case c.IsMerge():
			continue
		case move.Amended[c.ID]:
			step.Reason = "changed on " + move.From + ", and that change is taken in"
		}
		steps = append(steps, step)
	}
	return steps
}
