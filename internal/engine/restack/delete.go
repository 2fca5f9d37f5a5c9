package restack

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// remove ends a branch. What an earlier entry has found out about it stays in its result.
func (x *executor) remove(b *stack.Branch, e ending, how Delete) (ending, error) {
	if x.checkouts.Elsewhere(b.Name) {
		refusal := failure.Failed.Errorf("%s would be deleted, but another work tree has it", b.Name)
		if top := x.checkouts.Top(b.Name); top != "" {
			refusal = refusal.Next("first leave it there", advice.Git("switch", "--detach").In(top))
		}
		return e, refusal
	}
	if earlier, found := x.ended[b.Name]; found {
		e.BranchResult = earlier.BranchResult
	} else {
		own, err := x.t.Store.Commits(b.Commits)
		if err != nil {
			return e, err
		}
		e.Before = report.Commits(own)
	}
	e.State, e.Reason, e.NewTip = report.BranchDeleted, how.Reason, ""
	return e, nil
}
