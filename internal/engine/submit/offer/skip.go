package offer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// whySkipped says why a branch gets no pull request, and names the one that merged it if that is why.
func whySkipped(f Facts, b *stack.Branch, s span) (string, *forge.Pull) {
	if IsBeyond(b, f.Commands.Upto) {
		return "the run ends at " + f.Commands.Upto, nil
	}
	pulls, isSubject := f.PullsOf(b), b == f.Snapshot.Subject
	// A merge into one base does not stand in the way of another that the user wants.
	wanted := cmp.Or(f.Base, stack.ConfiguredBase(f.Repo.Config, b.Name)) != ""
	merged := f.mergedBy(b)
	if merged != nil && (!wanted || merged.Base == s.into || merged.Base == b.Trunk.Name && s.isBelow) {
		return f.ref(merged) + " was merged", merged
	}
	switch {
	case !f.Commands.Stack && (len(b.Commits) == 0 || !s.isBelow):
		return "", nil
	case len(b.Commits) == 0 && pulls.Open != nil:
		return "it has no commits of its own, but " + f.ref(pulls.Open) + " is still open", nil
	case len(b.Commits) == 0:
		return "it has no commits of its own", nil
	case b.Landed.Whole:
		return b.Trunk.Label() + " has all of its changes", nil
	case !f.Commands.Stack:
		return "", nil
	case b.RemoteOnly:
		return "it is only on the remote", nil
	case isSubject:
	case b.HasOthersPull():
		return fmt.Sprintf("%s is %s's", f.ref(pulls.Open), pulls.Open.Author), nil
	case b.Owner != stack.OwnerYou:
		return "it is shared, so the stack only stands on it", nil
	case f.IsElsewhere(b):
		return "it is pushed to " + b.Remote.Remote + ", so it needs a run of its own", nil
	case staysClosed(f, b):
		return f.ref(pulls.Closed) + " was closed, and only a run on this branch opens another", nil
	case isUpToNamedBase(f, b):
		return "it was named as a base", nil
	}
	if s.parent != nil && (f.FromFork || f.IsInFork(s.parent)) && !s.parent.RemoteOnly && !f.isOnServer(s.parent) {
		return "it " + WaitsFor(s.parent.Name, f.Route.Dialect.Noun), nil
	}
	return "", nil
}

// isUpToNamedBase reports whether the user has made a branch, or one above it, the base of the subject's stack.
func isUpToNamedBase(f Facts, b *stack.Branch) bool {
	lower := f.Snapshot.Subject.Lower()
	return slices.Contains(lower, b) && slices.ContainsFunc(b.AndAbove(), func(base *stack.Branch) bool {
		return base.Pinned && slices.Contains(lower, base) && (f.Base != "" || f.isOnServer(base))
	})
}

// staysClosed reports whether a person has closed the pull request of a branch that the user is not on.
// One whose base has gone was closed by the forge, and one that only shares the name says nothing.
func staysClosed(f Facts, b *stack.Branch) bool {
	pulls := f.PullsOf(b)
	if b == f.Snapshot.Subject || pulls.Open != nil || !pulls.WasClosed() {
		return false
	}
	closed, base := pulls.Closed, f.Pulls[pulls.Closed.Base]
	isIts := b.Record.PullRequest == closed.Number || closed.Commit() == b.Tip ||
		slices.Contains(b.Own(), closed.Commit())
	lostItsBase := closed.Base != b.Trunk.Name &&
		(base.Open == nil && base.Merged != nil || f.Route.BaseTip(f.Refs, closed.Base) == "")
	return isIts && !lostItsBase
}

// IsBeyond reports whether a run that ends at the named branch leaves b alone. With no name, none is.
func IsBeyond(b *stack.Branch, upto string) bool {
	isUpto := func(above *stack.Branch) bool { return above.Name == upto }
	return upto != "" && !slices.ContainsFunc(b.AndAbove(), isUpto)
}
