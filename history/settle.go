package history

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// settle goes through a plan whose script has met a conflict, with the answers
// that the user has given. It puts the outcome in helper commits, which either
// engine applies cleanly. A conflict with no answer is stored with the plan.
func (r *rewrite) settle(ctx context.Context) error {
	// Stretches that fold into one another are checked, and so settled, as one.
	var run []*plan.Stretch
	for _, s := range r.planner.Stretches {
		if !s.Own && s.Untouched() || s.Onto() == "" {
			continue
		}
		if run = append(run, s); s.Tree == "" {
			continue
		}
		if err := r.settleRun(ctx, run); err != nil {
			return err
		}
		run = nil
	}
	return nil
}

func (r *rewrite) settleRun(ctx context.Context, run []*plan.Stretch) error {
	onto, err := r.store.Commit(run[0].Onto())
	if err != nil {
		return err
	}
	groups := plan.Groups(run)
	var picks []*object.Commit
	for _, g := range groups {
		picks = append(picks, g.Applied()...)
	}
	changes, err := r.store.Changes(picks)
	if err != nil {
		return err
	}
	s := settler{rewrite: r, picks: picks, changes: changes, final: run[len(run)-1].Tree, answeredBefore: r.merger.Answered}
	trees, pick := []object.ID{onto.Tree}, 0
	for _, g := range groups {
		tree := trees[len(trees)-1]
		for range g.Applied() {
			if tree, err = s.apply(ctx, tree, pick); err != nil {
				return s.explain(run, pick, err)
			}
			pick++
		}
		trees = append(trees, tree)
	}
	for i, g := range groups {
		if len(run) == 1 && run[0].Untouched() {
			break
		}
		g.SetText(g.Text())
		g.Picks = []*object.Commit{plan.Helper{From: trees[i], To: trees[i+1], Text: g.Text(), Author: g.Lead, Sources: g.Sources()}.Put(r.store)}
	}
	return nil
}

// settler applies picks in turn. Once the user has answered one conflict, the
// last pick to change a file takes that file from the final tree. So the way
// back from a resolution is never asked, and the code cannot end up changed.
type settler struct {
	*rewrite
	picks          []*object.Commit
	changes        [][]object.Change
	final          object.ID
	answeredBefore int
}

func (s settler) apply(ctx context.Context, tree object.ID, pick int) (object.ID, error) {
	before, err := s.store.ParentTree(s.picks[pick])
	if err != nil {
		return "", err
	}
	next, err := s.merger.Settle(ctx, merge.Sides{Base: before, Ours: tree, Theirs: s.picks[pick].Tree})
	if s.merger.Answered == s.answeredBefore {
		return next, err
	}
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok && !slices.ContainsFunc(conflict.Paths(), s.changedAfter(pick)) {
		next, err = conflict.Tree, nil
	}
	if err != nil {
		return "", err
	}
	rest, err := s.store.Diff(next, s.final)
	if err != nil {
		return "", err
	}
	return s.store.Edit(next, slices.DeleteFunc(rest, func(c object.Change) bool { return s.changedAfter(pick)(c.Path) }))
}

func (s settler) changedAfter(pick int) func(path string) bool {
	return func(path string) bool {
		return slices.ContainsFunc(s.changes[pick+1:], func(diff []object.Change) bool {
			return slices.ContainsFunc(diff, func(c object.Change) bool { return c.Path == path })
		})
	}
}

// explain describes a conflict at a pick, and stores the plan for going on from it.
func (s settler) explain(run []*plan.Stretch, pick int, err error) error {
	conflict, ok := errors.AsType[*merge.Unsettled](err)
	if !ok {
		return err
	}
	explained, err := s.explainPick(run, s.picks[pick], conflict)
	if err != nil {
		return err
	}
	// A sync and a drop are planned anew when they go on.
	if s.opts.DryRun || s.op.Script != "" || s.op.Sync != nil || s.op.Commits != nil {
		return explained
	}
	whole, err := s.portableScript()
	if err == nil {
		s.op.Script, err = whole.Render()
	}
	if err != nil {
		return err
	}
	s.op.Tree = s.planner.Stretches[len(s.planner.Stretches)-1].Tree
	s.op.Reasons = map[string]string{}
	for key, reason := range reasonsOf(s.planner.Plan) {
		s.op.Reasons[key] = *reason
	}
	return explained
}

// loadStored takes the plan from the stored operation.
func (r *rewrite) loadStored(ctx context.Context) error {
	r.planner.Stretches[len(r.planner.Stretches)-1].Tree = r.op.Tree
	if err := r.load(ctx, r.op.Script); err != nil {
		return err
	}
	for key, reason := range reasonsOf(r.planner.Plan) {
		*reason = cmp.Or(r.op.Reasons[key], *reason)
	}
	return nil
}

// reasonsOf yields each reason in a plan, under a key that is the same once the plan has been through a script.
func reasonsOf(p *plan.Plan) iter.Seq2[string, *string] {
	return func(yield func(string, *string) bool) {
		for _, g := range plan.Groups(p.Stretches) {
			lead := string(g.Lead.KnownAs())
			if !yield(lead, &g.Reason) {
				return
			}
			for i, f := range g.Folds {
				if !yield(lead+" "+string(f.Commit.KnownAs()), &g.Folds[i].Reason) {
					return
				}
			}
		}
		for _, s := range p.Stretches {
			for i, d := range s.Drops {
				if !yield(string(d.Commit.KnownAs()), &s.Drops[i].Reason) {
					return
				}
			}
		}
	}
}
