package tidy

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// shareOut moves the parts of a slot that have a verdict, and says why the others stay.
func (t *tidier) shareOut(slot int, takes func(slot int) bool, decide evidence) ([]plan.Left, error) {
	parts, err := t.Parts(slot)
	if err != nil {
		return nil, err
	}
	c := t.commit(slot)
	if len(parts) == 0 {
		v := draft.Stays("it is empty, so nothing says where it belongs", t.beside(slot)...)
		return []plan.Left{{Commit: c, Reason: v.Reason, Next: t.advice(slot, v)}}, nil
	}
	p := proposal{slot: slot, takes: takes}
	var left []plan.Left
	for _, part := range parts {
		v, err := decide(part)
		if err == nil && v.To != timeline.None {
			v, err = t.check(part, v)
		}
		switch {
		case err != nil:
			return nil, err
		case v.To == timeline.None:
			left = plan.AddLeft(left, plan.Left{
				Commit: c, Paths: []string{part.Path()}, Reason: v.Reason, Next: t.advice(slot, v),
			})
		case len(p.moves) > 0 && (v.To < slot) != (p.moves[0].To < slot):
			// It goes the other way, and waits for the next round.
		default:
			p.add(part, v.To, v.Reason, !v.ByPlace)
		}
	}
	if len(p.moves) == 0 {
		return left, nil
	}
	against, err := t.fold(p)
	if against != nil {
		left = []plan.Left{t.leftOver(slot, p.moves[0].To, against)}
	}
	return left, err
}

// creditShares records where a slot's parts went, and drops any target that they cancel. Its words
// go to one commit only: the last that gets a part, since by then they are all true.
func (t *tidier) creditShares(slot int, reasons map[int]string) {
	c := t.commit(slot)
	t.Gone[slot] = len(t.Paths(slot)) == 0
	partial := len(reasons) > 1 || !t.Gone[slot] || t.Shared[slot]
	targets := slices.Sorted(maps.Keys(reasons))
	for _, to := range targets {
		if len(t.Paths(to)) == 0 && t.Gone[slot] {
			t.Credit(slot, to, plan.Fold{Commit: c, Partial: partial, Reason: reasons[to]})
			t.Drop(to, "undone by "+c.KnownAs().Short())
		}
	}
	targets = slices.DeleteFunc(targets, func(to int) bool { return t.Gone[to] })
	for i, to := range targets {
		keep := plan.KeepBody
		switch {
		case !t.Gone[slot] || i < len(targets)-1:
			keep = plan.KeepTrailers
		case !t.isNoiseSlot(slot) || classify.AnswersReview(c.Subject()):
			keep = plan.KeepAside // Other noise is often unfinished work, whose body is about the target.
		case message.Consequential(c.Subject(), t.commit(to).Text()):
			keep = plan.KeepAll
		}
		t.Credit(slot, to, plan.Fold{Commit: c, Keep: keep, Partial: partial, Reason: reasons[to]})
	}
	t.Shared[slot] = true
	t.dropEmptied(slot)
}

// dropEmptied drops the commits that the moves of a slot's parts have left with nothing to change.
func (t *tidier) dropEmptied(by int) {
	for slot := range t.Groups {
		if t.IsEmptied(slot) {
			t.Drop(slot, "undone by "+t.commit(by).KnownAs().Short())
		}
	}
}

// check turns a verdict down if the part cannot get there.
func (t *tidier) check(part *timeline.Part, v draft.Verdict) (draft.Verdict, error) {
	if ok, err := t.Reaches(part, v.To); !ok {
		return draft.Stays("folding it into "+t.commit(v.To).Label()+" would conflict", v.To), err
	}
	switch {
	case t.layer[part.Slot] < t.layer[v.To]:
		return draft.Stays("it is part of a branch that this one is stacked on"), nil
	case !t.Advisory && part.KeptWhole && len(t.Touchers(part.Path())) > 2:
		t.heldBack = true // its lines may point to no commit, so the move is advisory
		return notYet(), nil
	}
	return v, nil
}

// advice is what to run for a commit that stays.
func (t *tidier) advice(slot int, v draft.Verdict) plan.Command {
	if len(v.Candidates) == 0 {
		return plan.Rewrite("reword", t.commit(slot))
	}
	return t.squashAdvice(slot, slices.MinFunc(v.Candidates, func(a, b int) int { return gap(a, slot) - gap(b, slot) }))
}

// squashAdvice is the way to make one commit of two slots.
func (t *tidier) squashAdvice(slot, with int) plan.Command {
	if t.Stretch(slot) != t.Stretch(with) {
		return linear()
	}
	return plan.Rewrite("squash", t.commit(with), t.commit(slot))
}

// updateAdvice mends advice to squash a slot with a commit that has been folded or dropped since.
func (t *tidier) updateAdvice(slot int, advice plan.Command) plan.Command {
	if len(advice.Commits) < 2 {
		return advice
	}
	with := advice.Commits[0]
	for holder, g := range t.Groups {
		if g.Lead == with && !t.Gone[holder] {
			return advice
		}
	}
	for holder, g := range t.Groups {
		if holder != slot && !t.Gone[holder] && !t.IsMerge(holder) && slices.Contains(g.Sources(), with) {
			return t.squashAdvice(slot, holder)
		}
	}
	return plan.Rewrite("reword", t.commit(slot))
}

// beside returns the nearest slots on either side that stay.
func (t *tidier) beside(slot int) (slots []int) {
	for _, step := range []int{-1, 1} {
		next := slot + step
		for t.Gone[next] {
			next += step
		}
		if next >= 0 && next < len(t.Groups) && !t.IsMerge(next) {
			slots = append(slots, next)
		}
	}
	return slots
}
