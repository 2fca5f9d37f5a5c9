package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A branch that catches up by merging ends on the tree that a plain sync would give it. Only
// the commits that lead there differ:
//
//	origin/main   M ─────────────── N
//	origin/topic  ├── A ── X         \
//	topic         └── A ── B ── m ─── m'     m takes in X, and m' the parent
//
// So a parent that has landed by a squash is no conflict here either, as it would be to `git merge`.

const codeRewriteMerged advice.Code = "rewriteMerged"

// incoming is a commit that a branch has to merge, and the tree that it has then.
type incoming struct {
	name      string
	tip, tree object.ID
}

// mergeUp takes a branch to the final tree of its move, and keeps every commit that is pushed.
func (x *executor) mergeUp(
	ctx context.Context, b *stack.Branch, e ending, onto catchup.Place, move *catchup.Move, tidy bool,
) (_ ending, err error) {
	e.Before, e.After, e.nearestStored = report.Commits(move.Before), report.Commits(move.Before), onto.NearestStored
	if tidy {
		if e, err = x.tidyUnpushed(ctx, b, e, onto); err != nil {
			return e, err
		}
	}
	all, err := x.toMerge(ctx, b, onto, move)
	if err != nil {
		return e, err
	}
	if x.snapshot.LacksRemote(b) {
		e = x.takeRemote(b, e, move)
	}
	for _, in := range all {
		if e, err = x.merge(ctx, b, e, in); err != nil {
			return e, err
		}
	}
	if len(all) == 0 {
		if e, err = x.endOn(ctx, e, move.Line.Final); err != nil {
			return e, err
		}
	}
	if e.NewTip != e.OldTip {
		e.State = report.BranchMoved
	}
	e.tookIn, e.record = move.TookIn, x.recordOn(b, e.Parent, onto.Tip)
	return e, nil
}

// toMerge lists what a branch lacks: its remote copy, and then its parent.
func (x *executor) toMerge(
	ctx context.Context, b *stack.Branch, onto catchup.Place, move *catchup.Move,
) (all []incoming, err error) {
	tips := []object.ID{b.Tip}
	if x.snapshot.LacksRemote(b) {
		all, tips = append(all, incoming{move.From, b.Remote.Tip, move.TreeWithTheirs}), append(tips, b.Remote.Tip)
	}
	has := slices.ContainsFunc(tips, func(tip object.ID) bool { return x.snapshot.Has(tip, onto.Tip) })
	// A parent with no commits of its own stands somewhere on the trunk, which the graph does not show.
	if !has && onto.Tip == onto.NearestStored && onto.Tip != b.Trunk.Tip && !x.snapshot.Graph.Has(onto.Tip) {
		if has, err = x.t.Repo.Contains(ctx, tips, onto.Tip); err != nil {
			return nil, err
		}
	}
	if !has {
		all = append(all, incoming{name: onto.Name, tip: onto.Tip})
	}
	if len(all) > 0 {
		all[len(all)-1].tree = move.Line.Final
	}
	return all, nil
}

// takeRemote tells of the commits that come with the remote copy.
func (x *executor) takeRemote(b *stack.Branch, e ending, move *catchup.Move) ending {
	for _, step := range takenSteps(move, nil, nil) {
		step.Result = step.Commit
		e.After, e.Steps = append(e.After, report.Commit{ID: step.Commit, Subject: step.Subject}), append(e.Steps, step)
	}
	if !b.Theirs.ToTake {
		const text = "%s was rewritten after it was pushed; it now has the old commits of %s again, and its own code"
		x.t.User.Notify(codeRewriteMerged.Noticef(text, b.Name, move.From))
	}
	return e
}

// merge adds one merge to a branch, or fast-forwards it.
func (x *executor) merge(ctx context.Context, b *stack.Branch, e ending, in incoming) (ending, error) {
	theirs, err := x.t.Store.Commit(in.tip)
	if err != nil {
		return e, err
	}
	if theirs.Tree == in.tree && x.isBelow(b, e.tip(), in.tip) {
		e.NewTip = string(in.tip)
		return e, nil
	}
	writer, err := x.t.Writer(ctx)
	if err != nil {
		return e, err
	}
	made, err := writer.New("Merge "+in.name+" into "+b.Name+"\n", in.tree, e.tip(), in.tip)
	if err != nil {
		return e, err
	}
	step := report.NewStep(report.ActionMerge, theirs, "the tip of "+in.name)
	step.Result, e.NewTip = string(made.ID), string(made.ID)
	e.After, e.Steps = append(e.After, report.CommitOf(made)), append(e.Steps, step)
	return e, nil
}

// endOn adds a commit to a branch that has nothing to merge and yet has to change, as when the user drops one.
func (x *executor) endOn(ctx context.Context, e ending, tree object.ID) (ending, error) {
	tip, err := x.t.Store.Commit(e.tip())
	if err != nil || tip.Tree == tree {
		return e, err
	}
	writer, err := x.t.Writer(ctx)
	if err != nil {
		return e, err
	}
	made, err := writer.New("Take back what was dropped from "+e.Name+"\n", tree, tip.ID)
	if err == nil {
		e.NewTip, e.After = string(made.ID), append(e.After, report.CommitOf(made))
	}
	return e, err
}

// isBelow reports whether a branch, which is now at tip, can be fast-forwarded to a commit.
func (x *executor) isBelow(b *stack.Branch, tip, commit object.ID) bool {
	if tip != b.Tip || len(b.Commits) > 0 || commit == b.Remote.Tip {
		return x.snapshot.Has(commit, tip)
	}
	// It has no commits of its own, so it goes wherever its parent has, unless that has let go of a pushed one.
	return b.Remote.Tip == "" || !x.snapshot.Graph.Has(tip) || x.snapshot.Has(b.ParentHead(), tip)
}

// tidyUnpushed tidies those of a branch's commits that no remote has.
func (x *executor) tidyUnpushed(ctx context.Context, b *stack.Branch, e ending, onto catchup.Place) (ending, error) {
	ids := x.snapshot.Graph.Between(b.Tip, slices.Concat(b.Base().Tips, x.snapshot.PushedTips(b))...)
	unpushed, err := x.t.Store.Commits(ids)
	if err != nil || len(unpushed) == 0 {
		return e, err
	}
	r := NewRange(x.catchup.Maker, unpushed)
	if err := Tidy(ctx, x.t, r.Planner); err != nil || r.Untouched() {
		return e, err
	}
	r.Planner.FollowTargets()
	if err := x.t.VerifyRebase(ctx, onto.Name, b.Name); err != nil {
		return e, err
	}
	if e.written, err = Write(ctx, x.t, r, nil); err != nil {
		return e, err
	}
	d, tidied := Describe(x.t, e.written), r.IDs()
	e.After = slices.DeleteFunc(e.After, func(c report.Commit) bool { return tidied[object.ID(c.ID)] })
	e.After, e.Steps, e.NewTip = append(e.After, d.After...), d.Steps, string(e.written.Place(b.Tip))
	return e, nil
}
