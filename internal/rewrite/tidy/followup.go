package tidy

import (
	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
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
	p := proposal{slot: slot, takes: func(to int) bool {
		return !t.Gone[to] && !t.IsMerge(to) && t.layer[to] == t.layer[slot]
	}}
	var blocked *obstacle
	for _, part := range parts {
		home, err := homeOf(draft.Judge{Draft: t.Draft, Takes: p.takes}, part, v)
		if err != nil || home.To == timeline.None {
			return err
		}
		trace, err := t.Trace(part, timeline.Back)
		if err != nil {
			return err
		}
		if trace.Limit > home.To {
			// What cannot pass an ordinary commit builds on that one.
			if home.To = trace.Limit; home.To == slot || t.IsMerge(home.To) || trace.Fenced {
				blocked = t.addObstacle(blocked, part, trace)
			}
		}
		p.add(part, home.To, v.Evidence, !home.ByPlace)
	}
	if blocked != nil {
		t.leaveFollowUp(slot, v, blocked)
		return nil
	}
	against, err := t.fold(p)
	if against != nil && v.Role == classify.FollowUp {
		t.left[slot] = []plan.Left{t.advise.leftOver(slot, v.Target, against)}
	}
	return err
}

// homeOf returns where a part of a follow-up belongs, or None if that would be a guess.
func homeOf(j draft.Judge, part *timeline.Part, of classify.Verdict) (draft.Verdict, error) {
	v, err := j.ByEarlierLines(part)
	// Noise has no subject to say which of several it means.
	if v.To == timeline.None && (of.Role != classify.Noise || len(v.Candidates) < 2) {
		v.To, v.ByPlace = of.Target, true
	}
	return v, err
}

func (t *tidier) leaveFollowUp(slot int, v classify.Verdict, blocked *obstacle) {
	if v.Role != classify.FollowUp {
		return // noise has its reasons already
	}
	next := t.advise.squash(slot, v.Target)
	if blocked.merge {
		next = linear()
	}
	t.stay(slot, blocked.paths, "it follows up "+t.Lead(v.Target).Label()+", but would conflict"+blocked.with, next)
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
