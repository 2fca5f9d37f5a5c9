package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// checkPicks fails unless each branch that a plan picks is a straight line on its parent. That comes
// before any merge, so that nobody resolves a conflict of a plan that cannot be finished.
func checkPicks(p Plan) error {
	for _, entry := range p.Entries {
		b := p.Snapshot.Branch(entry.Name)
		if _, picks := entry.End.(Pick); !picks || b == nil {
			continue
		}
		if err := RefuseKeptMerges(p.Snapshot, b); err != nil {
			return err
		}
		below := p.Snapshot.Below(b)[0]
		if !p.Snapshot.StandsOn(b, below) || b.Parent != nil && b.Parent.Movable() && below != b.Parent.Tip {
			return failure.Failed.Errorf("%s is not a straight line on %s", b.Name, b.ParentName()).
				Next("first run", advice.Zerg("sync"))
		}
	}
	return nil
}

// pick makes a branch of the commits that the plan names.
func (rb rebuilder) pick(ctx context.Context, s slot, how Pick) (ending, error) {
	b, e, onto := s.branch, s.unmoved(), s.onto
	below := rb.snapshot.Below(b)[0]
	if err := rb.trees.checkMayMove(ctx, b.Name); err != nil {
		return e, err
	}
	if !s.parentIsInPlan() && e.Parent == b.ParentName() {
		onto.Tip = below // catching up is for a sync
	}
	read, err := rb.t.Store.Commits(append(slices.Clone(b.Commits), below, onto.Tip, b.Tip))
	if err != nil {
		return e, err
	}
	own, ends := read[:len(b.Commits)], read[len(b.Commits):]
	ofEnds := merge.Sides{Base: ends[0].Tree, Ours: ends[2].Tree, Theirs: ends[1].Tree}
	final, err := rb.pickedTree(ctx, b, how, ofEnds)
	if err != nil {
		return e, err
	}
	line, err := rb.maker.Straighten(ctx, how.Commits, ends[1], final)
	if err != nil {
		return e, err
	}
	r := ranges.New(rb.maker, own)
	r.Reasons = ranges.Reasons{Named: how.Gone, Moved: true}
	r.Restate(line)
	if e, err = rb.rebuild(ctx, e, r, onto, nil); err != nil {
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
		e.record = s.record(rb.snapshot, onto.Tip)
	}
	return e, nil
}

// pickedTree returns the tree that a branch ends on. trees are its old parent's, its own and its new parent's.
func (rb rebuilder) pickedTree(
	ctx context.Context, b *stack.Branch, how Pick, trees merge.Sides,
) (_ object.ID, err error) {
	tree, own := trees.Ours, merge.Party{Name: b.Name, Commits: b.Commits}
	if len(how.FromParent) > 0 {
		parent := merge.Party{Name: b.ParentName(), Commits: object.IDs(how.FromParent)}
		if tree, err = rb.t.Merger.SettleBetween(ctx, trees, b.Name, own, parent); err != nil {
			return "", err
		}
	}
	for _, c := range how.Gain {
		before, err := rb.t.Store.ParentTree(c)
		if err != nil {
			return "", err
		}
		gained := merge.Party{Name: c.Label(), Commits: []object.ID{c.ID}}
		ofCommit := merge.Sides{Base: before, Ours: tree, Theirs: c.Tree}
		tree, err = rb.t.Merger.SettleBetween(ctx, ofCommit, b.Name, own, gained)
		if err != nil {
			return "", err
		}
	}
	return rb.t.Merger.TakeBack(ctx, b.Name, tree, how.Lose, how.Commits)
}

// RefuseKeptMerges fails for a branch that has to be a straight line, and that no sync would make one.
func RefuseKeptMerges(snapshot *stack.Snapshot, b *stack.Branch) error {
	if merges, _ := snapshot.KeptMerges(b); len(merges) == 0 {
		return nil
	}
	run := []advice.Command{advice.Zerg("rewrite", "--linear")}
	if b != snapshot.Subject {
		run = []advice.Command{advice.Git("switch", b.Name), run[0], advice.Git("switch", snapshot.Subject.Name)}
	}
	return failure.Failed.Errorf("%s is not a straight line, since it has merged another history", b.Name).
		Next("to put copies of those commits in place of the merge", run...)
}
