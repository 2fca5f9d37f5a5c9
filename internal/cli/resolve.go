package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
)

func resolveCommand(run *runner) *cobra.Command {
	return resuming(run, &cobra.Command{
		Use:   "resolve",
		Short: "Put the last conflict in the work tree",
		Long: `An operation that meets a conflict changes nothing. This puts the conflict in your
work tree, on a detached HEAD, with markers and index stages, so that editors and
git mergetool work. No branch moves until the operation has finished.`,
		Example: `  git zerg resolve
  git zerg resolve --json    the paths, and the commits on both sides`,
	}, history.Resolve)
}

func continueCommand(run *runner) *cobra.Command {
	var noVerify bool
	cmd := resuming(run, &cobra.Command{
		Use:   "continue",
		Short: "Go on once a conflict is resolved, or a commit edited",
		Long: `Take what is staged as the resolution, and finish the paused operation, or pause at
its next conflict. A text file whose markers you have removed is staged for you.
Other files that are unresolved or not staged are refused. The pre-commit hook runs.`,
		Example: `  git zerg continue
  git rm old.go && git zerg continue`,
	}, func(ctx context.Context, opts history.Options) (*history.Result, error) {
		opts.NoVerify = noVerify
		return history.Continue(ctx, opts)
	})
	cmd.Flags().BoolVar(&noVerify, "no-verify", false, "skip the hooks that may refuse, such as pre-commit and commit-msg")
	return cmd
}

func abortCommand(run *runner) *cobra.Command {
	return resuming(run, &cobra.Command{
		Use:   "abort",
		Short: "Give up a paused operation",
		Long: `Put HEAD, the index and the files back as they were, with your uncommitted changes.
What you did meanwhile to files outside the merge stays, unstaged.`,
		Example: `  git zerg abort`,
	}, history.Abort)
}

// resumeCall is a call of the history engine that works on the stored operation.
type resumeCall func(context.Context, history.Options) (*history.Result, error)

// resuming makes cmd one of the commands for an operation that has stopped at a conflict.
func resuming(run *runner, cmd *cobra.Command, call resumeCall) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cmd.SetContext(advice.WithTyped(cmd.Context(), advice.Call{})) // the operation's own command was typed earlier
		res, err := run.call(history.Options{}, func(opts history.Options) (*history.Result, error) {
			return call(cmd.Context(), opts)
		})
		return show.Operation(run.out, res, err, show.Occasion{Resumed: true})
	}
	return cmd
}
