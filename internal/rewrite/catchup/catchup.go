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

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Planner moves the branches of one forest.
type Planner struct {
	linear.Maker
	graph     *git.Graph
	usual     stack.Trunk // whose commits the graph leaves out
	inspector *stack.Inspector
	// copies holds the remote copies, and remotes those of them with work to take in.
	copies, remotes map[*stack.Branch]*remoteWork
	// landed gives the step of the trunk that brought each landed commit, and
	// whole holds those that landed together with all before them.
	landed map[object.ID]object.ID
	whole  git.CommitSet
}

// New returns a planner that knows of no remote and of nothing that has landed.
func New(maker linear.Maker, forest *stack.Forest) *Planner {
	return &Planner{
		Maker: maker, graph: forest.Graph, usual: forest.Trunk, inspector: stack.NewInspector(maker.Repo, maker.Store, forest.Graph),
		remotes: map[*stack.Branch]*remoteWork{}, copies: map[*stack.Branch]*remoteWork{},
		landed: map[object.ID]object.ID{}, whole: git.CommitSet{},
	}
}

// Move is what a branch becomes.
type Move struct {
	// Line is nil if the branch has landed whole.
	Line *linear.Line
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
	// Replaced are its commits that the remote copy has in another form, or no more.
	Replaced []*object.Commit
	// Overwritten are its commits that someone's forced push has taken off the remote copy. They stay.
	Overwritten []*object.Commit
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
	// Ground is Tip or, if that is only in memory so far, the newest commit below it that is not.
	Ground object.ID
}

// Ahead is the error for a branch that has commits of a trunk which its new place lacks.
// They are not its own, so the move would take their changes out of it.
type Ahead struct{ Trunk stack.Trunk }

func (a *Ahead) Error() string { return "it has commits of " + a.Trunk.Name }

// Move puts a branch in a place.
func (p *Planner) Move(ctx context.Context, b *stack.Branch, place Place) (*Move, error) {
	read, err := p.Store.Commits(append(slices.Clone(b.Commits), b.Tip, place.Tip))
	if err != nil {
		return nil, err
	}
	m, tip, onto := &Move{Before: read[:len(b.Commits)]}, read[len(read)-2], read[len(read)-1]
	if remote := p.copies[b]; remote != nil {
		m.From, m.Published, m.Overwritten = remote.name, remote.All, remote.StillHad(m.Before)
	}
	s := state{commits: m.Before, tree: tip.Tree, below: []object.ID{b.Tip}}
	if own := slices.DeleteFunc(slices.Clone(b.Commits), func(id object.ID) bool { return p.whole[id] }); len(own) > 0 {
		s.below = p.graph.Below(own)
	}
	if err := p.takeIn(ctx, b, m, &s); err != nil {
		return nil, err
	}
	base, err := p.leaveOutLanded(ctx, m, &s)
	if err != nil {
		return nil, err
	}
	if landed, err := p.HasLanded(ctx, b); landed || err != nil {
		return m, err
	}
	if err := p.checkNotAhead(ctx, b, s.below, place.Ground); err != nil {
		return nil, err
	}
	final, err := p.Merger.SettleBetween(ctx, merge.Sides{Base: base, Ours: s.tree, Theirs: onto.Tree}, b.Name,
		merge.Party{Name: b.Name, Commits: object.IDs(s.commits)}, merge.Party{Name: place.Name, Commits: p.newBelow(ctx, b)})
	if err != nil {
		return nil, err
	}
	if final == onto.Tree && (base != s.tree || len(m.Landed) > 0) && p.Merger.Answered == 0 && !slices.ContainsFunc(s.commits, p.isEmpty) {
		for _, c := range s.commits {
			m.Landed = append(m.Landed, Landing{Commit: c})
		}
		return m, nil
	}
	if m.DroppedByParent, err = p.droppedByParent(b); err != nil {
		return nil, err
	}
	m.Line, err = p.Straighten(ctx, s.commits, onto, final)
	return m, err
}

func (p *Planner) checkNotAhead(ctx context.Context, b *stack.Branch, below []object.ID, ground object.ID) error {
	if ground == p.usual.Tip {
		return nil
	}
	ofTrunk := p.graph.Reach(b.Trunk.Tip)
	for _, id := range below {
		trunk := p.usual
		if ofTrunk[id] {
			trunk = b.Trunk
		} else if p.graph.Has(id) {
			continue
		}
		if has, err := p.Repo.Contains(ctx, []object.ID{ground}, id); !has {
			return cmp.Or(err, error(&Ahead{trunk}))
		}
	}
	return nil
}

// droppedByParent finds the commits for [Move.DroppedByParent].
func (p *Planner) droppedByParent(b *stack.Branch) ([]*object.Commit, error) {
	if b.Parent == nil || b.Fork == b.Parent.Tip {
		return nil, nil
	}
	var below []object.ID
	for parent := b.Parent; parent != nil; parent = parent.Parent {
		below = append(below, parent.Tip)
	}
	old, err := p.Store.Commits(p.graph.Between(b.Fork, below...))
	if err != nil || len(old) == 0 {
		return nil, err
	}
	now, err := p.Store.Commits(p.graph.Between(b.Parent.Tip))
	if err != nil || slices.ContainsFunc(now, func(c *object.Commit) bool { return c.Tree == old[len(old)-1].Tree }) {
		return nil, err // it was only tidied
	}
	return slices.DeleteFunc(old, func(c *object.Commit) bool {
		return c.IsMerge() || p.landed[c.ID] != "" ||
			slices.ContainsFunc(now, c.IsVersionOf)
	}), nil
}

func (p *Planner) isEmpty(c *object.Commit) bool {
	before, _ := p.Store.ParentTree(c) // its changes have been read
	return before == c.Tree
}

// newBelow lists the commits, of its trunk and of the branches below, that a branch lacks.
func (p *Planner) newBelow(ctx context.Context, b *stack.Branch) (ids []object.ID) {
	incoming, _ := p.Incoming(ctx, b)() // they only serve to explain a conflict
	for _, step := range incoming {
		ids = append(ids, step.ID)
	}
	has := p.graph.Reach(b.Tip)
	for below := b.Parent; below != nil; below = below.Parent {
		ids = append(ids, slices.DeleteFunc(slices.Clone(below.Commits), func(id object.ID) bool { return has[id] })...)
		if remote := p.remotes[below]; remote != nil {
			ids = append(ids, object.IDs(remote.Commits)...)
		}
	}
	return ids
}
