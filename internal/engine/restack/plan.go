// Package restack is the one executor behind every command that moves branches. A command
// makes a [Plan], which says where each branch of a stack ends, and [Execute] writes the
// commits, parents first, and rebuilds what stands above:
//
//	rewrite        Write a Range; each branch in it ends At a new commit; Carry the rest
//	sync           Follow what is shared, and CatchUp what is yours
//	rewrite move   Pick each branch's commits
//	stack edit     Assemble each branch that stays, and Delete the others
//	backport       Assemble a new branch of copies
//	stack split    new branches At old commits
//
// Nothing moves here. The result is a [txn.Change], which one transaction makes.
package restack

import (
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Plan says where the branches of a stack end.
type Plan struct {
	Snapshot *stack.Snapshot
	// Written, if set, is a range that was rewritten in place. It may hold several branches.
	Written *ranges.Written
	// Entries come parents first.
	Entries []Entry
	// Carry puts each branch that stands on those entries on its parent's new tip. One that would conflict stays.
	Carry bool
	// Heirs names, for an entry, another that takes over the branches which are carried from it.
	Heirs map[string]string
	// Apart lets each stack fail by itself: one that conflicts stays whole, and is in [Outcome.Conflicts].
	Apart bool
	// Files says what follows in the work tree, if the current branch ends [At] another tree.
	Files Files
	// SwitchTo, if set, names the branch that is checked out afterwards.
	SwitchTo string
	// Finally, if set, plans what depends on how the entries have ended, such as on which have landed.
	Finally func(Outcome) Finale
}

// Finale is the last part of a plan. Its entries may name branches again that have not moved.
type Finale struct {
	Entries  []Entry
	SwitchTo string
}

// Files says how much of a work tree follows its branch.
type Files int

// The amounts.
const (
	NothingFollows Files = iota
	IndexFollows
	AllFollows
)

// Entry is one branch of a plan. It is made if it does not exist.
type Entry struct {
	Name string
	// Parent, if set, takes the place of the one in the snapshot, and goes on record.
	Parent string
	End    End
	// Input is for the second opinion. A [CatchUp] and a [Pick] need none.
	Input ranges.Input
}

// End says where a branch ends. It is one of the types below.
type End interface{ isEnd() }

// At ends a branch at a commit that the store has. Fork is where it leaves a new parent.
type At struct{ Commit, Fork object.ID }

// CatchUp puts a branch's own commits on its parent's new tip, with what other people have
// added to them and without what has landed. If all has landed, the branch stays.
type CatchUp struct {
	Tidy bool
	// Merge gets to the same tree by merge commits, and rewrites nothing that is pushed.
	Merge bool
}

// Pick makes a branch of some commits, in this order, on its parent's new tip. It keeps its
// final tree, but for the changes that it is said to gain or lose.
type Pick struct {
	Commits []*object.Commit
	// FromParent are the commits that the parent has gained or lost, if that changes this branch too.
	FromParent []*object.Commit
	Gain, Lose []*object.Commit
	// Gone says where each commit has gone that the branch had, and Come where each new one is from.
	Gone, Come map[object.ID]string
}

// Follow fast-forwards the local copy of a trunk or a shared branch, where that is safe.
type Follow struct {
	Tip object.ID
	// Label names the copy that has Tip, such as origin/main.
	Label string
}

// Stay leaves a branch where it is. It is in the plan to be reported.
type Stay struct{ Reason string }

// Delete removes a branch and its records. If it is the current one, the plan has to switch to another.
type Delete struct{ Reason string }

func (At) isEnd()      {}
func (CatchUp) isEnd() {}
func (Pick) isEnd()    {}
func (Follow) isEnd()  {}
func (Stay) isEnd()    {}
func (Delete) isEnd()  {}

// Above lists the branches that can move and stand on the plan's, parents first.
// One that points into the written range is for the entries to place, and so are those on it.
func (p Plan) Above() (above []*stack.Branch) {
	var inRange git.CommitSet
	if p.Written != nil {
		inRange = p.Written.IDs()
	}
	moves := map[string]bool{}
	for _, entry := range p.Entries {
		moves[entry.Name] = true
	}
	for _, b := range p.Snapshot.Branches {
		if b.Parent != nil && moves[b.Parent.Name] && !moves[b.Name] && !inRange[b.Tip] && b.Movable() {
			moves[b.Name], above = true, append(above, b)
		}
	}
	return above
}

// stacks cuts the entries into the runs that succeed or fail together.
func (p Plan) stacks() (runs [][]Entry) {
	if !p.Apart {
		return [][]Entry{p.Entries}
	}
	var bottom *stack.Branch
	for _, entry := range p.Entries {
		before := bottom
		if bottom = p.Snapshot.Branch(entry.Name); bottom != nil && bottom.Movable() {
			bottom = bottom.Bottom()
		}
		if bottom == nil || bottom != before {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], entry)
	}
	return runs
}

// assembled lists the commits of all parts of a plan.
func (p Plan) assembled() (ids []object.ID) {
	for _, entry := range p.Entries {
		if how, ok := entry.End.(Assemble); ok {
			for _, c := range how.commits() {
				ids = append(ids, c.KnownAs())
			}
		}
	}
	return ids
}
