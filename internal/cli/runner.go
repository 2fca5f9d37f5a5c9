package cli

import (
	"context"
	"time"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// runner calls the history engine as the flags of every command say, and has out tell of it.
type runner struct {
	out     *show.Printer
	feature string
	wait    time.Duration
}

// historyCall is a call of the history engine, once its options are complete.
type historyCall func(history.Options) (*history.Result, error)

// call completes the options, with the engine's warnings, progress and children's output on stderr.
func (r *runner) call(opts history.Options, engine historyCall) (res *history.Result, err error) {
	r.out.During(func(work show.Work) {
		opts.Feature, opts.Wait = r.feature, r.wait
		opts.Output, opts.Notify, opts.Progress = work.Output, r.out.Notify, work.Progress
		if r.out.Brief {
			opts.Edit = refuseEditor
		}
		res, err = engine(opts)
	})
	return res, err
}

// refuseEditor keeps an agent from waiting for ever on an editor that nobody sees.
func refuseEditor(context.Context, string) error {
	return failure.Usage.Errorf("this needs an editor, and --brief opens none")
}

// operate is call, and prints the result.
func (r *runner) operate(opts history.Options, engine historyCall) error {
	res, err := r.call(opts, engine)
	return show.Operation(r.out, res, err, show.Occasion{})
}

// finishInterrupted is for commands that take no part in moving files. They go on whatever
// comes of it: the operation may still be under way, and they report a bad repository themselves.
func (r *runner) finishInterrupted(ctx context.Context) {
	_ = history.FinishInterrupted(ctx, history.Options{Feature: r.feature, Notify: r.out.Notify})
}
