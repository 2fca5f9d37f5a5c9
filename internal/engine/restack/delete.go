package restack

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/odb"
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
