package restack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// stay leaves a branch where it is. What an earlier entry, if any, has found out about it stays in its result.
func stay(s slot, earlier ending, how Stay) ending {
	e := s.unmoved()
	if earlier.Name != "" {
		e.BranchResult = earlier.BranchResult
	} else if s.branch.Landed.Whole {
		e.State = report.BranchLanded
	}
	e.Reason = how.Reason
	return e
}

// remove ends a branch. earlier is as for [stay].
func remove(store *odb.Store, checkouts Checkouts, s slot, earlier ending, how Delete) (ending, error) {
	b, e := s.branch, s.unmoved()
	if checkouts.Elsewhere(b.Name) {
		refusal := failure.Failed.Errorf("%s would be deleted, but another work tree has it", b.Name)
		if top := checkouts.Top(b.Name); top != "" {
			refusal = refusal.Next("first leave it there", advice.Git("switch", "--detach").In(top))
		}
		return e, refusal
	}
	if earlier.Name != "" {
		e.BranchResult = earlier.BranchResult
	} else {
		own, err := store.Commits(b.Own())
		if err != nil {
			return e, err
		}
		e.Before = report.Commits(own)
	}
	e.State, e.Reason, e.NewTip = report.BranchDeleted, how.Reason, ""
	return e, nil
}

// isOrphaned reports whether a branch stays on commits of a parent that a plan has deleted.
func (ended endings) isOrphaned(snapshot *stack.Snapshot, b *stack.Branch) bool {
	e := ended[b.Name]
	return b.Parent != nil && ended[b.Parent.Name].State == report.BranchDeleted &&
		e.NewTip == e.OldTip && e.record == nil && !b.RemoteOnly && snapshot.Graph.Has(b.Fork)
}

// recordOfOrphan names the parent that takes the deleted one's place, with the old fork.
// The reflog goes with a branch, so nothing else would tell that its commits are not the child's own.
func (ended endings) recordOfOrphan(b *stack.Branch) stack.Record {
	heir := ended[b.Name].Parent
	isGone := func() bool { return heir == "" || ended[heir].State == report.BranchDeleted }
	for below := b; below != nil && isGone(); below = below.Parent {
		heir = below.ParentName()
	}
	return b.Record.On(heir, b.Fork, "")
}

// inheritDrops gives an orphan what the user has dropped from its parent, whose records nobody will read.
func inheritDrops(snapshot *stack.Snapshot, step *past.Step, b *stack.Branch) {
	if snapshot.Has(b.Parent.Head(), b.Fork) {
		return
	}
	steps := snapshot.Past(b.Parent)
	verdicts := steps.Verdicts()
	isKept := func(id object.ID) bool { return !verdicts.Drops(id) }
	for _, s := range steps {
		step.Dropped = append(step.Dropped, slices.DeleteFunc(s.Dropped, isKept)...)
		step.Blobs = append(step.Blobs, slices.DeleteFunc(s.Blobs, isKept)...)
	}
}
