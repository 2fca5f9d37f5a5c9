// Package draft moves hunks between commits, for tidy and absorb: it finds the
// commit that a hunk belongs to, and turns the result into a plan's groups.
package draft

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// Draft is a stretch whose hunks are being moved between commits. The timeline
// knows what each slot changes; the draft knows whose work that is.
type Draft struct {
	*timeline.Timeline
	Source
	stretch *plan.Stretch
	Groups  []*plan.Group // by slot
	changes [][]object.Change
	empty   []int        // the slots that never changed anything
	Gone    map[int]bool // folded away or dropped
	Shared  map[int]bool // gave some of its change away
	Moves   int
}

// Source is what a draft reads and edits.
type Source struct {
	Plan   *plan.Plan
	Repo   *git.Repo
	Store  *odb.Store
	Merger *merge.Merger
}

// New starts a draft. Each of extra is one more slot, after the stretch.
func New(p Source, stretches []*plan.Stretch, extra ...[]object.Change) (*Draft, error) {
	s := stretches[0]
	changes, err := p.Store.Changes(s.Commits)
	var empty []int
	for slot := range changes {
		if len(changes[slot]) == 0 {
			empty = append(empty, slot)
		}
	}
	return &Draft{
		Timeline: timeline.New(p.Store, slices.Concat(changes, extra)), Source: p, stretch: s,
		Groups: slices.Clone(s.Groups), changes: changes, empty: empty, Gone: map[int]bool{}, Shared: map[int]bool{},
	}, err
}

// Apply makes moves, and counts them.
func (d *Draft) Apply(moves []timeline.Move) error {
	d.Moves++
	_, err := d.Move(moves)
	return err
}

// Credit records that work went from one slot to another, and with it all that
// had been folded into the first. Folds stay in the order of the range.
func (d *Draft) Credit(from, to int, fold plan.Fold) {
	g := d.Groups[to]
	for _, f := range append([]plan.Fold{fold}, d.Groups[from].Folds...) {
		f.Partial = f.Partial || fold.Partial
		at, have := slices.BinarySearchFunc(g.Folds, f, func(a, b plan.Fold) int { return d.Plan.Order(a.Commit, b.Commit) })
		if !have && f.Commit != g.Lead {
			g.Folds = slices.Insert(g.Folds, at, f)
		}
	}
}

// Drop takes a slot that changes nothing out of the history, with its folds.
func (d *Draft) Drop(slot int, reason string) {
	d.Gone[slot] = true
	d.Moves++
	g := d.Groups[slot]
	d.stretch.Drops = append(d.stretch.Drops, plan.Drop{Commit: g.Lead, Reason: reason})
	for _, f := range g.Folds {
		d.stretch.Drops = append(d.stretch.Drops, plan.Drop{Commit: f.Commit, Reason: "cancels out with " + g.Lead.ID.Short()})
	}
}

// Finish turns the draft into the groups of the stretch.
func (d *Draft) Finish(ctx context.Context) error {
	s, store := d.stretch, d.Store
	tree, err := store.ParentTree(s.Commits[0])
	if err != nil {
		return err
	}
	s.Groups = nil
	standsFor := map[*object.Commit]int{}
	var order [][]object.Change
	for slot, g := range d.Groups {
		if d.Gone[slot] {
			continue
		}
		s.Groups = append(s.Groups, g)
		for _, c := range g.Sources() {
			standsFor[c]++
			order = append(order, d.changes[d.Plan.Order(c, s.Commits[0])])
		}
	}
	s.Drops = slices.DeleteFunc(s.Drops, func(drop plan.Drop) bool {
		standsFor[drop.Commit]++
		return standsFor[drop.Commit] > 1
	})
	if d.Moves == 0 {
		return nil
	}
	if err := d.Merger.PrepareFiles(ctx, order); err != nil {
		return err
	}
	for slot, g := range d.Groups {
		if d.Gone[slot] {
			continue
		}
		want, err := d.treeAt(slot, tree)
		if err == nil {
			err = d.choosePicks(ctx, g, d.Shared[slot], tree, want)
		}
		if err != nil {
			return err
		}
		tree = want
	}
	return nil
}

func (d *Draft) treeAt(slot int, before object.ID) (object.ID, error) {
	lead, changes := d.Groups[slot].Lead, d.Changes(slot)
	if parent, err := d.Store.ParentTree(lead); err != nil || parent == before && slices.Equal(changes, d.changes[slot]) {
		return lead.Tree, err
	}
	return d.Store.Edit(before, changes)
}

// choosePicks has the script name the original commits if applying them is sure
// to lead from one tree to the other, and a helper commit for whatever else is needed.
func (d *Draft) choosePicks(ctx context.Context, g *plan.Group, shared bool, from, to object.ID) error {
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
		if tree, ok, err = d.Merger.PickIfClear(ctx, tree, picks[i]); err != nil {
			return err
		}
	}
	helper := plan.Helper{From: tree, To: to, Author: g.Lead, Sources: partial, Text: "fixup! " + g.Lead.Subject() + "\n"}
	switch adds := len(partial)+len(g.Absorbed) > 0; {
	case ok && adds:
		g.Picks = append(picks, helper.Put(d.Store))
	case !ok || tree != to:
		helper.From, helper.Sources, helper.Text = from, g.Sources(), g.Text()
		g.Picks = []*object.Commit{helper.Put(d.Store)}
	}
	return nil
}
