// Package draft moves hunks between commits, for tidy and absorb: it finds the
// commit that a hunk belongs to, and turns the result into a plan's groups.
package draft

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// Draft is a line of commits whose hunks are being moved. The timeline knows what
// each slot changes; the draft knows whose work that is. A merge is a slot like
// any other, whose change is against its first parent.
type Draft struct {
	*timeline.Timeline
	Source
	Groups []*plan.Group // by slot
	Gone   map[int]bool  // folded away or dropped
	Shared map[int]bool  // gave some of its change away
	Moves  int
	// Advisory is copied to the folds and drops that are made from now on.
	Advisory bool

	stretches []*plan.Stretch
	slots     map[*object.Commit]int
	changes   [][]object.Change // by slot, before any move
	empty     []int             // the slots that never changed anything
	drops     []plan.Drop
	words     map[int]terms // see says
}

// Source is what a draft reads and edits.
type Source struct {
	Plan   *plan.Plan
	Repo   *git.Repo
	Store  *odb.Store
	Merger *merge.Merger
}

// New starts a draft of stretches that follow one another by first parents. Each
// of extra is one more slot, after them.
func New(source Source, stretches []*plan.Stretch, extra ...[]object.Change) (d *Draft, err error) {
	d = &Draft{
		Source: source, Groups: plan.Groups(stretches), Gone: map[int]bool{}, Shared: map[int]bool{},
		stretches: stretches, slots: map[*object.Commit]int{}, words: map[int]terms{},
	}
	var commits []*object.Commit
	for _, s := range stretches {
		commits = append(commits, s.Commits...)
	}
	if d.changes, err = d.Store.Changes(commits); err != nil {
		return nil, err
	}
	for slot, c := range commits {
		if d.slots[c] = slot; len(d.changes[slot]) == 0 {
			d.empty = append(d.empty, slot)
		}
	}
	d.Timeline = timeline.New(d.Store, slices.Concat(d.changes, extra))
	d.Fences, err = d.forkFences()
	return d, err
}

// Slot returns the slot of a commit, and false if the draft does not have it.
func (d *Draft) Slot(c *object.Commit) (int, bool) {
	slot, ok := d.slots[c]
	return slot, ok
}

// IsMerge reports whether a slot is a merge commit.
func (d *Draft) IsMerge(slot int) bool {
	return slot >= 0 && slot < len(d.Groups) && d.Groups[slot].Lead.IsMerge()
}

// Lead returns the commit that a slot is named for.
func (d *Draft) Lead(slot int) *object.Commit { return d.Groups[slot].Lead }

// Previous returns the nearest earlier slot that stays, or None.
func (d *Draft) Previous(slot int) int {
	for slot--; d.Gone[slot]; {
		slot--
	}
	return slot
}

// MovesOfAll returns the moves that take all of a slot to another, or nil if a part cannot get there.
func (d *Draft) MovesOfAll(slot, to int) (moves []timeline.Move, err error) {
	parts, err := d.Parts(slot)
	for _, part := range parts {
		if ok, err := d.Reaches(part, to); !ok {
			return nil, err
		}
		moves = append(moves, timeline.Move{Part: part, To: to})
	}
	return moves, err
}

// Prepare must come before the parts of some slots are asked for. It reads their
// files and, meanwhile, the attributes that keep some of those whole.
func (d *Draft) Prepare(ctx context.Context, slots []int) error {
	var paths []string
	for _, slot := range slots {
		for _, path := range d.Paths(slot) {
			if _, known := d.Whole[path]; !known {
				d.Whole[path], paths = false, append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	attributes := git.Go(func() (map[string]bool, error) { return d.Repo.WholeFiles(ctx, paths) })
	err := d.Prefetch(slots)
	whole, attributesErr := attributes()
	maps.Copy(d.Whole, whole)
	return cmp.Or(err, attributesErr)
}

// Apply makes moves, and counts them.
func (d *Draft) Apply(moves []timeline.Move) error {
	d.Moves++
	_, err := d.Move(moves)
	return err
}

// Credit records that work went from one slot to another, and with it all that
// had been folded into the first. Folds stay in the order of the range. A fold that
// keeps only trailers brings only the trailers of those too.
func (d *Draft) Credit(from, to int, fold plan.Fold) {
	g := d.Groups[to]
	fold.Advisory = d.Advisory
	for _, f := range append([]plan.Fold{fold}, d.Groups[from].Folds...) {
		if f.Partial = f.Partial || fold.Partial; fold.Partial && fold.Keep == plan.KeepTrailers {
			f.Keep = plan.KeepTrailers
		}
		at, have := slices.BinarySearchFunc(g.Folds, f, func(a, b plan.Fold) int {
			return d.Plan.Order(a.Commit, b.Commit)
		})
		switch {
		case have:
			g.Folds[at].Keep = max(g.Folds[at].Keep, f.Keep)
		case f.Commit != g.Lead:
			g.Folds = slices.Insert(g.Folds, at, f)
		}
	}
}

// IsEmptied reports whether moves have left nothing of a commit that had a change.
func (d *Draft) IsEmptied(slot int) bool {
	return !d.Gone[slot] && !d.IsMerge(slot) && len(d.changes[slot]) > 0 && !d.ChangesAnything(slot)
}

// Drop takes a slot that changes nothing out of the history, with its folds.
func (d *Draft) Drop(slot int, reason string) {
	d.Gone[slot] = true
	d.Moves++
	g := d.Groups[slot]
	d.drops = append(d.drops, plan.Drop{Commit: g.Lead, Reason: reason, Advisory: d.Advisory})
	for _, f := range g.Folds {
		reason := "cancels out with " + g.Lead.KnownAs().Short()
		d.drops = append(d.drops, plan.Drop{Commit: f.Commit, Reason: reason, Advisory: d.Advisory && f.Advisory})
	}
}
