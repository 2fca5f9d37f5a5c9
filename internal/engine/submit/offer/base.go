package offer

import (
	"cmp"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/stack"
)

// span is the part of a stack that one pull request covers.
//
//	main ── A ───── B ────── C      topic's pull request is into lower, and is about B and C:
//	        lower   local    topic  start is local, and parent is lower
type span struct {
	// start is the lowest branch whose commits the text describes.
	start *stack.Branch
	// into is the base, as the server names it or as the user did. parent is set if that is a lower branch.
	into   string
	parent *stack.Branch
	// isBelow means that the branch stands on the base, directly or not. named is then empty,
	// and otherwise what to call the base here.
	isBelow bool
	named   string
	// withLower means that the user has asked for the lower branches' commits.
	withLower bool
}

// spanOf decides a branch's base.
func spanOf(f Facts, b *stack.Branch) span {
	natural := naturalSpan(f, b)
	record, open := b.Stored, f.openBase(b)
	switch configured := stack.ConfiguredBase(f.Repo.Config, b.Name); {
	case f.Base != "" && f.Commands.Stack:
		return natural // the snapshot has put the stack on it
	case f.Base != "":
		return spanInto(f, b, f.Base, true)
	case f.PullsOf(b).BelongsIn != "":
		return natural
	case open != "" && !f.Commands.Stack && record.OnTrunk && f.branchNamed(b, open) == record.Parent:
		return spanInto(f, b, open, true) // as it was named on an earlier run
	case open != "" && open != natural.into && !follows(f, b, open, natural):
		return spanInto(f, b, open, false)
	case open != "", f.Commands.Stack && b.Parent != nil:
		return natural
	case configured != f.Repo.Config.Setting("base") && (b.Parent == nil || os.Getenv("ZERG_BASE") != ""):
		return spanInto(f, b, configured, false)
	case configured == "" && natural.parent == nil && f.DefaultBranch != "" &&
		(b.Trunk == f.Snapshot.Trunk || b.Trunk.Name == f.Usual && b.Parent != nil):
		return spanInto(f, b, f.DefaultBranch, false) // which this clone may lack
	}
	return natural
}

// naturalSpan goes into the nearest lower branch that can be a base, or else into the trunk.
func naturalSpan(f Facts, b *stack.Branch) span {
	s := span{start: lowestCarried(f, b, nil, false), into: b.Trunk.Name, isBelow: true}
	for lower := s.start.Parent; lower != nil; lower = lower.Parent {
		if !f.isGone(lower) && !isCarried(f, lower) {
			s.parent, s.into = lower, f.PullsOf(lower).Head
			break
		}
	}
	return s
}

// spanInto goes into a given base. With withLower, it describes all that stands above that.
func spanInto(f Facts, b *stack.Branch, base string, withLower bool) span {
	name := f.branchNamed(b, base)
	s := span{start: b, into: cmp.Or(name, base), isBelow: name == b.Trunk.Name && name != b.Name}
	if i := slices.IndexFunc(b.Lower(), func(lower *stack.Branch) bool { return lower.Name == name }); i >= 0 {
		s.parent, s.isBelow = b.Lower()[i], true
	}
	if other := f.Snapshot.Branch(name); other != nil {
		s.into = f.PullsOf(other).Head
	}
	if !s.isBelow {
		s.named = base
		return s
	}
	s.start = lowestCarried(f, b, s.parent, withLower)
	s.withLower = withLower && s.start != b
	return s
}

// lowestCarried walks down from b for as long as the lower branches are part of its pull request.
func lowestCarried(f Facts, b, base *stack.Branch, all bool) *stack.Branch {
	isCopy := len(b.Commits) == 0 && f.PullsOf(b).Open == nil && !f.Commands.Stack // it would offer nothing else
	return b.LowestCarried(func(lower *stack.Branch) bool {
		return lower != base && (all || isCarried(f, lower) || isCopy && lower.Tip == b.Tip)
	})
}

// isCarried reports whether a lower branch's commits can reach the server only in the pull request above it.
// A run for a stack gives it one of its own.
func isCarried(f Facts, lower *stack.Branch) bool {
	pulls := f.PullsOf(lower)
	switch {
	case f.Commands.Stack || f.pullNumber(lower) > 0:
		return false
	case len(lower.Commits) == 0, pulls.WasClosed() && lower.Owner == stack.OwnerYou:
		return true
	}
	return !f.isOnServer(lower)
}

// follows reports whether an open pull request is to leave its base for the branch's natural one.
// If someone has changed the base on the server, that is the later word.
func follows(f Facts, b *stack.Branch, open string, natural span) bool {
	unchanged := open == f.lastBase(b)
	isItsBase := func(other *stack.Branch) bool { return f.PullsOf(other).Head == open }
	if f.Commands.Stack {
		inStack := slices.ContainsFunc(b.Stack(), isItsBase)
		base := f.Pulls[open]
		return unchanged || inStack || b.Parent != nil && b.Parent.Movable() || base.Open == nil && base.Merged != nil
	}
	if natural.parent != nil {
		// One into a base further down may be so on purpose. It moves up with its stack, or onto a named base.
		furtherDown := open == b.Trunk.Name || slices.ContainsFunc(b.Lower(), isItsBase)
		return unchanged && (!furtherDown || natural.start.Stored.OnTrunk) && f.isOnServer(natural.parent)
	}
	// Plain git may have put it on the trunk by accident: see offbase.go. A sync leaves a record.
	bottom := natural.start.Stored
	return unchanged && natural.start.Parent == nil && bottom.Parent == b.Trunk.Name && bottom.Fork == ""
}

// isReordered reports whether a run for one branch finds that two of its stack have changed places.
// Pushing only a part of it would end a pull request, or fill it with another's commits.
func isReordered(f Facts) bool {
	b := f.Snapshot.Subject
	if f.Commands.Stack || f.Base != "" || f.openBase(b) == "" {
		return false
	}
	return slices.ContainsFunc(append(b.Lower(), b), func(lower *stack.Branch) bool {
		base := f.openBase(lower)
		return !lower.RemoteOnly && slices.ContainsFunc(lower.AndAbove()[1:], func(above *stack.Branch) bool {
			return len(above.Commits) > 0 && f.PullsOf(above).Head == base
		})
	})
}
