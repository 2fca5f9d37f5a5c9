package sync

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// howToCatchUp settles whether a sync merges.
func howToCatchUp(t *txn.Txn, req request.Sync) (how restack.CatchUp, err error) {
	switch {
	case req.Merge && req.NoMerge:
		return how, failure.Usage.Errorf("a sync merges or does not, but not both").Hint("drop --merge or --no-merge")
	case req.Restack && (req.Prune || req.Tidy || t.Options.Base != ""):
		return how, failure.Usage.Errorf("--restack only repairs the stack where it stands").
			Hint("drop --restack, or else --prune, --tidy and --base")
	}
	if how.Tidy, how.Merge = req.Tidy, req.Merge; !req.Merge && !req.NoMerge {
		how.Merge, err = stack.SyncsByMerge(t.Repo.Config)
	}
	return how, err
}

// inPlace repairs stacks where they stand: a branch moves only if its parent has. Nothing
// comes in from a trunk or a remote, so what was sound needs no push.
func inPlace(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, branches []*stack.Branch, how restack.CatchUp,
) (txn.Plan, error) {
	if err := snapshot.FindForks(ctx, t.Store, branches); err != nil {
		return txn.Plan{}, err
	}
	p, moves := restack.Plan{Snapshot: snapshot}, map[*stack.Branch]bool{}
	for _, b := range branches {
		entry := restack.Entry{Name: b.Name, End: restack.Stay{Reason: "left where it stands"}}
		if moves[b] = moves[b.Parent] || snapshot.IsOffParent(b); moves[b] {
			entry.End = how
		}
		p.Entries = append(p.Entries, entry)
	}
	out, err := restack.Execute(ctx, t, p)
	out.Change.Summary, out.Change.Reason, out.Change.PlanAgain = summary(out.Branches), reflog.SyncReason(nil), true
	return txn.Plan{Change: out.Change, Account: restack.Account(t.Repo.Branch, out.Branches)}, err
}
