package tidy

import (
	"cmp"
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
	c := t.Lead(slot)
	if len(parts) == 0 {
		v := draft.Stays("it is empty, so nothing says where it belongs", t.beside(slot)...)
		return []plan.Left{{Commit: c, Reason: v.Reason, Next: t.advise.forVerdict(slot, v)}}, nil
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
				Commit: c, Paths: []string{part.Path()}, Reason: v.Reason, Next: t.advise.forVerdict(slot, v),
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
		left = []plan.Left{t.advise.leftOver(slot, p.moves[0].To, against)}
	}
	return left, err
}

// proposal is where the evidence sends the parts of a slot, all in one direction.
type proposal struct {
	slot  int
	moves []timeline.Move
	// guessed is set if a part of some code has only its file or its fellows to go by.
	guessed bool
	reasons map[int]string // by target
	takes   func(slot int) bool
}

func (p *proposal) add(part *timeline.Part, to int, reason string, byLines bool) {
	p.moves = append(p.moves, timeline.Move{Part: part, To: to})
	if kind := classify.KindOf(part.Path()); !byLines && (kind == classify.Code || kind == classify.Test) {
		p.guessed = true
	}
	if p.reasons == nil {
		p.reasons = map[int]string{}
	}
	if p.reasons[to] == "" {
		p.reasons[to] = reason
	}
}

// fold makes the finest fold that nothing speaks against:
//
//	A B C fix      the parts go to A and B, as proposed
//	               or else all of it goes to B, the nearer of those
//	               or else to C, if it has to do with C. That tree is the author's own
//
// If none is left, it returns what speaks against the first.
func (t *tidier) fold(p proposal) (*objection, error) {
	var against *objection
	cutsByGuess := len(p.reasons) > 1 && p.guessed
	if !cutsByGuess {
		var err error
		if against, err = t.foldAs(p.slot, p.moves, p.reasons); against == nil {
			return nil, err
		}
	}
	folded, against, err := t.foldWhole(p, against)
	if folded || against != nil || err != nil {
		return against, err
	}
	return t.foldAs(p.slot, p.moves, p.reasons) // it cannot move as a whole, so the cut is all that there is
}

func (t *tidier) foldAs(slot int, moves []timeline.Move, reasons map[int]string) (*objection, error) {
	against, err := t.tryUndisguised(moves)
	if against == nil && err == nil {
		t.Moves++
		t.creditShares(slot, reasons)
	}
	return against, err
}

// foldWhole tries the nearest target of a proposal, and then the commits between. It returns the first
// objection, which may be the one that it is given.
func (t *tidier) foldWhole(p proposal, first *objection) (folded bool, _ *objection, err error) {
	nearest := slices.MinFunc(p.moves, func(a, b timeline.Move) int { return gap(a.To, p.slot) - gap(b.To, p.slot) }).To
	related, anyLater, latest := t.Paths(p.slot), false, first
	isRelated := func(path string) bool { return slices.Contains(related, path) }
	for to := nearest; to != p.slot; to += cmp.Compare(p.slot, nearest) {
		if latest != nil {
			related, anyLater = append(related, latest.needs), anyLater || latest.anyLater
		}
		reason := p.reasons[to]
		if to != nearest {
			reason = "builds on this commit, and cannot go further"
			if !p.takes(to) || t.layer[to] != t.layer[p.slot] ||
				!anyLater && !slices.ContainsFunc(t.Paths(to), isRelated) {
				continue
			}
		}
		moves, err := t.MovesOfAll(p.slot, to)
		if err != nil {
			return false, nil, err
		}
		if moves == nil {
			continue
		}
		if latest, err = t.foldAs(p.slot, moves, map[int]string{to: reason}); latest == nil {
			return err == nil, nil, err
		}
		if first = cmp.Or(first, latest); latest.disguises {
			first = latest // since the command for an earlier objection might be that very squash
		}
	}
	return false, first, nil
}

func gap(a, b int) int { return max(a-b, b-a) }

// creditShares records where a slot's parts went, and drops any target that they cancel. Its words
// go to one commit only: the last that gets a part, since by then they are all true.
func (t *tidier) creditShares(slot int, reasons map[int]string) {
	c := t.Lead(slot)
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
		case message.Consequential(c.Subject(), t.Lead(to).Text()):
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
			t.Drop(slot, "undone by "+t.Lead(by).KnownAs().Short())
		}
	}
}

// check turns a verdict down if the part cannot get there.
func (t *tidier) check(part *timeline.Part, v draft.Verdict) (draft.Verdict, error) {
	if ok, err := t.Reaches(part, v.To); !ok {
		return draft.Stays("folding it into "+t.Lead(v.To).Label()+" would conflict", v.To), err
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
