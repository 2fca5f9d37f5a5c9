package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// mergeLimits knows what a merge cannot do, since it only adds to a history. Where a branch has
// to lose commits, it is rebuilt if that rewrites nothing that is pushed, and refused otherwise.
type mergeLimits struct {
	snapshot *stack.Snapshot
	store    *odb.Store
	where    advice.Whereabouts
	// inDrop is set if the branch is carried along by a drop, which is not on record yet.
	inDrop bool
}

const byForce = "to rewrite it, which takes a forced push"

// merges reports whether a branch that is to merge does so. If not, see [mergeLimits.checkKeepsPushed].
func (l mergeLimits) merges(ctx context.Context, s slot) (bool, error) {
	b, parent := s.branch, s.parent
	replaced := s.below.written != nil || l.hasOldCommits(b)
	switch {
	case len(b.Theirs.Unwanted) > 0, b.Theirs.ToTake && b.Theirs.Rewritten:
		return false, nil // a merge would keep what was forced off, and the next push would publish that again
	case !l.snapshot.IsPushed(b):
		dropped, err := l.snapshot.MergeKeepsDropped(l.store, b)
		return !replaced && !dropped && !b.NewBase && len(b.Withdrawn) == 0, err
	case len(b.Withdrawn) > 0:
		const problem = "%s is pushed, and no merge can take out of it the commits that were forced off %s"
		return false, failure.Failed.Errorf(problem, b.Name, parent).Next(byForce, advice.Zerg("sync", "--no-merge"))
	case b.NewBase && l.leavesBaseBehind(b):
		return false, refuseOldBase(b, advice.Zerg("sync", "--no-merge", "--base", parent)).
			Next("to copy its commits to a new branch",
				l.where.On(b.Name, advice.Zerg("backport", "--to", parent))...)
	}
	if err := l.checkNothingDropped(ctx, b); err != nil {
		return false, err
	}
	keeps, err := l.snapshot.TakenOutSearch(l.store).RemoteKeepsOldBase(ctx, b)
	if keeps && err == nil {
		return false, refuseOldBase(b, advice.Zerg("sync", "--no-merge")).
			Hint("if no push may be forced, it needs a new name, and a new pull request")
	}
	return true, err
}

// hasOldCommits reports whether a branch stands on commits that its parent has replaced, or may have: of one
// that is gone, nothing tells what it had last. It makes no difference that the parent has landed since.
func (l mergeLimits) hasOldCommits(b *stack.Branch) bool {
	if b.CopiesParent || len(b.Landed.Rest) > 0 {
		return true
	}
	return l.snapshot.Graph.Has(b.Fork) && (b.Parent == nil || !l.snapshot.Has(b.Parent.Head(), b.Fork))
}

func refuseOldBase(b *stack.Branch, rebase advice.Command) *failure.Error {
	const problem = "%s is pushed, and no merge can take the commits of its old base out of it"
	return failure.Failed.Errorf(problem, b.Name).Next(byForce, rebase)
}

// leavesBaseBehind reports whether a branch stands on commits that its new base may lack.
func (l mergeLimits) leavesBaseBehind(b *stack.Branch) bool {
	return slices.ContainsFunc(l.snapshot.Below(b), func(id object.ID) bool {
		inUsualTrunk := !l.snapshot.Graph.Has(id) && b.ParentHead() == l.snapshot.Trunk.Tip
		return !inUsualTrunk && !l.snapshot.Has(b.ParentHead(), id)
	})
}

// checkNothingDropped fails if a merge would keep, or bring back, what the user has dropped from the stack.
func (l mergeLimits) checkNothingDropped(ctx context.Context, b *stack.Branch) error {
	const problem = "%s is pushed, and no merge can take out of it what you have dropped"
	refusal := failure.Failed.Errorf(problem, b.Name)
	if l.inDrop {
		leave := advice.Again{With: "--no-update-refs", Without: []string{"update-refs"}}
		return refusal.With(leave.Hint(ctx, "to leave it where it is"))
	}
	dropped := len(b.Theirs.Refused) > 0
	if !dropped {
		var err error
		if dropped, err = l.snapshot.MergeKeepsDropped(l.store, b); err != nil || !dropped {
			return err
		}
	}
	return refusal.Next(byForce, syncByForce(b)).
		Hint("if no push may be forced, it has to stay in the history: undo the drop, and use git revert")
}

// checkKeepsPushed fails if a branch that was to merge has been rebuilt, and that has rewritten a pushed commit.
func (l mergeLimits) checkKeepsPushed(b *stack.Branch, w *ranges.Written) error {
	if w == nil {
		return nil
	}
	pushed, rewrites := l.snapshot.Graph.Reach(l.snapshot.PushedTips(b)...), false
	for id := range w.Replaced() {
		rewrites = rewrites || pushed[id]
	}
	for _, pair := range w.Pairs() { // which tell of those that were taken in, too
		rewrites = rewrites || pushed[pair.Old]
	}
	if !rewrites {
		return nil
	}
	const problem = "%s is pushed, and no merge can take out of it what was forced off %s"
	err := failure.Failed.Errorf(problem, b.Name, b.Remote.Label())
	if first := l.leaveForcedOff(b, pushed); first != nil {
		err = err.Next("to take that out first, which rewrites nothing that is pushed",
			append(first, advice.Zerg("sync", "--merge"))...)
	}
	return err.Next(byForce, syncByForce(b))
}

// leaveForcedOff returns the commands that rid a branch of what its remote copy has lost, if there are such.
func (l mergeLimits) leaveForcedOff(b *stack.Branch, pushed map[object.ID]bool) []advice.Command {
	if t := b.Theirs; t.Rewritten {
		if len(t.Unwanted) > 0 || pushed[t.Since] || !l.snapshot.Has(b.Tip, t.Since) {
			return nil
		}
		return l.where.On(b.Name, advice.Git("rebase", "--autostash", "--onto", b.Remote.Label(), t.Since.Short()))
	}
	drop := advice.Zerg("rewrite", "drop")
	for _, c := range b.Theirs.Unwanted {
		if drop = drop.With(c.ID.Short()); pushed[c.ID] || !slices.Contains(b.Commits, c.ID) {
			return nil
		}
	}
	return l.where.On(b.Name, drop)
}

// syncByForce returns the sync that rebases, with the answers that this one was given about a branch.
func syncByForce(b *stack.Branch) advice.Command {
	command := advice.Zerg("sync", "--no-merge")
	for _, c := range slices.Concat(b.Theirs.Unwanted, b.Theirs.Refused) {
		command = command.With("--drop", c.ID.Short())
	}
	return command
}
