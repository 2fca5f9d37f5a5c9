package tidy

import (
	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldFollowUp folds all of a follow-up, or none: its subject would not describe
// a remainder. Each part goes to the commit that wrote its lines, and the others
// go with the bulk of it.
func (t *tidier) foldFollowUp(slot int) error {
	v := t.verdicts[slot]
	if v.Role == classify.FollowUp {
		delete(t.left, slot)
	}
	// A commit on top of a stacked branch is the next branch's own work.
	if v.Evidence == "" || t.Gone[v.Target] || t.layer[v.Target] != t.layer[slot] {
		return nil
	}
	parts, err := t.Parts(slot)
	if err != nil || len(parts) == 0 {
		return err
	}
	var moves []timeline.Move
	var blocked *obstacle
	reasons := map[int]string{}
	for _, part := range parts {
		to, err := t.homeOf(part, v)
		if err != nil || to == timeline.None {
			return err
		}
		trace, err := t.Trace(part, timeline.Back)
		if err != nil {
			return err
		}
		if trace.Limit > to {
			// What cannot pass an ordinary commit builds on that one.
			if to = trace.Limit; to == slot || t.IsMerge(to) || trace.Fenced {
				blocked = t.addObstacle(blocked, part, trace)
			}
		}
		moves, reasons[to] = append(moves, timeline.Move{Part: part, To: to}), v.Evidence
	}
	if blocked != nil {
		t.leaveFollowUp(slot, v, blocked)
		return nil
	}
	if err := t.Apply(moves); err != nil {
		return err
	}
	t.creditShares(slot, reasons)
	return nil
}

// homeOf returns where a part of a follow-up belongs, or None if that would be a guess.
func (t *tidier) homeOf(part *timeline.Part, of classify.Verdict) (int, error) {
	j := draft.Judge{Draft: t.Draft, Takes: func(slot int) bool {
		return !t.Gone[slot] && !t.IsMerge(slot) && t.layer[slot] == t.layer[part.Slot]
	}}
	v, err := j.ByEarlierLines(part)
	switch {
	case v.To != timeline.None:
		return v.To, err
	case of.Role == classify.Noise && len(v.Candidates) > 1: // it has no subject to say which it means
		return timeline.None, err
	}
	return of.Target, err
}

func (t *tidier) leaveFollowUp(slot int, v classify.Verdict, blocked *obstacle) {
	if v.Role != classify.FollowUp {
		return // noise has its reasons already
	}
	next := t.squashAdvice(slot, v.Target)
	if blocked.merge {
		next = linear()
	}
	t.stay(slot, blocked.paths, "it follows up "+t.commit(v.Target).Label()+", but would conflict"+blocked.with, next)
}

// cancelInverse drops a commit together with the earlier one that it exactly undoes.
func (t *tidier) cancelInverse(slot int) error {
	v := t.verdicts[slot]
	if t.opts.NoFollowUps || v.Role != classify.Cancelled || v.Target > slot || t.Gone[v.Target] {
		return nil
	}
	_, err := t.cancel(slot, v.Target)
	return err
}

// dropEmpty drops a commit that changes and says nothing. A branch with no work
// yet keeps it, since a pull request needs a commit.
func (t *tidier) dropEmpty(slot int) error {
	if t.verdicts[slot].Role != classify.Empty {
		return nil
	}
	for other := range t.Groups {
		if !t.Gone[other] && !t.IsMerge(other) && len(t.Paths(other)) > 0 {
			t.Drop(slot, "it is empty, and has nothing to say")
			break
		}
	}
	return nil
}
