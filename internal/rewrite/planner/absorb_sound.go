package planner

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/sound"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// keepSound amends the verdicts on staged parts, so that no commit gets worse. As in a tidy, a part that
// would break its commit goes to a later one, which changes its file or brings what it needs. Or else it stays.
// If one stays for that reason, together is a slot that can take all that is left. Otherwise it is None.
func keepSound(d *draft.Draft, parts []*timeline.Part, verdicts []draft.Verdict) (together int, err error) {
	s := sifter{Draft: d, parts: parts, to: make([]int, len(parts)), flaws: map[int]*sound.Flaw{}}
	var held []int
	for i, v := range verdicts {
		if s.to[i] = timeline.None; v.To != timeline.None {
			held = append(held, i)
		}
	}
	for floor := 0; floor < len(d.Groups) && len(held) > 0; floor++ {
		if floor > 0 && !s.mayHelp(floor, held, verdicts) {
			continue
		}
		if held, err = s.sift(held, func(i int) int { return max(floor, verdicts[i].To) }); err != nil {
			return timeline.None, err
		}
	}
	owner := timeline.None
	for i, v := range verdicts {
		switch {
		case slices.Contains(held, i):
			owner, verdicts[i] = max(owner, v.To), draft.Stays("if it were absorbed, "+s.flaws[i].String())
		case s.to[i] != v.To:
			verdicts[i].To, verdicts[i].Reason = s.to[i], "builds on this commit, and cannot go further"
		}
	}
	if owner == timeline.None {
		return owner, nil
	}
	if takes, err := s.takesRest(owner); takes || err != nil {
		return owner, err
	}
	return len(d.Groups) - 1, nil
}

// sifter finds the parts that can move. It knows them by their indexes.
type sifter struct {
	*draft.Draft
	parts []*timeline.Part
	// to has the slots of those that were found sound together, and None for the others.
	to []int
	// flaws has what last spoke against a part.
	flaws map[int]*sound.Flaw
}

// sift accepts as many of some parts as it can, and returns the others. Parts may need one another,
// so it tries them all at once before it tries each half.
func (s sifter) sift(some []int, target func(i int) int) (held []int, err error) {
	to := slices.Clone(s.to)
	for _, i := range some {
		to[i] = target(i)
	}
	switch flaw, err := s.try(to); {
	case err != nil:
		return nil, err
	case flaw == nil:
		copy(s.to, to)
		return nil, nil
	case len(some) == 1:
		s.flaws[some[0]] = flaw
		return slices.Clone(some), nil
	}
	if held, err = s.sift(some[:len(some)/2], target); err != nil {
		return nil, err
	}
	more, err := s.sift(some[len(some)/2:], target)
	return append(held, more...), err
}

// try returns what would be wrong if the parts went to these slots, and moves nothing.
func (s sifter) try(to []int) (*sound.Flaw, error) {
	var moves []timeline.Move
	for i, part := range s.parts {
		if to[i] != timeline.None {
			moves = append(moves, timeline.Move{Part: part, To: to[i]})
		}
	}
	undo, flaw, err := s.Try(moves, false)
	if err == nil {
		undo()
	}
	return flaw, err
}

// mayHelp reports whether a slot has to do with the parts that are held, and is later than one was meant for.
func (s sifter) mayHelp(slot int, held []int, verdicts []draft.Verdict) bool {
	paths := s.Paths(slot)
	isRelated := func(i int) bool {
		return slices.Contains(paths, s.parts[i].Path()) || slices.Contains(paths, s.flaws[i].Needs)
	}
	isEarlier := func(i int) bool { return verdicts[i].To < slot }
	return !s.IsMerge(slot) && slices.ContainsFunc(held, isEarlier) && slices.ContainsFunc(held, isRelated)
}

// takesRest reports whether all the parts that stay could go into one slot.
func (s sifter) takesRest(slot int) (bool, error) {
	to := slices.Clone(s.to)
	for i, part := range s.parts {
		if to[i] != timeline.None {
			continue
		}
		if reaches, err := s.Reaches(part, slot); !reaches {
			return false, err
		}
		to[i] = slot
	}
	flaw, err := s.try(to)
	return flaw == nil, err
}
