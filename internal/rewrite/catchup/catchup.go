// Package catchup works out what each branch of a stack becomes on its parent's
// new tip. It is a merge in memory, and then package linear:
//
//	take in what others pushed → leave out what has landed → merge the parent → make it a straight line
//
// So a conflict is met once for the whole branch, and not at all if its final state merges cleanly.
package catchup

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Planner moves the branches of one snapshot, as far as that has been compared: see [stack.Snapshot.Compare].
type Planner struct {
	linear.Maker
	Snapshot *stack.Snapshot
}

// Move is what a branch becomes.
type Move struct {
	// Line is nil if the branch has landed whole.
	Line *linear.Line
	// Spent is set if a resolution has left it with no change. It has then landed too, and still
	// moves, since its old commits would conflict again.
	Spent bool
	// Before are its own commits, and Landed those of them, or of Taken, that the trunk has.
	Before []*object.Commit
	Landed []Landing
	// DroppedByParent are old commits of its parent that it stood on, and that the parent has in no form.
	DroppedByParent []*object.Commit
	// Taken are other people's commits from the remote copy From, whose tip is TookIn.
	// Amended holds those of them that are the user's own, with a change of theirs.
	Taken   []*object.Commit
	Amended map[object.ID]bool
	From    string
	TookIn  object.ID
	// TreeWithTheirs is its tree once those are taken in, before it moves.
	TreeWithTheirs object.ID
	// Replaced are its commits that the remote copy has in another form, or no more.
	Replaced []*object.Commit
	// Unwanted are its commits that someone forced off the remote copy, and that the user has let go.
	Unwanted []*object.Commit
	// Published are the commits that the remote copy has, whoever made them, if it has any that the branch never had.
	Published []*object.Commit
}

// Landing is a commit, and the step of the trunk that brought its change.
type Landing struct {
	Commit *object.Commit
	By     object.ID
}

// state is a branch on its way: its commits, its tree, and the commits that it stands on.
type state struct {
	commits []*object.Commit
	tree    object.ID
	below   []object.ID
}

// Place is where a branch is to go.
type Place struct {
	Tip object.ID
	// Name is what the user knows it by.
	Name string
	// NearestStored is Tip or, if that is only in memory so far, the newest commit below it that is not.
	NearestStored object.ID
}

// Ahead is the error for a branch that has commits of a trunk which its new place lacks.
// They are not its own, so the move would take their changes out of it.
type Ahead struct {
	Trunk stack.Trunk
	// StandsOn is false if it has only merged them.
	StandsOn bool
	// Copy is set if they are rather those of its parent's remote copy, which this names.
	Copy string
}

func (a *Ahead) Error() string { return "it has commits of " + cmp.Or(a.Copy, a.Trunk.Name) }

// Move puts a branch in a place.
func (p Planner) Move(ctx context.Context, b *stack.Branch, place Place) (*Move, error) {
	read, err := p.Store.Commits(append(slices.Clone(b.Commits), b.Tip, place.Tip))
	if err != nil {
		return nil, err
	}
	m, tip, onto := &Move{Before: read[:len(b.Commits)]}, read[len(read)-2], read[len(read)-1]
	m.From, m.Published = b.Remote.Label(), b.Theirs.All
	s := state{commits: m.Before, tree: tip.Tree, below: []object.ID{b.Tip}}
	// Other people's work is measured against the base of the whole branch, landed or not.
	isLeft := func(id object.ID) bool { return !b.Theirs.ToTake && p.Snapshot.LandedWhole(id) }
	if own := slices.DeleteFunc(slices.Clone(b.Commits), isLeft); len(own) > 0 {
		s.below = p.Snapshot.Graph.Below(own)
	}
	if err := p.takeIn(ctx, b, m, &s); err != nil {
		return nil, err
	}
	m.TreeWithTheirs = s.tree
	base, err := p.leaveOutLanded(ctx, b, m, &s)
	if err != nil {
		return nil, err
	}
	if b.Landed.Whole {
		return m, nil
	}
	if err := p.checkNotAhead(ctx, b, s.below, place.NearestStored); err != nil {
		return nil, err
	}
	ours := merge.Party{Name: b.Name, Commits: object.IDs(s.commits)}
	theirs := merge.Party{Name: place.Name, Commits: p.newBelow(ctx, b)}
	sides := merge.Sides{Base: base, Ours: s.tree, Theirs: onto.Tree}
	final, err := p.Merger.SettleBetween(ctx, sides, b.Name, ours, theirs)
	if err != nil {
		return nil, err
	}
	// On a base that the user has only just named, to add nothing is no sign of having landed.
	addsNothing := final == onto.Tree && !hasNewBase(b) && (base != s.tree || len(m.Landed) > 0)
	if addsNothing && p.Merger.Answered == 0 && !slices.ContainsFunc(s.commits, p.isEmpty) {
		for _, c := range s.commits {
			m.Landed = append(m.Landed, Landing{Commit: c})
		}
		return m, nil
	}
	if m.DroppedByParent, err = p.droppedByParent(b); err != nil {
		return nil, err
	}
	kept, brought := p.Snapshot.KeptMerges(b)
	isBrought := func(c *object.Commit) bool { return brought[c.ID] }
	m.Before = slices.DeleteFunc(slices.Clone(m.Before), isBrought)
	m.Taken = slices.DeleteFunc(slices.Clone(m.Taken), isBrought)
	m.Landed = slices.DeleteFunc(m.Landed, func(l Landing) bool { return isBrought(l.Commit) })
	m.Line, err = p.straightenAround(ctx, kept, slices.DeleteFunc(slices.Clone(s.commits), isBrought), onto, final)
	m.Spent = err == nil && addsNothing && len(m.Line.Commits) == 0
	return m, err
}

func hasNewBase(b *stack.Branch) bool {
	return slices.ContainsFunc(append(b.Lower(), b), func(b *stack.Branch) bool { return b.NewBase })
}

func (p Planner) checkNotAhead(ctx context.Context, b *stack.Branch, below []object.ID, stored object.ID) error {
	// A stack that is given a new base is meant to leave the old one's commits behind.
	if stored == p.Snapshot.Trunk.Tip || hasNewBase(b) {
		return nil
	}
	// A shared parent with commits of yours on it stays behind its remote copy.
	if parent, graph := b.Parent, p.Snapshot.Graph; parent != nil && !parent.Movable() && stored == parent.Head() &&
		graph.Reach(parent.Remote.Tip)[b.Fork] && !graph.Reach(append(slices.Clone(parent.FormerTips), stored)...)[b.Fork] {
		return &Ahead{Trunk: b.Trunk, Copy: parent.Remote.Label()}
	}
	ofTrunk := p.Snapshot.Graph.Reach(b.Trunk.Tip)
	if b.DeletedParent != "" { // which may have caught up after its last push
		below = slices.Concat(below, p.Snapshot.Graph.Below(p.Snapshot.Graph.Between(b.DeletedParent, b.Trunk.Tip)))
	}
	if b.CopiesParent { // the rebase may have put the copies on a newer trunk
		below = slices.Concat(below, p.Snapshot.Graph.Below(p.Snapshot.Graph.Between(b.Tip, b.Trunk.Tip)))
	}
	for _, id := range below {
		trunk := p.Snapshot.Trunk
		if ofTrunk[id] {
			trunk = b.Trunk
		} else if p.Snapshot.Graph.Has(id) {
			continue
		}
		if has, err := p.Repo.Contains(ctx, []object.ID{stored}, id); !has {
			standsOn := slices.Contains(p.Snapshot.Graph.FirstParents(b.Tip), id)
			return cmp.Or(err, error(&Ahead{Trunk: trunk, StandsOn: standsOn}))
		}
	}
	return nil
}

// droppedByParent finds the commits for [Move.DroppedByParent].
func (p Planner) droppedByParent(b *stack.Branch) ([]*object.Commit, error) {
	if b.Parent == nil || b.Fork == b.Parent.Head() {
		return nil, nil
	}
	var below []object.ID
	for parent := b.Parent; parent != nil; parent = parent.Parent {
		below = append(below, parent.Head())
	}
	old, err := p.Store.Commits(p.Snapshot.Graph.Between(b.Fork, below...))
	if err != nil || len(old) == 0 {
		return nil, err
	}
	now, err := p.Store.Commits(p.Snapshot.Graph.Between(b.Parent.Head()))
	if err != nil || slices.ContainsFunc(now, func(c *object.Commit) bool { return c.Tree == old[len(old)-1].Tree }) {
		return nil, err // it was only tidied
	}
	return slices.DeleteFunc(old, func(c *object.Commit) bool {
		return c.IsMerge() || p.Snapshot.LandedBy(c.ID) != "" || slices.ContainsFunc(now, c.IsVersionOf)
	}), nil
}

func (p Planner) isEmpty(c *object.Commit) bool {
	before, _ := p.Store.ParentTree(c) // its changes have been read
	return before == c.Tree
}

// newBelow lists the commits, of its trunk and of the branches below, that a branch lacks.
func (p Planner) newBelow(ctx context.Context, b *stack.Branch) (ids []object.ID) {
	incoming, _ := p.Snapshot.Incoming(ctx, p.Store, b)() // they only serve to explain a conflict
	for _, step := range incoming {
		ids = append(ids, step.ID)
	}
	has := p.Snapshot.Graph.Reach(b.Tip)
	for below := b.Parent; below != nil; below = below.Parent {
		commits := p.Snapshot.Graph.Between(below.Head(), below.Base().Tips...)
		ids = append(ids, slices.DeleteFunc(commits, func(id object.ID) bool { return has[id] })...)
		if below.Theirs.ToTake {
			ids = append(ids, object.IDs(below.Theirs.Commits)...)
		}
	}
	return ids
}
