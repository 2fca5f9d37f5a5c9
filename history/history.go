// Package history rewrites the commits that a branch has and its base lacks, keeps
// branches and stacks up to date with their base, and undoes all of that.
//
// Every operation locks the branches that it moves, knows the final tree before it
// starts, and moves all of its refs in one transaction or none of them. Only [Sync],
// [Drop], [DropPaths], [Move] and their undoing touch the index or the work tree,
// and they keep uncommitted changes.
//
// An operation that meets a conflict changes nothing, and fails with a
// [*ConflictError]. [Resolve], [Continue] and [Abort] take it from there.
package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/arrange"
	"github.com/git-zerg/git-zerg/internal/engine/edit"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/sync"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/undo"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Errors to test for with [errors.Is]. After an error no ref has moved,
// unless it says that git failed while it moved them.
//
// An error that knows the next step is a [Hinter], which [errors.As] finds.
var (
	// ErrUsage means that an option or an argument is wrong.
	ErrUsage error = failure.Usage
	// ErrConflict means that the commits do not apply in their new order, or
	// would end on another tree.
	ErrConflict error = failure.Conflict
	// ErrLocked means that another operation has the feature.
	ErrLocked error = failure.Locked
	// ErrMoved means that a ref is not where the operation needs it to be.
	ErrMoved error = failure.Moved
	// ErrUnclear means that the evidence allows two readings. The hints give a command for each.
	ErrUnclear error = failure.Unclear
)

// Hinter is an error that knows the next step.
type Hinter interface {
	error
	// Hints are lines that give the state of things, or a command to run.
	Hints() []string
}

// run takes a request through its engine, in one transaction.
func run(ctx context.Context, opts Options, req request.Request) (*Result, error) {
	return txn.Run(ctx, opts.caller(), req, opts.forRequest(), plan)
}

// plan hands a request to the engine that plans it.
func plan(ctx context.Context, t *txn.Txn, req request.Request) (txn.Plan, error) {
	switch req := req.(type) {
	case request.Sync:
		return sync.Run(ctx, t, req)
	case request.New:
		return sync.Start(ctx, t, req)
	case request.Walk:
		return sync.Walk(ctx, t, req)
	case request.Onto:
		return sync.Onto(ctx, t, req)
	case request.Move:
		return arrange.Move(ctx, t, req)
	case request.SplitStack:
		return arrange.Split(ctx, t, req)
	case request.EditStack:
		return arrange.Stack(ctx, t, req)
	case request.Backport:
		if !req.NoFetch && !t.Resumed && req.To != "" {
			wait, err := sync.FetchParent(ctx, t, string(req.To))
			defer wait()
			if err != nil {
				return txn.Plan{}, err
			}
		}
		return arrange.Backport(ctx, t, req)
	case request.Undo:
		return undo.Plan(ctx, t, req)
	}
	return edit.Run(ctx, t, req)
}
