package draft

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Finish turns the draft into the groups and drops of its stretches. Each but the
// last gets the tree that it now ends on.
func (d *Draft) Finish(ctx context.Context) error {
	if d.Moves == 0 {
		return nil
	}
	if err := d.Merger.PrepareFiles(ctx, d.regroup()); err != nil {
		return err
	}
	tree, err := d.Store.ParentTree(d.stretches[0].Commits[0])
	if err != nil {
		return err
	}
	for i, s := range d.stretches {
		for _, g := range s.Groups {
			slot := d.slots[g.Lead]
			want, err := d.treeAt(slot, tree)
			if err == nil {
				err = d.choosePicks(ctx, g, d.Shared[slot], tree, want)
			}
			if err != nil {
				return err
			}
			tree = want
		}
		if i < len(d.stretches)-1 {
			s.Tree = tree
		}
	}
	return nil
}

// regroup gives the stretches the groups that are left and the drops, and returns
// the changes of their commits in their new order.
func (d *Draft) regroup() (order [][]object.Change) {
	accounted := map[*object.Commit]bool{}
	for _, s := range d.stretches {
		s.Groups = slices.DeleteFunc(s.Groups, func(g *plan.Group) bool { return d.Gone[d.slots[g.Lead]] })
		for _, g := range s.Groups {
			for _, c := range g.Sources() {
				if !accounted[c] {
					accounted[c], order = true, append(order, d.changes[d.slots[c]])
				}
			}
		}
	}
	for _, drop := range d.drops {
		if s := d.Plan.StretchOf(drop.Commit.ID); !accounted[drop.Commit] {
			accounted[drop.Commit], s.Drops = true, append(s.Drops, drop)
		}
	}
	return order
}

func (d *Draft) treeAt(slot int, before object.ID) (object.ID, error) {
	lead, changes := d.Groups[slot].Lead, d.Changes(slot)
	if parent, err := d.Store.ParentTree(lead); err != nil ||
		parent == before && slices.Equal(changes, d.changes[slot]) {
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
	helper := plan.Helper{
		From: tree, To: to, Author: g.Lead, Sources: partial, Text: "fixup! " + g.Lead.Subject() + "\n",
	}
	switch adds := len(partial)+len(g.Absorbed) > 0; {
	case ok && adds:
		g.Picks = append(picks, helper.Put(d.Store))
	case !ok || tree != to:
		helper.From, helper.Sources, helper.Text = from, g.Sources(), g.Text()
		g.Picks = []*object.Commit{helper.Put(d.Store)}
	}
	return nil
}
