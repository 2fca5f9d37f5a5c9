package tidy

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// A coarse fold lends a commit changes to the lines of an earlier one:
//
//	Add the greeter
//	Read the environment
//	└ oops                  changes a line of the greeter, and needs the environment
//
// The second commit then seems to rework the first, and could be folded in its turn. To remember
// what it was would not do, since the next tidy sees only what it has become.

// borrowers lists the commits, noise aside, to which moves would give changes to an earlier commit's lines.
func (t *tidier) borrowers(moves []timeline.Move) (slots []int, err error) {
	for _, m := range moves {
		if t.opts.NoFollowUps || m.To > m.Part.Slot || slices.Contains(slots, m.To) || t.isNoiseSlot(m.To) {
			continue
		}
		trace, err := t.Trace(m.Part, timeline.Back)
		if err != nil {
			return nil, err
		}
		if trace.Owner != timeline.None && trace.Owner < m.To {
			slots = append(slots, m.To)
		}
	}
	return slots, nil
}

// tryUndisguised is [tidier.try] for a guess of ours, which may not make a real commit pass for a follow-up.
func (t *tidier) tryUndisguised(moves []timeline.Move) (*objection, error) {
	borrowers, err := t.borrowers(moves)
	if err != nil {
		return nil, err
	}
	undo, against, err := t.try(moves, beyondDoubt)
	if against != nil || err != nil {
		return against, err
	}
	atRisk, err := t.judgedAs(borrowers, func(v classify.Verdict) bool { return v.OwnSubject })
	if len(atRisk) == 0 || err != nil {
		return nil, err
	}
	undo()
	steps, err := t.judgedAs(atRisk, func(v classify.Verdict) bool { return v.Role == classify.Real })
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 { // they were follow-ups all along
		_, err = t.Move(moves)
		return nil, err
	}
	reason := "if it were folded, " + t.commit(steps[0]).Label() + " would pass for a follow-up, and be folded too"
	return &objection{reason: reason, disguises: true}, nil
}

func (t *tidier) judgedAs(slots []int, is func(classify.Verdict) bool) (found []int, err error) {
	for _, slot := range slots {
		if v, err := t.judgeOne(slot); err != nil {
			return nil, err
		} else if is(v) {
			found = append(found, slot)
		}
	}
	return found, nil
}

// judgeOne judges a slot as it now is, by just the commit before it and those that share its files.
// Only the role and the subject of its verdict mean anything.
func (t *tidier) judgeOne(slot int) (classify.Verdict, error) {
	paths, slots := t.Paths(slot), []int{t.previous(slot), slot}
	for _, path := range paths {
		slots = append(slots, t.Touchers(path)...)
	}
	slices.Sort(slots)
	slots = slices.DeleteFunc(slices.Compact(slots), func(other int) bool {
		return other == timeline.None || other > slot
	})
	commits, err := t.describeBy(slots, func(_ int, path string) bool {
		_, shared := slices.BinarySearch(paths, path)
		return shared
	})
	if err != nil {
		return classify.Verdict{}, err
	}
	return classify.Branch(commits, classify.Options{Noise: t.Noise})[len(slots)-1], nil
}
