package stack

import "slices"

// A merge commit, or a sync, takes a branch off its landed parent. The two are still one
// stack until the pull request above has followed.
//
//	main ── M ─────── merge
//	        └── A ──┘          lower, which has no commits of its own now
//	            └── B          upper, which has no Parent now

// Tie is the strongest evidence that a branch once stood on another.
// The more that a command does to such a branch, the stronger a tie it asks for.
type Tie int

// The ties, weakest first.
const (
	NoTie Tie = iota
	// TieByGraph is for a branch that starts at the tip of one that the trunk has merged.
	TieByGraph
	// TieByRecord is for one whose record names the other, as its parent or as its last base.
	TieByRecord
	// TieByPull is for one whose pull request is still into the other, as far as is known.
	TieByPull
)

// FormerParents lists the branches on which a bottom branch has stood, by at least this tie.
func (s *Snapshot) FormerParents(b *Branch, least Tie) []*Branch {
	return slices.DeleteFunc(slices.Clone(s.Branches), func(former *Branch) bool { return s.Tie(b, former) < least })
}

// FormerChildren lists the bottom branches that have stood on a branch, by at least this tie.
func (s *Snapshot) FormerChildren(former *Branch, least Tie) []*Branch {
	return slices.DeleteFunc(slices.Clone(s.Branches), func(b *Branch) bool { return s.Tie(b, former) < least })
}

// Tie says what tells that b, which now stands on its trunk, has stood on former.
func (s *Snapshot) Tie(b, former *Branch) Tie {
	isIt := func(name string) bool { return name != "" && (name == former.Name || name == former.Remote.Name) }
	switch {
	case b.Parent != nil || b == former || slices.Contains(former.Lower(), b):
		return NoTie
	case isIt(b.Record.PullBase):
		return TieByPull
	case isIt(b.Stored.PullBase), b.Stored.Base() == former.Name, b.Record.Base() == former.Name:
		return TieByRecord
	case former.IsInTrunk() && (former.HadCommits || former.Landed.Whole) && slices.Contains(s.Below(b), former.Tip):
		return TieByGraph
	}
	return NoTie
}

// IsInTrunk reports whether the branch's tip is a commit of its trunk: it is new, or was merged as it is.
func (b *Branch) IsInTrunk() bool { return b.Parent == nil && len(b.Commits) == 0 }
