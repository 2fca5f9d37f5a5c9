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
	c := t.Groups[slot].Lead
	reverted, ok := message.Parse(c.Text()).Reverts()
	if !ok {
		return nil
	}
	target := t.findReverted(c, reverted)
	to, within := t.slots[target]
	switch {
	case target == nil:
		return t.cancelUnnamed(slot)
	case !within:
		t.stay(slot, nil, "a merge lies between it and "+target.Label(), plan.Rewrite("--linear"))
		return nil
	}
	paths, reason, err := t.cancel(slot, to)
	if reason != "" {
		t.stay(slot, paths, reason, plan.Rewrite("squash", target, c))
	}
	return err
}

// findReverted goes by id, and else by subject, because a rebase changes ids.
func (t *tidier) findReverted(revert *object.Commit, r message.Reverted) *object.Commit {
	earlier := t.Commits[:t.Order(revert, t.Commits[0])]
	for _, matches := range []func(*object.Commit) bool{
		func(c *object.Commit) bool { return r.ID != "" && strings.HasPrefix(string(c.ID), r.ID) },
		func(c *object.Commit) bool { return r.Subject != "" && c.Subject() == r.Subject },
	} {
		for _, c := range slices.Backward(earlier) {
			if slot, within := t.slots[c]; (!within || !t.Gone[slot]) && matches(c) {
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
		if to >= slot || !slices.Equal(t.Paths(to), paths) {
			continue
		}
		if _, _, err := t.cancel(slot, to); err != nil || t.Gone[slot] {
			return err
		}
	}
	return nil
}

// cancel drops both slots if together they change nothing, and otherwise says why not.
func (t *tidier) cancel(slot, to int) (paths []string, reason string, err error) {
	revert, target := t.Groups[slot].Lead, t.Groups[to].Lead
	if t.layer[to] < t.layer[slot] {
		return nil, target.Label() + " is part of a branch that this one is stacked on", nil
	}
	moves, blocked, err := t.wholeMove(slot, to)
	if err != nil {
		return nil, "", err
	}
	if blocked != nil {
		return blocked.paths, "cancelling it would conflict" + t.with(blocked), nil
	}
	undo, err := t.Move(moves)
	if err != nil {
		return nil, "", err
	}
	if paths := t.Paths(to); len(paths) > 0 {
		undo()
		return paths, "it is not the exact inverse of " + target.Label(), nil
	}
	t.Drop(to, "reverted by "+revert.ID.Short())
	t.Drop(slot, "reverts "+target.ID.Short())
	return nil, "", nil
}
