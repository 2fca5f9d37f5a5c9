package tidy

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldMarked moves all of a marked commit into its target.
func (t *tidier) foldMarked(slot int) error {
	c := t.Lead(slot)
	m, marked := t.Marks()[c]
	to, onLine := t.Slot(m.Target)
	switch {
	case !marked:
		return nil
	case m.Target == nil:
		t.stay(slot, nil, planner.NoTarget, plan.Rewrite("reword", c))
		return nil
	case !onLine:
		t.stay(slot, nil, "a merge lies between it and "+m.Target.Label(), linear())
		return nil
	}
	// If the target is gone, the mark means the next commit with that subject.
	for i := to + 1; t.Gone[to] && i < slot; i++ {
		if t.Lead(i).Subject() == m.Target.Subject() {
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
		t.stay(slot, blocked.paths, "it would conflict"+blocked.with, t.advise.forceMarked(slot, to, blocked))
		return nil
	}
	if _, against, err := t.try(moves, notBroken); err != nil {
		return err
	} else if against != nil {
		t.stay(slot, nil, against.reason, t.advise.forceMarked(slot, to, &obstacle{}))
		return nil
	}
	t.Moves++
	t.Credit(slot, to, m.Fold(c))
	t.Gone[slot] = true
	t.dropEmptied(slot)
	delete(t.noise, to)
	return nil
}

// obstacle is why a whole commit cannot move.
type obstacle struct {
	paths []string
	with  string // " with" the commit in the way, if there is one
	merge bool   // a merge, or the branch that it merged, is in the way
}

// wholeMove returns the moves that take all of a slot back to another.
func (t *tidier) wholeMove(slot, to int) (moves []timeline.Move, blocked *obstacle, err error) {
	parts, err := t.Parts(slot)
	if err != nil {
		return nil, nil, err
	}
	if !t.Advisory && t.Stretch(slot) != t.Stretch(to) {
		return nil, &obstacle{}, nil // not yet
	}
	for _, part := range parts {
		trace, err := t.Trace(part, timeline.Back)
		if err != nil {
			return nil, nil, err
		}
		moves = append(moves, timeline.Move{Part: part, To: to})
		if trace.Limit > to {
			blocked = t.addObstacle(blocked, part, trace)
		}
	}
	return moves, blocked, nil
}

// addObstacle adds what stops a part to o, which may be nil.
func (t *tidier) addObstacle(o *obstacle, part *timeline.Part, trace *timeline.Trace) *obstacle {
	if o == nil {
		o = &obstacle{}
	}
	o.paths = slices.Compact(append(o.paths, part.Path()))
	o.merge = o.merge || trace.Fenced || t.IsMerge(trace.Limit)
	if trace.Fenced {
		o.with = " with a branch that was merged in"
	} else if trace.Limit != part.Slot {
		o.with = " with " + t.Lead(trace.Limit).Label()
	}
	return o
}
