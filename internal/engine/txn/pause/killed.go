package pause

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

// carriedOut finds the operation in the log. It is there if a kill came after it had moved the refs.
func (h *held) carriedOut() (oplog.Entry, bool) {
	entries, _ := oplog.Read(h.Store, h.Refs) // if that fails, the branch counts as moved by someone else
	ref := git.BranchPrefix + h.op.Branch()
	move := git.RefUpdate{Name: ref, Old: h.op.Tip, New: h.Refs[ref].ID}
	i := slices.IndexFunc(entries, func(e oplog.Entry) bool { return e.Concerns(ref) })
	if i < 0 || entries[i].Command != h.op.Command || !slices.Contains(entries[i].Refs, move) {
		return oplog.Entry{}, false
	}
	return entries[i], true
}

// finishKilled does what such an operation had left to do.
func (r Resumer) finishKilled(ctx context.Context, h *held, entry oplog.Entry) (*report.Result, error) {
	if err := stored.Forget(ctx, h.Repo, h.op); err != nil {
		return nil, err
	}
	r.Caller.Feature = h.op.Feature
	if err := txn.FinishInterrupted(h.Locks.Context(ctx), r.Caller); err != nil {
		return nil, err
	}
	end := h.ending(report.Rewritten)
	end.Summary, end.Refs, end.OperationID = entry.Summary, entry.Refs, entry.ID
	return txn.Finish(end, report.Account{NewTip: h.Refs[git.BranchPrefix+h.op.Branch()].ID}, nil)
}
