package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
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

// mergeUp takes one branch to the final tree of its move, and keeps every commit that is pushed.
type mergeUp struct {
	t        *txn.Txn
	snapshot *stack.Snapshot
	slot
	move *catchup.Move
}

func (m mergeUp) run(ctx context.Context, maker linear.Maker, tidy bool) (_ ending, err error) {
	e, onto, move := m.unmoved(), m.onto, m.move
	e.Before, e.After, e.nearestStored = report.Commits(move.Before), report.Commits(move.Before), onto.NearestStored
	if tidy {
		if e, err = m.tidyUnpushed(ctx, maker, e); err != nil {
			return e, err
		}
	}
	all, err := m.toMerge(ctx)
	if err != nil {
		return e, err
	}
	if m.snapshot.LacksRemote(m.branch) {
		e = m.takeRemote(e)
	}
	for _, in := range all {
		if e, err = m.merge(ctx, e, in); err != nil {
			return e, err
		}
	}
	if len(all) == 0 {
		if e, err = m.endOn(ctx, e, move.Line.Final); err != nil {
			return e, err
		}
	}
	if e.NewTip != e.OldTip {
		e.State = report.BranchMoved
	}
	e.tookIn, e.record = move.TookIn, m.record(m.snapshot, onto.Tip)
	return e, nil
}

// toMerge lists what a branch lacks: its remote copy, and then its parent.
func (m mergeUp) toMerge(ctx context.Context) (all []incoming, err error) {
	b, onto, move := m.branch, m.onto, m.move
	tips := []object.ID{b.Tip}
	if m.snapshot.LacksRemote(b) {
		all, tips = append(all, incoming{move.From, b.Remote.Tip, move.TreeWithTheirs}), append(tips, b.Remote.Tip)
	}
	has := slices.ContainsFunc(tips, func(tip object.ID) bool { return m.snapshot.Has(tip, onto.Tip) })
	// A parent with no commits of its own stands somewhere on the trunk, which the graph does not show.
	if !has && onto.Tip == onto.NearestStored && onto.Tip != b.Trunk.Tip && !m.snapshot.Graph.Has(onto.Tip) {
		if has, err = m.t.Repo.Contains(ctx, tips, onto.Tip); err != nil {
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
func (m mergeUp) takeRemote(e ending) ending {
	for _, step := range takenSteps(m.move, nil, nil) {
		step.Result = step.Commit
		e.After, e.Steps = append(e.After, report.Commit{ID: step.Commit, Subject: step.Subject}), append(e.Steps, step)
	}
	if !m.branch.Theirs.ToTake {
		const text = "%s was rewritten after it was pushed; it now has the old commits of %s again, and its own code"
		m.t.User.Notify(codeRewriteMerged.Noticef(text, e.Name, m.move.From))
	}
	return e
}

// merge adds one merge to a branch, or fast-forwards it.
func (m mergeUp) merge(ctx context.Context, e ending, in incoming) (ending, error) {
	theirs, err := m.t.Store.Commit(in.tip)
	if err != nil {
		return e, err
	}
	if theirs.Tree == in.tree && m.isBelow(e.tip(), in.tip) {
		e.NewTip = string(in.tip)
		return e, nil
	}
	what := in.name + " into " + e.Name
	if err := m.t.VerifyMerge(ctx, what, in.tree); err != nil {
		return e, err
	}
	made, err := ranges.NewCommit(ctx, m.t, "Merge "+what+"\n", in.tree, e.tip(), in.tip)
	if err != nil {
		return e, err
	}
	step := report.NewStep(report.ActionMerge, theirs, "the tip of "+in.name)
	step.Result, e.NewTip = string(made.ID), string(made.ID)
	e.After, e.Steps = append(e.After, report.CommitOf(made)), append(e.Steps, step)
	return e, nil
}

// endOn adds a commit to a branch that has nothing to merge and yet has to change, as when the user drops one.
func (m mergeUp) endOn(ctx context.Context, e ending, tree object.ID) (ending, error) {
	tip, err := m.t.Store.Commit(e.tip())
	if err != nil || tip.Tree == tree {
		return e, err
	}
	made, err := ranges.NewCommit(ctx, m.t, "Take back what was dropped from "+e.Name+"\n", tree, tip.ID)
	if err == nil {
		e.NewTip, e.After = string(made.ID), append(e.After, report.CommitOf(made))
	}
	return e, err
}

// isBelow reports whether the branch, which is now at tip, can be fast-forwarded to a commit.
func (m mergeUp) isBelow(tip, commit object.ID) bool {
	b := m.branch
	if tip != b.Tip || len(b.Commits) > 0 || commit == b.Remote.Tip {
		return m.snapshot.Has(commit, tip)
	}
	// It has no commits of its own, so it goes wherever its parent has, unless that has let go of a pushed one.
	return b.Remote.Tip == "" || !m.snapshot.Graph.Has(tip) || m.snapshot.Has(b.ParentHead(), tip)
}

// tidyUnpushed tidies those of a branch's commits that no remote has.
func (m mergeUp) tidyUnpushed(ctx context.Context, maker linear.Maker, e ending) (ending, error) {
	b := m.branch
	ids := m.snapshot.Graph.Between(b.Tip, slices.Concat(b.Base().Tips, m.snapshot.PushedTips(b))...)
	unpushed, err := m.t.Store.Commits(ids)
	if err != nil || len(unpushed) == 0 {
		return e, err
	}
	r := ranges.New(maker, unpushed)
	if err := ranges.Tidy(ctx, m.t, r.Planner); err != nil || r.Untouched() {
		return e, err
	}
	r.Planner.FollowTargets()
	if err := m.t.VerifyRebase(ctx, m.onto.Name, b.Name); err != nil {
		return e, err
	}
	if e.written, err = ranges.Write(ctx, m.t, r, nil); err != nil {
		return e, err
	}
	d, tidied := ranges.Describe(m.t, e.written), r.IDs()
	e.After = slices.DeleteFunc(e.After, func(c report.Commit) bool { return tidied[object.ID(c.ID)] })
	e.After, e.Steps, e.NewTip = append(e.After, d.After...), d.Steps, string(e.written.Place(b.Tip))
	return e, nil
}
