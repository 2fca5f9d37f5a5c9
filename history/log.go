package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn/undo"
)

// Undo puts back every ref that the branch's latest operation moved or, given
// the id of an operation, that it and all later ones moved. It is an operation
// itself, so another Undo redoes. It fails with [ErrMoved] rather than drop
// commits that were made since. Files that went along with a branch go back with it.
//
// Of opts, it heeds Dir, Feature, Wait, DryRun, WorkTrees and Warn.
func Undo(ctx context.Context, opts Options, id string) (*Result, error) {
	return run(ctx, opts, request.Undo{ID: id})
}

// LogOptions say which operations are wanted. The zero value means those that
// concern the current branch of the current directory.
type LogOptions struct {
	// Dir is a directory in the work tree.
	Dir string
	// All asks for the operations on every branch.
	All bool
}

// Log returns operations, newest first.
func Log(ctx context.Context, opts LogOptions) ([]Operation, error) {
	return undo.Log(ctx, opts.Dir, opts.All)
}

// ClearLog forgets every operation on every branch, so that the log no longer keeps
// old commits from `git gc`. None can be undone afterwards. It returns how many there were.
//
// dir is a directory in the work tree.
func ClearLog(ctx context.Context, dir string) (int, error) {
	return undo.ClearLog(ctx, dir)
}
