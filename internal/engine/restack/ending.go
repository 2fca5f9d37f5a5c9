package restack

import (
	"cmp"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// ending is where one branch has ended.
type ending struct {
	report.BranchResult
	// nearestStored is set if the branch was rebuilt: see [catchup.Place].
	nearestStored object.ID
	written       *ranges.Written
	record        *stack.Record
	tookIn        object.ID
}

func (e ending) tip() object.ID { return object.ID(e.NewTip) }

// endings has the branches of a plan that have a place so far, by name.
type endings map[string]ending

// slot is one branch, and the place that a plan has for it. It is all that a branch learns of the others.
type slot struct {
	branch *stack.Branch
	parent string
	onto   catchup.Place
	// below is how the parent has ended. It is zero unless that is in the plan.
	below ending
}

// slotFor returns the place of a branch, once its parent has ended. named is [Entry.Parent].
func (ended endings) slotFor(snapshot *stack.Snapshot, b *stack.Branch, named string) slot {
	parent, onto := ended.parentOf(snapshot, b, named)
	return slot{branch: b, parent: parent, onto: onto, below: ended[parent]}
}

// parentOf returns where a branch belongs: on the named parent, or else on
// the nearest branch below it that has not landed, or else on its trunk.
func (ended endings) parentOf(snapshot *stack.Snapshot, b *stack.Branch, named string) (string, catchup.Place) {
	below := b.Parent
	for below != nil && (below.Landed.Whole || ended[below.Name].State == report.BranchLanded) {
		below = below.Parent
	}
	if named != "" {
		below = snapshot.Branch(named)
	}
	name, head := named, object.ID("")
	if below != nil {
		name, head = below.Name, below.Head()
	}
	e, inPlan := ended[name]
	if below == nil && !inPlan {
		trunk := cmp.Or(snapshot.Trunks[named], b.Trunk)
		if named != "" && named != trunk.Name { // a base on which nothing stands yet
			return named, catchup.Place{Name: named}
		}
		return trunk.Name, catchup.Place{Tip: trunk.Tip, Name: trunk.Label(), NearestStored: trunk.Tip}
	}
	place := catchup.Place{Tip: head, Name: name, NearestStored: cmp.Or(e.nearestStored, head, e.tip())}
	if e.State == report.BranchMoved || e.State == report.BranchCreated {
		place.Tip = e.tip()
	}
	return name, place
}

func (s slot) parentIsInPlan() bool { return s.below.Name != "" }

// unmoved returns the ending of the branch if nothing is done to it.
func (s slot) unmoved() ending {
	return ending{BranchResult: report.NewBranchResult(s.branch.Name, s.parent, s.branch.Tip)}
}

// endAt returns the ending of the branch at a commit that is written already.
func (s slot) endAt(commit object.ID) ending {
	e := s.unmoved()
	switch e.NewTip = string(commit); {
	case s.branch.Tip == "":
		e.State = report.BranchCreated
	case s.branch.Tip != commit:
		e.State = report.BranchMoved
	}
	return e
}

// record returns what is to be stored of the branch, if it leaves its parent at fork.
func (s slot) record(snapshot *stack.Snapshot, fork object.ID) *stack.Record {
	record := snapshot.RecordOn(s.branch, s.parent, fork)
	if s.below.State == report.BranchCreated { // which the snapshot would take for a trunk
		record = s.branch.Record.On(s.parent, fork, "")
	}
	return &record
}
