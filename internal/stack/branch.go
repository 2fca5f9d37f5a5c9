package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// Branch is a branch and its place in a stack.
type Branch struct {
	Name string
	Tip  object.ID
	// Stored is the record as the config has it, and Record what the server and the reflogs make of that.
	Record, Stored Record
	// Parent is nil for a branch that stands on its trunk.
	Parent   *Branch
	Children []*Branch
	Trunk    Trunk
	// Fork is the newest commit of Parent that the branch has. Without a Parent it is empty,
	// unless the branch still has the commits of one that is gone.
	Fork object.ID
	// DeletedParent is where the parent was, if it was rewritten after its last push and then deleted here.
	DeletedParent object.ID
	// CopiesParent is set if git has rebased it alone, so that it has copies of its parent's commits. Fork is then one.
	CopiesParent bool
	// Commits are those above the fork, parents before children. Some may have landed: see [Branch.Own].
	Commits []object.ID
	// Withdrawn are commits below those that its base has had, and that were forced off it.
	Withdrawn []object.ID

	Owner  Owner
	Remote RemoteCopy
	// Published is the remote-tracking branch by which others know it, or empty. As a rule that is
	// its remote copy, but a shared branch may be followed on one remote and pushed to another.
	Published string
	// Pulls are what the server has said of it, if it was asked.
	Pulls Pulls
	// MergedThrough is the newest of its commits that its last merged pull request has taken, or empty.
	MergedThrough object.ID
	// RemoteOnly marks a branch that has no local ref, and so never moves.
	RemoteOnly bool
	// Pinned marks a branch that the user has named as a base. Stacks follow it, as they do a trunk.
	Pinned bool
	// NewBase is set if [Query.Onto] has given the branch another parent than the one that it stands on.
	NewBase bool
	// HadCommits is set if the branch is known to have had commits of its own, which tells a merged
	// branch from a new one. FormerTips are the commits at which it has stood with such work.
	HadCommits bool
	FormerTips []object.ID

	// Theirs and Landed are filled in by [Snapshot.Compare].
	Theirs RemoteWork
	Landed Progress

	// hadTrunk is set if it stands on an old state of its trunk. maybeBases are commits that may be
	// its own or a base's old ones, and baseAnswers what the user has just said of such.
	hadTrunk    bool
	maybeBases  []object.ID
	baseAnswers past.Verdicts
	gone        goneParent
	// copiedFrom are the parent's commits, as they were, of which Commits still has
	// versions: see [forkSearch.leaveCopies].
	copiedFrom []*object.Commit

	isSubject bool
	names     []string      // see [Facts.namesOf]
	answers   past.Verdicts // see [Query.Answers]
	followed  []string      // the refs of its bases, before [Query.Onto] gave it another
	head      object.ID     // of a branch that is followed
	below     []object.ID   // the tips whose history is not its own
	trunkTips []object.ID   // those of them that are a trunk's
	leftTrunk object.ID     // the tip of its trunk, before [Query.Onto] gave it another
	doubtful  bool          // see [Unclear]
}

// Movable reports whether an operation may rewrite the branch. Being on a branch names it,
// so that one may mend a colleague's pull request, unless it is a trunk.
func (b *Branch) Movable() bool {
	return !b.RemoteOnly && b.goesWithStack()
}

// Head is the commit on which the branches above belong. For a branch that is only followed, that
// is its remote copy's tip, unless the local branch has commits that were never published.
func (b *Branch) Head() object.ID { return cmp.Or(b.head, b.Tip) }

// PublishedLabel names Published as git does: origin/topic.
func (b *Branch) PublishedLabel() string { return strings.TrimPrefix(b.Published, git.RemotePrefix) }

// ParentName names the branch's parent or else its trunk.
func (b *Branch) ParentName() string {
	if b.Parent != nil {
		return b.Parent.Name
	}
	return b.Trunk.Name
}

// ParentHead is the commit on which the branch belongs.
func (b *Branch) ParentHead() object.ID {
	if b.Parent != nil {
		return b.Parent.Head()
	}
	return b.Trunk.Tip
}

// Own lists the branch's commits, less a start of them that has landed. A branch that has
// landed whole keeps them all, since there is nothing else to show of it.
func (b *Branch) Own() []object.ID {
	if len(b.Landed.Rest) == 0 {
		return b.Commits
	}
	return b.Landed.Rest
}

// Base returns what the branch is compared with, so that its range is [Branch.Own].
func (b *Branch) Base() git.Base {
	base := git.Base{Name: b.ParentName(), Branch: b.ParentName(), Tips: slices.Clone(b.below)}
	if b.Parent == nil && b.Trunk.Ref == "" {
		base.Branch = ""
	}
	if len(b.Landed.Rest) > 0 && b.Landed.Through != "" {
		base.Tips = append(base.Tips, b.Landed.Through)
	}
	return base
}

// BaseInto is [Branch.Base] for a pull request into a named base, which has
// the commits from start up. That is the branch itself, or one below it.
func (b *Branch) BaseInto(into string, start *Branch) git.Base {
	base := start.Base()
	if b.Landed.Through != "" && !b.Landed.Whole {
		base.Tips = append(base.Tips, b.Landed.Through)
	}
	for carried := b; carried != start.Parent; carried = carried.Parent {
		base.Tips = append(base.Tips, carried.MergedInto(into)...)
	}
	return base
}

// LowestCarried walks down from the branch for as long as its pull request carries the lower branches' commits.
// It carries none that has landed.
func (b *Branch) LowestCarried(carries func(lower *Branch) bool) *Branch {
	for b.Parent != nil && !b.Parent.HasLanded() && carries(b.Parent) {
		b = b.Parent
	}
	return b
}

// Bottom returns the lowest branch of the stack that can move along with this one.
func (b *Branch) Bottom() *Branch {
	bottom := b
	for below := b.Parent; below != nil && below.goesWithStack(); below = below.Parent {
		if below.Movable() {
			bottom = below
		}
	}
	return bottom
}

// goesWithStack is false for a branch that stacks merely stand on. Two on one of those are two stacks.
func (b *Branch) goesWithStack() bool {
	return b.Owner != OwnerTrunk && (b.isSubject || b.Owner == OwnerYou && !b.Pinned)
}

// Lower lists the branches below this one, bottom first.
func (b *Branch) Lower() (lower []*Branch) {
	for below := b.Parent; below != nil; below = below.Parent {
		lower = append(lower, below)
	}
	slices.Reverse(lower)
	return lower
}

// Stack lists the branch's whole stack, parents first: what it follows, its bottom, and all above that.
func (b *Branch) Stack() []*Branch {
	for b.Parent != nil && b.Parent.goesWithStack() {
		b = b.Parent
	}
	return append(b.Lower(), b.AndAbove()...)
}

// AndAbove lists the branch and all that stand on it, parents first.
func (b *Branch) AndAbove() []*Branch {
	all := []*Branch{b}
	for _, child := range b.Children {
		all = append(all, child.AndAbove()...)
	}
	return all
}

// MovableAbove lists the branch and those that move along with it, parents first.
// What is only followed stays, with all that stands on it.
func (b *Branch) MovableAbove() (all []*Branch) {
	if !b.Movable() {
		return nil
	}
	all = append(all, b)
	for _, child := range b.Children {
		all = append(all, child.MovableAbove()...)
	}
	return all
}
