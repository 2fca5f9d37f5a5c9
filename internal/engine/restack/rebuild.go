package restack

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// rebuilder makes the new commits of one branch at a time. It keeps nothing from one to the next.
type rebuilder struct {
	t        *txn.Txn
	snapshot *stack.Snapshot
	maker    linear.Maker
	trees    workTrees
}

// rebuild writes the commits of a branch that has been restated.
func (rb rebuilder) rebuild(
	ctx context.Context, e ending, r *ranges.Range, onto catchup.Place, published []*object.Commit,
) (ending, error) {
	var d ranges.Description
	if r.Untouched() && r.Line.Tip == e.tip() {
		d = ranges.DescribeUntouched(rb.t, r)
	} else {
		// As git does, we give the hook the upstream and, unless it is the current one, the branch.
		args := []string{onto.Name}
		if e.Name != rb.t.Repo.Branch {
			args = append(args, e.Name)
		}
		rb.t.AskForTags(ctx)
		if err := rb.t.VerifyRebase(ctx, args...); err != nil {
			return e, err
		}
		written, err := ranges.Write(ctx, rb.t, r, published)
		if err != nil {
			return e, err
		}
		d = ranges.Describe(rb.t, written)
		e.State, e.NewTip, e.written = report.BranchMoved, string(written.LineTip()), written
	}
	for i, left := range d.Left {
		d.Left[i].Next.Run = rb.trees.On(e.Name, left.Next.Run...)
	}
	e.Before, e.After, e.Steps, e.Left, e.nearestStored = d.Before, d.After, d.Steps, d.Left, onto.NearestStored
	return e, nil
}
