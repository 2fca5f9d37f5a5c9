package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

func landCommand(run *runner) *cobra.Command {
	var request workflow.Landing
	var method string
	cmd := &cobra.Command{
		Use:   "land",
		Short: "Merge the branch's pull request, or its stack up to it",
		Long: `Merge the current branch's pull request, if it has just the commit that you have here.
Then move the pull requests above it to its base, delete the branch, and leave you
on what remains.

A draft, requested changes, or a check that has failed or not finished stops it with
exit 6. An undo cannot take a merge back. If a run is cut short, run it again.`,
		Example: `  git zerg land                         merge this branch
  git zerg land --stack --when-ready    and those below it first, each once its checks pass
  git zerg land -n                      see what stands in the way`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if request.Method, err = land.ParseMethod(method); err != nil {
				return err
			}
			if request.Timeout <= 0 {
				return failure.Usage.Errorf("--timeout must be above zero").Hint("give a duration such as --timeout 1h")
			}
			needs := action.Plan{Preview: request.DryRun, Publish: !request.DryRun}
			checkout, err := action.Prepare(cmd.Context(), needs)
			if err != nil {
				return err
			}
			defer leaveCheckout(cmd.Context(), run.out, checkout)
			r, err := runLanding(cmd.Context(), run, request, checkout)
			show.Landed(run.out, r)
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Stack, "stack", false, "land the branches below it first, from the bottom")
	flags.StringVar(&method, "method", "",
		"merge by this `method`: squash, merge or rebase (default: the repository's)")
	flags.BoolVar(&request.WhenReady, "when-ready", false, "wait for checks, approvals and a merge queue")
	flags.DurationVar(&request.Timeout, "timeout", 30*time.Minute, "with --when-ready, give up after this `duration`")
	flags.BoolVar(&request.Anyway, "anyway", false, "merge despite checks and reviews that the server does not require")
	flags.BoolVarP(&request.DryRun, "dry-run", "n", false, "show what would be merged, and what stands in the way")
	registerServerFlags(cmd, &request.Repo, &request.APIURL, &request.Forge)
	_ = cmd.RegisterFlagCompletionFunc("method", // the flag is there
		cobra.FixedCompletions([]string{"squash", "merge", "rebase"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func runLanding(
	ctx context.Context, run *runner, request workflow.Landing, checkout *action.Checkout,
) (r workflow.Landed, err error) {
	if checkout.InWorkflow() {
		request.KeepLocal, request.OwnRun = true, action.OwnRun()
	}
	request.Notify, request.Progress = run.out.Notify, run.out.Progress
	request.Waiting = show.Waiting(run.out)
	_, err = run.call(history.Options{}, func(opts history.Options) (*history.Result, error) {
		request.History = opts
		r, err = workflow.Land(ctx, request)
		return nil, err
	})
	return r, err
}
