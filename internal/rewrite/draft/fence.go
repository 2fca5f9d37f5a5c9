package draft

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// forkFences guards the commits at which a merged side branch forked.
//
//	A---B---M---F
//	 \     /
//	  S---T
//
// What moves from F into A becomes part of S and T too. That is sure to work only
// for files that they leave alone, so their files may not pass A.
func (d *Draft) forkFences() ([]timeline.Fence, error) {
	var side []*object.Commit
	for _, s := range d.Plan.Stretches {
		if !s.Own {
			side = append(side, s.Commits...)
		}
	}
	changes, err := d.Store.Changes(side)
	files := map[string]bool{}
	for _, c := range slices.Concat(changes...) {
		files[c.Path] = true
	}
	// A merge follows only its first parent, so nothing may change in another one.
	mergesPlanned := func(c *object.Commit) bool { return c.IsMerge() && d.Plan.Commit(c.Parents[1]) != nil }
	if slices.ContainsFunc(side, mergesPlanned) {
		files = nil
	}
	var fences []timeline.Fence
	for _, s := range d.Plan.Stretches {
		for n, parent := range s.Commits[0].Parents {
			switch slot, inDraft := d.Slot(d.Plan.Commit(parent)); {
			case inDraft && n > 0:
				fences = append(fences, timeline.Fence{After: slot})
			case inDraft && !s.Own:
				fences = append(fences, timeline.Fence{After: slot, Files: files})
			}
		}
	}
	return fences, err
}

// Stretch returns the stretch that a slot is in.
func (d *Draft) Stretch(slot int) *plan.Stretch { return d.Plan.StretchOf(d.Groups[slot].Lead.ID) }

// KeepToStretches lets no part leave its stretch, until the returned function is called.
func (d *Draft) KeepToStretches() (release func()) {
	usual := d.Fences
	d.Fences = nil
	for _, s := range d.stretches {
		d.Fences = append(d.Fences, timeline.Fence{After: d.slots[s.Tip()]})
	}
	return func() { d.Fences = usual }
}
