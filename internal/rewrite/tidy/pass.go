package tidy

import (
	"context"
	"slices"
)

// pass is one step, to be taken for each of some slots.
type pass struct {
	slots []int
	step  func(slot int) error
}

// byMessage lists the passes for commits whose message asks for work. A move edits
// every version that it crosses, so noise goes back oldest first, and ahead newest first.
func (t *tidier) byMessage() []pass {
	return []pass{
		{t.messy, t.foldMarked},
		{reversed(t.messy), t.cancelRevert}, // so that a revert of a revert leaves the first commit
		{t.messy, t.foldNoiseBack},
		{reversed(t.messy), t.foldNoise},
		{t.messy, t.foldAmongNoise},
	}
}

// settle takes passes until nothing moves. After any move it starts again with the
// first, since one fold can clear the way for another.
func (t *tidier) settle(ctx context.Context, passes []pass) error {
	for next := 0; next < len(passes); next++ {
		moved, err := t.take(ctx, passes[next])
		switch {
		case err != nil:
			return err
		case moved:
			next = -1
		case next == len(passes)-1 && t.stuckSince != t.Moves:
			// A move in another file can matter too, as through a folder or a rename.
			t.forgetStuck()
			next = -1
		}
	}
	return nil
}

// take takes a pass's step for each slot that is still there.
func (t *tidier) take(ctx context.Context, p pass) (moved bool, err error) {
	before := t.Moves
	t.real, t.folders = nil, nil
	for _, slot := range p.slots {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if t.Gone[slot] {
			continue
		}
		if err := p.step(slot); err != nil {
			return false, err
		}
	}
	return t.Moves > before, nil
}

// attempt is a try to place a noise commit.
type attempt struct {
	slot       int
	amongNoise bool
}

// isStuck reports whether an attempt has failed since the last move in the slot's
// files. Without this, each round would cost as much as the first.
func (t *tidier) isStuck(a attempt) bool {
	revision, failed := t.stuck[a]
	return failed && revision == t.Revision(a.slot)
}

func (t *tidier) forgetStuck() { t.stuck, t.stuckSince = map[attempt]int{}, t.Moves }

func reversed(slots []int) []int {
	slots = slices.Clone(slots)
	slices.Reverse(slots)
	return slots
}
