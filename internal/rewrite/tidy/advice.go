package tidy

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// adviser chooses the command for a commit that stays. It goes by the draft alone, and leaves that as it is.
type adviser struct{ *draft.Draft }

// forVerdict is what to run for a commit that stays.
func (a adviser) forVerdict(slot int, v draft.Verdict) plan.Command {
	if len(v.Candidates) == 0 {
		return plan.Rewrite("reword", a.Lead(slot))
	}
	return a.squash(slot, slices.MinFunc(v.Candidates, func(a, b int) int { return gap(a, slot) - gap(b, slot) }))
}

// leftOver says why a slot stays that was meant for another.
func (a adviser) leftOver(slot, meant int, against *objection) plan.Left {
	left := plan.Left{Commit: a.Lead(slot), Reason: against.reason}
	switch {
	case against.disguises:
		left.Next = regroup()
	case a.Stretch(slot) != a.Stretch(meant):
		left.Next = linear()
	case against.onlyAuthor && meant < slot:
		left.Next = a.join(slot, meant)
	case meant < slot:
		left.Next = a.squashRun(meant, slot)
	default:
		left.Next = a.squashRun(slot, meant)
	}
	return left
}

// forceMarked is the command that gets a marked commit past an obstacle.
func (a adviser) forceMarked(slot, to int, blocked *obstacle) plan.Command {
	switch {
	case blocked.merge:
		return linear()
	case a.Stretch(slot) != a.Stretch(to):
		return plan.Rewrite("squash --marked --linear")
	}
	return plan.Rewrite("squash --marked")
}

// squash is the way to make one commit of two slots.
func (a adviser) squash(slot, with int) plan.Command {
	if a.Stretch(slot) != a.Stretch(with) {
		return linear()
	}
	return plan.Rewrite("squash", a.Lead(with), a.Lead(slot))
}

// join is the way to make one commit of a slot and an earlier one, without a conflict or a broken commit.
func (a adviser) join(slot, earlier int) plan.Command {
	if a.Stretch(slot) != a.Stretch(earlier) {
		return linear()
	}
	if a.Previous(slot) != earlier && !a.Gone[earlier] && a.couldJoin(slot, earlier) {
		return a.squash(slot, earlier)
	}
	return a.squashRun(earlier, slot)
}

// couldJoin reports whether all of a slot can pass the commits between it and another, and leave them sound.
// What cannot be read gets the safer advice.
func (a adviser) couldJoin(slot, to int) bool {
	moves, _ := a.MovesOfAll(slot, to)
	if moves == nil {
		return false
	}
	undo, flaw, err := a.Try(moves, false)
	if err == nil {
		undo()
	}
	return err == nil && flaw == nil
}

// squashRun is the command that makes one commit of two slots and all between them, which can neither
// conflict nor break anything. If there are commits between, regrouping them is the user's choice.
func (a adviser) squashRun(first, last int) plan.Command {
	if a.Previous(last) == first {
		return plan.Rewrite("squash", a.Lead(first), a.Lead(last))
	}
	return regroup()
}

// update mends advice to squash a slot with a commit that has been folded or dropped since.
func (a adviser) update(slot int, advice plan.Command) plan.Command {
	if len(advice.Commits) < 2 {
		return advice
	}
	with := advice.Commits[0]
	for holder, g := range a.Groups {
		if g.Lead == with && !a.Gone[holder] {
			return advice
		}
	}
	for holder, g := range a.Groups {
		if holder != slot && !a.Gone[holder] && !a.IsMerge(holder) && slices.Contains(g.Sources(), with) {
			return a.squash(slot, holder)
		}
	}
	return plan.Rewrite("reword", a.Lead(slot))
}

// linear is the advice for work that a merge holds up.
func linear() plan.Command { return plan.Rewrite("--linear") }

// regroup lists the commits and hunks, from which the user makes a plan for shape.
func regroup() plan.Command {
	changes := plan.Rewrite("changes")
	changes.OnlyReads = true
	return changes
}
