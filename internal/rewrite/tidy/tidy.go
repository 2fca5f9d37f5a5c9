// Package tidy plans a tidy: it folds marked commits, noise and follow-ups into the
// commits that they belong to, and drops what cancels out.
package tidy

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// Plan folds marked commits, cancels commits against their reverts, and sends
// noise to the commits that its lines belong to.
// Options adjust a tidy.
type Options struct{ NoFollowUps bool }

// Plan edits the plan.
func Plan(ctx context.Context, p *planner.Planner, _ Options) error {
	marks := p.Marks()
	beyond, err := findTerritory(p)
	if err != nil {
		return err
	}
	for _, s := range p.OwnStretches() {
		t := &tidier{Planner: p, stretch: s, beyond: beyond, layer: p.Layers(s), marks: map[int]planner.Mark{}, slots: map[*object.Commit]int{}}
		var messy []int
		for slot, c := range s.Commits {
			t.slots[c] = slot
			m, marked := marks[c]
			if marked && p.Reachable(c, m) {
				t.marks[slot] = m
			}
			if _, reverts := message.Parse(c.Text()).Reverts(); marked || reverts || p.IsNoise(c.Text()) {
				messy = append(messy, slot)
			}
		}
		if len(messy) == 0 {
			continue
		}
		if t.Draft, err = p.NewDraft([]*plan.Stretch{s}); err != nil {
			return err
		}
		if err := t.run(ctx, messy); err != nil {
			return err
		}
	}
	slices.SortStableFunc(p.Left, func(a, b plan.Left) int { return p.Order(a.Commit, b.Commit) })
	return nil
}

// tidier tidies one stretch.
type tidier struct {
	*planner.Planner
	*draft.Draft
	marks map[int]planner.Mark // of the slots that are still to go to their targets
	slots map[*object.Commit]int
	// noise caches whether a slot is noise; an amend! can change that.
	noise   map[int]bool
	folders draft.Folders
	stretch *plan.Stretch
	beyond  territory
	layer   []int // by slot
	left    map[int][]plan.Left
}

// run goes round until nothing moves, since one fold can clear the way for
// another. That is also why a second tidy finds nothing to do.
func (t *tidier) run(ctx context.Context, messy []int) error {
	if err := t.Prefetch(messy); err != nil {
		return err
	}
	t.noise, t.left = map[int]bool{}, map[int][]plan.Left{}
	backwards := slices.Clone(messy)
	slices.Reverse(backwards)
	passes := []struct {
		slots []int
		step  func(slot int) error
	}{
		{messy, t.foldMarked},
		{backwards, t.cancelRevert}, // so that a revert of a revert leaves the first commit
		{messy, t.foldNoise},
		{backwards, t.foldNoise},
		{messy, t.foldAmongNoise},
	}
	for next := 0; next < len(passes); {
		moved, err := t.pass(ctx, passes[next].slots, passes[next].step)
		if err != nil {
			return err
		}
		if moved {
			next = 0
		} else {
			next++
		}
	}
	for _, slot := range messy {
		if !t.Gone[slot] {
			t.Left = append(t.Left, t.left[slot]...)
		}
	}
	return t.Finish(ctx)
}

// pass takes one step for each slot that is still there, and reports whether anything moved.
func (t *tidier) pass(ctx context.Context, slots []int, step func(slot int) error) (moved bool, err error) {
	before := t.Moves
	t.folders = nil
	for _, slot := range slots {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if t.Gone[slot] {
			continue
		}
		if err := step(slot); err != nil {
			return false, err
		}
	}
	return t.Moves > before, nil
}

func (t *tidier) isNoiseSlot(slot int) bool {
	if _, known := t.noise[slot]; !known {
		t.noise[slot] = t.IsNoise(t.Groups[slot].Text())
	}
	return t.noise[slot]
}

func (t *tidier) stay(slot int, paths []string, reason string, next plan.Command) {
	t.left[slot] = []plan.Left{{Commit: t.Groups[slot].Lead, Paths: paths, Reason: reason, Next: next}}
}

func (t *tidier) foldMarked(slot int) error {
	m, marked := t.marks[slot]
	if !marked {
		return nil
	}
	c, to := t.Groups[slot].Lead, t.slots[m.Target]
	// If the target is gone, the mark means the next commit with that subject.
	for i := to + 1; t.Gone[to] && i < slot; i++ {
		if t.Groups[i].Lead.Subject() == m.Target.Subject() {
			to = i
		}
	}
	if t.Gone[to] {
		t.stay(slot, nil, "its target is folded or cancelled itself", plan.Rewrite("reword", c))
		return nil
	}
	moves, blocked, err := t.wholeMove(slot, to)
	if err != nil {
		return err
	}
	if blocked != nil {
		t.stay(slot, blocked.paths, "it would conflict"+t.with(blocked), plan.Rewrite("squash --marked"))
		return nil
	}
	if err := t.Apply(moves); err != nil {
		return err
	}
	t.Credit(slot, to, m.Fold(c))
	t.Gone[slot] = true
	delete(t.noise, to)
	return nil
}

// obstacle is why a whole commit cannot move.
type obstacle struct {
	paths []string
	slot  int // the commit in the way, or None
}

func (t *tidier) with(o *obstacle) string {
	if o.slot == timeline.None {
		return ""
	}
	return " with " + t.Groups[o.slot].Lead.Label()
}

// wholeMove returns the moves that take all of a slot back to another.
func (t *tidier) wholeMove(slot, to int) (moves []timeline.Move, blocked *obstacle, err error) {
	parts, err := t.Parts(slot)
	if err != nil {
		return nil, nil, err
	}
	for _, part := range parts {
		trace, err := t.Trace(part, timeline.Back)
		if err != nil {
			return nil, nil, err
		}
		moves = append(moves, timeline.Move{Part: part, To: to})
		if trace.Limit <= to {
			continue
		}
		if blocked == nil {
			blocked = &obstacle{slot: timeline.None}
		}
		blocked.paths = slices.Compact(append(blocked.paths, part.Path()))
		if trace.Limit != slot {
			blocked.slot = trace.Limit
		}
	}
	return moves, blocked, nil
}
