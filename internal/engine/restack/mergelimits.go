package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A merge only adds to a history. Where a branch has to lose commits, it is rebuilt if that
// rewrites nothing that is pushed, and refused otherwise.

const byForce = "to rewrite it, which takes a forced push"

// merges reports whether a branch that is to merge does so. If not, see [executor.checkKeepsPushed].
func (x *executor) merges(ctx context.Context, b *stack.Branch, parent string) (bool, error) {
	replaced := x.ended[parent].written != nil
	if b.Parent != nil && b.Parent.Name == parent && x.snapshot.Graph.Has(b.Fork) {
		replaced = replaced || !x.snapshot.Has(b.Parent.Head(), b.Fork)
	}
	switch {
	case len(b.Theirs.Unwanted) > 0, b.Theirs.ToTake && b.Theirs.Rewritten:
		return false, nil // a merge would keep what was forced off, and the next push would publish that again
	case !x.snapshot.IsPushed(b):
		return !replaced && !b.NewBase && len(b.Withdrawn) == 0, nil
	case len(b.Withdrawn) > 0:
		const problem = "%s is pushed, and no merge can take out of it the commits that were forced off %s"
		return false, failure.Failed.Errorf(problem, b.Name, parent).Next(byForce, advice.Zerg("sync", "--no-merge"))
	case b.NewBase && x.leavesBaseBehind(b):
		const problem = "%s is pushed, and no merge can take the commits of its old base out of it"
		return false, failure.Failed.Errorf(problem, b.Name).
			Next(byForce, advice.Zerg("sync", "--no-merge", "--base", parent)).
			Next("to copy its commits to a new branch",
				x.checkouts.On(b.Name, advice.Zerg("backport", "--to", parent))...)
	}
	return true, x.checkNothingDropped(ctx, b)
}

// leavesBaseBehind reports whether a branch stands on commits that its new base may lack.
func (x *executor) leavesBaseBehind(b *stack.Branch) bool {
	return slices.ContainsFunc(x.snapshot.Below(b), func(id object.ID) bool {
		inUsualTrunk := !x.snapshot.Graph.Has(id) && b.ParentHead() == x.snapshot.Trunk.Tip
		return !inUsualTrunk && !x.snapshot.Has(b.ParentHead(), id)
	})
}

// checkNothingDropped fails if a merge would keep, or bring back, what the user has dropped from the stack.
func (x *executor) checkNothingDropped(ctx context.Context, b *stack.Branch) error {
	const problem = "%s is pushed, and no merge can take out of it what you have dropped"
	refusal := failure.Failed.Errorf(problem, b.Name)
	if x.t.Command == report.CommandDrop { // which carries it along, and is not on record yet
		leave := advice.Again{With: "--no-update-refs", Without: []string{"update-refs"}}
		return refusal.With(leave.Hint(ctx, "to leave it where it is"))
	}
	dropped := len(b.Theirs.Refused) > 0
	if !dropped {
		var err error
		if dropped, err = x.keepsDropped(b); err != nil || !dropped {
			return err
		}
	}
	return refusal.Next(byForce, syncByForce(b)).
		Hint("if no push may be forced, it has to stay in the history: undo the drop, and use git revert")
}

// keepsDropped looks at the old commits that a merge keeps: its remote copy's, and its parent's.
func (x *executor) keepsDropped(b *stack.Branch) (bool, error) {
	var ids []object.ID
	if x.snapshot.LacksRemote(b) {
		ids = x.snapshot.Graph.Between(b.Remote.Tip, b.Tip, b.ParentHead())
	}
	if b.Parent != nil {
		ids = append(ids, x.snapshot.Graph.Between(b.Fork, b.Parent.Head())...)
	}
	old, err := x.t.Store.Commits(ids)
	if err != nil || len(old) == 0 {
		return false, err
	}
	changes, err := x.t.Store.Changes(old)
	for _, c := range slices.Concat(changes...) {
		ids = append(ids, c.New.ID)
	}
	ids = slices.DeleteFunc(ids, b.Theirs.Answered.Keeps)
	return slices.ContainsFunc(append(b.Lower(), b), func(from *stack.Branch) bool {
		return slices.ContainsFunc(ids, x.snapshot.Past(from).Verdicts().Drops)
	}), err
}

// checkKeepsPushed fails if a branch that was to merge has been rebuilt, and that has rewritten a pushed commit.
func (x *executor) checkKeepsPushed(b *stack.Branch, w *Written) error {
	if w == nil {
		return nil
	}
	pushed, rewrites := x.snapshot.Graph.Reach(x.snapshot.PushedTips(b)...), false
	for id := range w.Replaced() {
		rewrites = rewrites || pushed[id]
	}
	for _, pair := range w.pairs() { // which tell of those that were taken in, too
		rewrites = rewrites || pushed[pair.Old]
	}
	if !rewrites {
		return nil
	}
	const problem = "%s is pushed, and no merge can take out of it what was forced off %s"
	err := failure.Failed.Errorf(problem, b.Name, b.Remote.Label())
	if first := x.leaveForcedOff(b, pushed); first != nil {
		err = err.Next("to take that out first, which rewrites nothing that is pushed",
			append(first, advice.Zerg("sync", "--merge"))...)
	}
	return err.Next(byForce, syncByForce(b))
}

// leaveForcedOff returns the commands that rid a branch of what its remote copy has lost, if there are such.
func (x *executor) leaveForcedOff(b *stack.Branch, pushed map[object.ID]bool) []advice.Command {
	if t := b.Theirs; t.Rewritten {
		if len(t.Unwanted) > 0 || pushed[t.Since] || !x.snapshot.Has(b.Tip, t.Since) {
			return nil
		}
		return x.checkouts.On(b.Name, advice.Git("rebase", "--autostash", "--onto", b.Remote.Label(), t.Since.Short()))
	}
	drop := advice.Zerg("rewrite", "drop")
	for _, c := range b.Theirs.Unwanted {
		if drop = drop.With(c.ID.Short()); pushed[c.ID] || !slices.Contains(b.Commits, c.ID) {
			return nil
		}
	}
	return x.checkouts.On(b.Name, drop)
}

// syncByForce returns the sync that rebases, with the answers that this one was given about a branch.
func syncByForce(b *stack.Branch) advice.Command {
	command := advice.Zerg("sync", "--no-merge")
	for _, c := range slices.Concat(b.Theirs.Unwanted, b.Theirs.Refused) {
		command = command.With("--drop", c.ID.Short())
	}
	return command
}
