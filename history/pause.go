package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/pause"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Resolve puts the conflict at which the last operation stopped in the work tree,
// on a detached HEAD, with markers and index stages. The result is [Paused].
//
// Of opts, it and [Continue] and [Abort] heed Dir, Wait, NoVerify, Output, Warn, Notify and Progress.
func Resolve(ctx context.Context, opts Options) (*Result, error) {
	return pause.Resolve(ctx, opts.resumer())
}

// Continue takes the resolution from the index, and goes on with the paused
// operation. At another conflict it pauses again, with a [*ConflictError].
func Continue(ctx context.Context, opts Options) (*Result, error) {
	return pause.Continue(ctx, opts.resumer())
}

// Abort gives up the paused operation, and puts the work tree back as it was.
// What was done meanwhile to files outside the merge stays, unstaged.
func Abort(ctx context.Context, opts Options) (*Result, error) {
	return pause.Abort(ctx, opts.caller())
}

func (o Options) resumer() pause.Resumer {
	return pause.Resumer{Caller: o.caller(), Engine: plan, NoVerify: o.NoVerify}
}

// PauseOn returns the operation that is paused on a feature, in any work tree, or nil.
//
// dir is a directory in the work tree.
func PauseOn(ctx context.Context, dir, feature string) (*Pause, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return pause.OnFeature(repo, feature), nil
}

// FinishInterrupted updates the files of a work tree whose branch moved just before
// a crash. Every operation does so first, so this is for callers that only read.
//
// Of opts, it heeds Dir, Feature, Wait and Warn.
func FinishInterrupted(ctx context.Context, opts Options) error {
	return txn.FinishInterrupted(ctx, opts.caller())
}
