package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/engine/checkout"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
)

func (a *app) checkoutCommand() *cobra.Command {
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
		RunE: func(cmd *cobra.Command, args []string) error {
			var r checkout.Result
			opts.Target = args[0]
			_, err := a.runHistory(history.Options{}, func(o history.Options) (_ *history.Result, err error) {
				caller := txn.Caller{
					Feature: o.Feature, Wait: o.Wait, Output: o.Output, Notify: o.Notify, Progress: o.Progress,
				}
				r, err = checkout.Run(cmd.Context(), caller, opts)
				return r.Result, err
			})
			if err != nil {
				return err
			}
			return result(a.printer, r, func() []line { return a.checkoutLines(r) })
		},
	}
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}

func (a *app) checkoutLines(r checkout.Result) (lines []line) {
	if a.quiet {
		return nil
	}
	for i, p := range r.Pulls {
		stateWords := map[history.BranchState]string{
			history.BranchCreated: "new",
			history.BranchMoved:   "fast-forwarded",
		}
		state := stateWords[r.Branches[i].State]
		lines = append(lines, line{bold(p.Branch), plain(" on " + r.Branches[i].Parent + "  "), yellow(p.Ref),
			plain(" " + fit(p.Title, 60) + ", by " + fit(p.Author, 40) + "  "), dim(state)})
	}
	if r.SwitchedTo != "" {
		lines = append(lines, line{}, line{plain("You are now on "), bold(r.SwitchedTo), plain(".")})
	}
	return lines
}
