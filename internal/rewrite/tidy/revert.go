package tidy

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// cancelRevert drops a revert together with the commit that it exactly undoes.
func (t *tidier) cancelRevert(slot int) error {
	c := t.Lead(slot)
	reverted, ok := message.Parse(c.Text()).Reverts()
	if !ok {
		return nil
	}
	target := t.findReverted(c, reverted)
	to, onLine := t.Slot(target)
	switch {
	case target == nil:
		return t.cancelUnnamed(slot)
	case !onLine:
		t.stay(slot, nil, "a merge lies between it and "+target.Label(), linear())
		return nil
	case target.IsMerge():
		t.stay(slot, nil, "it reverts the merge "+target.Label(), plan.Rewrite("reword", c))
		return nil
	}
	left, err := t.cancel(slot, to)
	if left != nil {
		t.left[slot] = []plan.Left{*left}
	}
	return err
}

// findReverted goes by id, and else by subject, because a rebase changes ids.
func (t *tidier) findReverted(revert *object.Commit, r message.Reverted) *object.Commit {
	earlier := t.Commits[:t.Order(revert, t.Commits[0])]
	for _, matches := range []func(*object.Commit) bool{
		func(c *object.Commit) bool { return r.ID != "" && strings.HasPrefix(string(c.KnownAs()), r.ID) },
		func(c *object.Commit) bool { return r.Subject != "" && c.Subject() == r.Subject },
	} {
		for _, c := range slices.Backward(earlier) {
			if slot, onLine := t.Slot(c); (!onLine || !t.Gone[slot]) && matches(c) {
				return c
			}
		}
	}
	return nil
}

// cancelUnnamed goes by the change alone, because a reword leaves neither id nor subject.
func (t *tidier) cancelUnnamed(slot int) error {
	paths := t.Paths(slot)
	if len(paths) == 0 {
		return nil
	}
	for _, to := range slices.Backward(t.Touchers(paths[0])) {
		if to >= slot || t.IsMerge(to) || !slices.Equal(t.Paths(to), paths) {
			continue
		}
		if _, err := t.cancel(slot, to); err != nil || t.Gone[slot] {
			return err
		}
	}
	return nil
}

// cancel drops both slots if together they change nothing, and otherwise says why not.
func (t *tidier) cancel(slot, to int) (*plan.Left, error) {
	revert, target := t.Lead(slot), t.Lead(to)
	left := &plan.Left{Commit: revert, Next: t.advise.squash(slot, to)}
	if t.layer[to] < t.layer[slot] {
		left.Reason = target.Label() + " is part of a branch that this one is stacked on"
		return left, nil
	}
	moves, blocked, err := t.wholeMove(slot, to)
	if err != nil {
		return nil, err
	}
	if blocked != nil {
		left.Paths, left.Reason = blocked.paths, "cancelling it would conflict"+blocked.with
		return left, nil
	}
	undo, against, err := t.try(moves, notBroken)
	if err != nil {
		return nil, err
	}
	if against != nil {
		stays := t.advise.leftOver(slot, to, against)
		return &stays, nil
	}
	if left.Paths = t.Paths(to); len(left.Paths) > 0 {
		undo()
		left.Reason = "it is not the exact inverse of " + target.Label()
		return left, nil
	}
	t.Drop(to, "reverted by "+revert.KnownAs().Short())
	t.Drop(slot, "reverts "+target.KnownAs().Short())
	t.dropEmptied(slot)
	return nil, nil
}
