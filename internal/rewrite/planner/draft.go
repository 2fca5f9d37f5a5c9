package planner

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// draft is a stretch whose hunks are being moved between commits. The timeline
// knows what each slot changes; the draft knows whose work that is.
type draft struct {
	*timeline.Timeline
	planner *Planner
	stretch *plan.Stretch
	groups  []*plan.Group // by slot
	changes [][]object.Change
	empty   []int        // the slots that never changed anything
	gone    map[int]bool // folded away or dropped
	shared  map[int]bool // gave some of its change away
	moves   int
}

// newDraft starts a draft. Each of extra is one more slot, after the stretch.
func (p *Planner) newDraft(s *plan.Stretch, extra ...[]object.Change) (*draft, error) {
	changes, err := p.Store.Changes(s.Commits)
	var empty []int
	for slot := range changes {
		if len(changes[slot]) == 0 {
			empty = append(empty, slot)
		}
	}
	return &draft{
		Timeline: timeline.New(p.Store, slices.Concat(changes, extra)), planner: p, stretch: s,
		groups: slices.Clone(s.Groups), changes: changes, empty: empty, gone: map[int]bool{}, shared: map[int]bool{},
	}, err
}

func (d *draft) move(moves []timeline.Move) error {
	d.moves++
	_, err := d.Move(moves)
	return err
}

// credit records that work went from one slot to another, and with it all that
// had been folded into the first. Folds stay in the order of the range.
func (d *draft) credit(from, to int, fold plan.Fold) {
	g := d.groups[to]
	for _, f := range append([]plan.Fold{fold}, d.groups[from].Folds...) {
		f.Partial = f.Partial || fold.Partial
		at, have := slices.BinarySearchFunc(g.Folds, f, func(a, b plan.Fold) int { return d.planner.Order(a.Commit, b.Commit) })
		if !have && f.Commit != g.Lead {
			g.Folds = slices.Insert(g.Folds, at, f)
		}
	}
}

// drop takes a slot that changes nothing out of the history, with its folds.
func (d *draft) drop(slot int, reason string) {
	d.gone[slot] = true
	d.moves++
	g := d.groups[slot]
	d.stretch.Drops = append(d.stretch.Drops, plan.Drop{Commit: g.Lead, Reason: reason})
	for _, f := range g.Folds {
		d.stretch.Drops = append(d.stretch.Drops, plan.Drop{Commit: f.Commit, Reason: "cancels out with " + g.Lead.ID.Short()})
	}
}

// finish turns the draft into the groups of the stretch.
func (d *draft) finish(ctx context.Context) error {
	s, store := d.stretch, d.planner.Store
	tree, err := store.ParentTree(s.Commits[0])
	if err != nil {
		return err
	}
	s.Groups = nil
	standsFor := map[*object.Commit]int{}
	var order [][]object.Change
	for slot, g := range d.groups {
		if d.gone[slot] {
			continue
		}
		s.Groups = append(s.Groups, g)
		for _, c := range g.Sources() {
			standsFor[c]++
			order = append(order, d.changes[d.planner.Order(c, s.Commits[0])])
		}
	}
	s.Drops = slices.DeleteFunc(s.Drops, func(drop plan.Drop) bool {
		standsFor[drop.Commit]++
		return standsFor[drop.Commit] > 1
	})
	if d.moves == 0 {
		return nil
	}
	if err := d.planner.Merger.PrepareFiles(ctx, order); err != nil {
		return err
	}
	for slot, g := range d.groups {
		if d.gone[slot] {
			continue
		}
		want, err := d.treeAt(slot, tree)
		if err == nil {
			err = d.choosePicks(ctx, g, d.shared[slot], tree, want)
		}
		if err != nil {
			return err
		}
		tree = want
	}
	return nil
}

func (d *draft) treeAt(slot int, before object.ID) (object.ID, error) {
	lead, changes := d.groups[slot].Lead, d.Changes(slot)
	if parent, err := d.planner.Store.ParentTree(lead); err != nil || parent == before && slices.Equal(changes, d.changes[slot]) {
		return lead.Tree, err
	}
	return d.planner.Store.Edit(before, changes)
}

// choosePicks has the script name the original commits if applying them is sure
// to lead from one tree to the other, and a helper commit for whatever else is needed.
func (d *draft) choosePicks(ctx context.Context, g *plan.Group, shared bool, from, to object.ID) error {
	picks, partial := []*object.Commit{g.Lead}, []*object.Commit(nil)
	for _, f := range g.Folds {
		if f.Partial {
			partial = append(partial, f.Commit)
		} else {
			picks = append(picks, f.Commit)
		}
	}
	tree, ok := from, !shared
	for i := 0; ok && i < len(picks); i++ {
		var err error
		if tree, ok, err = d.planner.Merger.PickIfClear(ctx, tree, picks[i]); err != nil {
			return err
		}
	}
	helper := plan.Helper{From: tree, To: to, Author: g.Lead, Sources: partial, Text: "fixup! " + g.Lead.Subject() + "\n"}
	switch adds := len(partial)+len(g.Absorbed) > 0; {
	case ok && adds:
		g.Picks = append(picks, helper.Put(d.planner.Store))
	case !ok || tree != to:
		helper.From, helper.Sources, helper.Text = from, g.Sources(), g.Text()
		g.Picks = []*object.Commit{helper.Put(d.planner.Store)}
	}
	return nil
}
