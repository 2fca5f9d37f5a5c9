package restack

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// catchUp puts a branch on its parent's tip, unless it has landed or has to stay.
func (x *executor) catchUp(
	ctx context.Context, b *stack.Branch, e ending, onto catchup.Place, how CatchUp,
) (_ ending, err error) {
	inPlace, keepsPushed := x.snapshot.IsCaughtUp(b, onto.Tip), how.Merge
	if how.Merge && !b.Landed.Whole {
		if how.Merge, err = x.merges(ctx, b, e.Parent); err != nil {
			return e, err
		}
	}
	if how.Merge {
		inPlace = x.snapshot.Has(b.Tip, onto.Tip) && !x.snapshot.LacksRemote(b)
	}
	if !b.Landed.Whole && (how.Tidy || !inPlace || b.Theirs.ToTake) {
		if o, err := whyItStays(ctx, x.t, x.checkouts, b.Name); o != nil || err != nil {
			return skip(x.t, e, o), err
		}
	}
	move, err := x.catchup.Move(ctx, b, onto)
	if ahead, ok := errors.AsType[*catchup.Ahead](err); ok {
		return skipAhead(x.t, x.checkouts, b, e, ahead), nil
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
	if o, err := whatIsInTheWay(ctx, x.t, x.checkouts, b.Name, b.Tip, move.Line.Tip); o != nil || err != nil {
		return skip(x.t, e, o), err
	}
	if how.Merge {
		noteWithdrawn(x.t, b)
		return x.mergeUp(ctx, b, e, onto, move, how.Tidy)
	}
	r := NewRange(x.catchup.Maker, move.Before)
	r.Reasons.Named = dropped
	if r.Restate(move.Line); how.Tidy {
		if err := Tidy(ctx, x.t, r.Planner); err != nil {
			return e, err
		}
		r.Planner.FollowTargets()
	}
	if e, err = x.rebuild(ctx, e, r, onto, move.Published); err != nil {
		return e, err
	}
	if keepsPushed {
		if err := x.checkKeepsPushed(b, e.written); err != nil {
			return e, err
		}
	}
	e.Steps = slices.Concat(takenSteps(move, e.written, dropped), e.Steps)
	for _, c := range move.DroppedByParent {
		reason := "an old commit of " + b.Parent.Name + ", which no longer has it"
		e.Steps = append(e.Steps, report.NewStep(report.ActionDrop, c, reason))
	}
	if noteWithdrawn(x.t, b); move.Spent {
		e.State = report.BranchLanded
	}
	e.tookIn, e.record = move.TookIn, x.recordOn(b, e.Parent, onto.Tip)
	return e, nil
}

// pick makes a branch of the commits that the plan names.
func (x *executor) pick(ctx context.Context, b *stack.Branch, e ending, onto catchup.Place, how Pick) (ending, error) {
	if err := RefuseKeptMerges(x.snapshot, b); err != nil {
		return e, err
	}
	below := x.snapshot.Below(b)[0]
	if !x.snapshot.StandsOn(b, below) || b.Parent != nil && b.Parent.Movable() && below != b.Parent.Tip {
		return e, failure.Failed.Errorf("%s is not a straight line on %s", b.Name, b.ParentName()).
			Next("first run", advice.Zerg("sync"))
	}
	if o, err := whyItStays(ctx, x.t, x.checkouts, b.Name); err != nil {
		return e, err
	} else if o != nil {
		return e, refuseToStay(ctx, x.t, x.checkouts, b.Name, o)
	}
	if _, parentInPlan := x.ended[e.Parent]; !parentInPlan && e.Parent == b.ParentName() {
		onto.Tip = below // catching up is for a sync
	}
	read, err := x.t.Store.Commits(append(slices.Clone(b.Commits), below, onto.Tip, b.Tip))
	if err != nil {
		return e, err
	}
	own, ends := read[:len(b.Commits)], read[len(b.Commits):]
	ofEnds := merge.Sides{Base: ends[0].Tree, Ours: ends[2].Tree, Theirs: ends[1].Tree}
	final, err := pickedTree(ctx, x.t, b, how, ofEnds)
	if err != nil {
		return e, err
	}
	line, err := x.catchup.Straighten(ctx, how.Commits, ends[1], final)
	if err != nil {
		return e, err
	}
	r := NewRange(x.catchup.Maker, own)
	r.Reasons = Reasons{Named: how.Gone, Moved: true}
	r.Restate(line)
	if e, err = x.rebuild(ctx, e, r, onto, nil); err != nil {
		return e, err
	}
	for _, c := range how.Commits {
		if from := how.Come[c.ID]; from != "" {
			step := report.NewStep(report.ActionMove, c, from)
			step.Result = string(e.written.Holder(c.ID))
			e.Steps = append(e.Steps, step)
		}
	}
	if b.Parent != nil || e.Parent != b.ParentName() {
		e.record = x.recordOn(b, e.Parent, onto.Tip)
	}
	return e, nil
}

// pickedTree returns the tree that a branch ends on. trees are its old parent's, its own and its new parent's.
func pickedTree(
	ctx context.Context, t *txn.Txn, b *stack.Branch, how Pick, trees merge.Sides,
) (_ object.ID, err error) {
	tree, own := trees.Ours, merge.Party{Name: b.Name, Commits: b.Commits}
	if len(how.FromParent) > 0 {
		parent := merge.Party{Name: b.ParentName(), Commits: object.IDs(how.FromParent)}
		if tree, err = t.Merger.SettleBetween(ctx, trees, b.Name, own, parent); err != nil {
			return "", err
		}
	}
	for _, c := range how.Gain {
		before, err := t.Store.ParentTree(c)
		if err != nil {
			return "", err
		}
		gained := merge.Party{Name: c.Label(), Commits: []object.ID{c.ID}}
		ofCommit := merge.Sides{Base: before, Ours: tree, Theirs: c.Tree}
		tree, err = t.Merger.SettleBetween(ctx, ofCommit, b.Name, own, gained)
		if err != nil {
			return "", err
		}
	}
	return t.Merger.TakeBack(ctx, b.Name, tree, how.Lose, how.Commits)
}

// rebuild writes the commits of a branch that has been restated.
func (x *executor) rebuild(
	ctx context.Context, e ending, r *Range, onto catchup.Place, published []*object.Commit,
) (ending, error) {
	d := Description{Before: report.Commits(r.Original), After: report.Commits(r.Original)}
	if r.Untouched() && r.Line.Tip == e.tip() {
		d.Left = describeLeft(x.t, r, nil)
	} else {
		// As git does, we give the hook the upstream and, unless it is the current one, the branch.
		args := []string{onto.Name}
		if e.Name != x.t.Repo.Branch {
			args = append(args, e.Name)
		}
		x.t.AskForTags(ctx)
		if err := x.t.VerifyRebase(ctx, args...); err != nil {
			return e, err
		}
		written, err := Write(ctx, x.t, r, published)
		if err != nil {
			return e, err
		}
		d = Describe(x.t, written)
		e.State, e.NewTip, e.written = report.BranchMoved, string(written.lineTip()), written
	}
	for i, left := range d.Left {
		d.Left[i].Next.Run = x.checkouts.On(e.Name, left.Next.Run...)
	}
	e.Before, e.After, e.Steps, e.Left, e.nearestStored = d.Before, d.After, d.Steps, d.Left, onto.NearestStored
	return e, nil
}

// skipAhead leaves a branch that has merged more of a trunk than its parent has.
func skipAhead(t *txn.Txn, checkouts Checkouts, b *stack.Branch, e ending, ahead *catchup.Ahead) ending {
	e.State, e.Reason = report.BranchSkipped, ahead.Error()+" that "+e.Parent+" lacks"
	next := advice.Remark("a sync that also moves %s will catch it up", e.Parent)
	if ahead.Trunk != b.Trunk {
		next = advice.Next("to make them its own", checkouts.On(b.Name, advice.Zerg("sync", "--base", b.Trunk.Name))...)
	}
	t.User.Notify(codeBranchSkipped.Noticef("%s stays as it is, because %s", b.Name, e.Reason).With(next))
	return e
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
func takenSteps(move *catchup.Move, written *Written, dropped map[object.ID]string) (steps []report.Step) {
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
