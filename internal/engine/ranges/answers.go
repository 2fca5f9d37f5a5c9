package ranges

import (
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// applyAnswers goes through a plan whose script has met a conflict, with the answers that the
// user has given. It puts the outcome in helper commits, which either runner applies cleanly.
func applyAnswers(ctx context.Context, t *txn.Txn, p *plan.Plan) error {
	// Stretches that fold into one another are checked, and so answered, as one.
	var run []*plan.Stretch
	for _, s := range p.Stretches {
		if !s.Own && s.Untouched() || s.Onto() == "" {
			continue
		}
		if run = append(run, s); s.Tree == "" {
			continue
		}
		trees, err := answeredTrees(ctx, t, p, run)
		if err != nil {
			return err
		}
		if len(run) > 1 || !s.Untouched() {
			pinTrees(t.Store, plan.Groups(run), trees)
		}
		run = nil
	}
	return nil
}

// answeredTrees returns the tree on which a run starts, and then that of each of its groups.
func answeredTrees(ctx context.Context, t *txn.Txn, p *plan.Plan, run []*plan.Stretch) ([]object.ID, error) {
	onto, err := t.Store.Commit(run[0].Onto())
	if err != nil {
		return nil, err
	}
	groups := plan.Groups(run)
	a := applier{store: t.Store, merger: t.Merger, final: run[len(run)-1].Tree, answeredBefore: t.Merger.Answered}
	for _, g := range groups {
		a.picks = append(a.picks, g.Applied()...)
	}
	if a.changes, err = t.Store.Changes(a.picks); err != nil {
		return nil, err
	}
	trees, pick := []object.ID{onto.Tree}, 0
	for _, g := range groups {
		tree := trees[len(trees)-1]
		for range g.Applied() {
			tree, err = a.apply(ctx, tree, pick)
			if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
				return nil, explainPick(t, p, run, a.picks[pick], conflict)
			} else if err != nil {
				return nil, err
			}
			pick++
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

// pinTrees has each group go from one of the trees to the next.
func pinTrees(store *odb.Store, groups []*plan.Group, trees []object.ID) {
	for i, g := range groups {
		g.SetText(g.Text())
		helper := plan.Helper{From: trees[i], To: trees[i+1], Text: g.Text(), Author: g.Lead, Sources: g.Sources()}
		g.Picks = []*object.Commit{helper.Put(store)}
	}
}

// applier applies picks in turn. Once the user has answered one conflict, the last pick to change a
// file takes it from the final tree. So the conflict is not asked again, and the code cannot end up changed.
type applier struct {
	store          *odb.Store
	merger         *merge.Merger
	picks          []*object.Commit
	changes        [][]object.Change
	final          object.ID
	answeredBefore int
}

func (a applier) apply(ctx context.Context, tree object.ID, pick int) (object.ID, error) {
	before, err := a.store.ParentTree(a.picks[pick])
	if err != nil {
		return "", err
	}
	next, err := a.merger.Settle(ctx, merge.Sides{Base: before, Ours: tree, Theirs: a.picks[pick].Tree})
	if a.merger.Answered == a.answeredBefore {
		return next, err
	}
	changedLater := func(path string) bool {
		return slices.ContainsFunc(a.changes[pick+1:], func(diff []object.Change) bool { return touches(diff, path) })
	}
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok &&
		!slices.ContainsFunc(conflict.Paths(), changedLater) {
		next, err = conflict.Tree, nil
	}
	if err != nil {
		return "", err
	}
	rest, err := a.store.Diff(next, a.final)
	if err != nil {
		return "", err
	}
	return a.store.Edit(next, slices.DeleteFunc(rest, func(c object.Change) bool { return changedLater(c.Path) }))
}

func touches(diff []object.Change, paths ...string) bool {
	return slices.ContainsFunc(diff, func(c object.Change) bool { return slices.Contains(paths, c.Path) })
}
