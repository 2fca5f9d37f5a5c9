package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/checkout"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
)

func checkoutCommand(run *runner) *cobra.Command {
	var opts checkout.Options
	cmd := &cobra.Command{
		Use:   "checkout NUMBER|URL|BRANCH",
		Short: "Fetch a pull request with its whole stack, and switch to it",
		Long: `Make a local branch for a pull request, and for each one below and above it, with
their parents and numbers on record. Those branches are then yours to sync and push.

For a pull request from a fork, the fork becomes a remote, so that git zerg pr
updates that pull request. A local branch that is behind is fast-forwarded. One that
has commits of its own stays as it is.`,
		Example: `  git zerg checkout 12
  git zerg checkout feat/parser
  git zerg checkout https://github.com/harbour/tides/pull/12`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var r checkout.Result
			opts.Target = args[0]
			run.out.During(func(work show.Work) {
				caller := txn.Caller{
					Feature: run.feature, Wait: run.wait,
					Output: work.Output, Notify: run.out.Notify, Progress: work.Progress,
				}
				r, err = checkout.Run(cmd.Context(), caller, opts)
			})
			if err != nil {
				return err
			}
			return show.Checkout(run.out, r)
		},
	}
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}
