package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

func syncCommand(run *runner) *cobra.Command {
	var f rewriteFlags
	var sync history.SyncOptions
	var removeWorkTrees bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Catch up with the base, and with what others pushed",
		Long: `Fetch, take in the commits that others pushed to your branch, drop those that have
landed, and put the rest on the base's tip, as a straight line. A stack moves as a
whole. The local base is fast-forwarded where that is safe.

You meet a conflict once for the whole branch, and not at all if its final state
merges cleanly. Uncommitted changes come along. A sync never pushes and needs no token,
and one undo takes it back.`,
		Example: `  git zerg sync              catch up
  git zerg sync -n           see what that would do
  git zerg sync --resolve    and put any conflict in the work tree
  git zerg sync --merge      by merging, so that no push has to be forced
  git zerg sync --restack    only repair the stack, where it stands
  git zerg sync --prune      and delete the branches that have landed`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checkout, err := action.Prepare(cmd.Context(), action.Plan{Base: f.Base, Preview: f.DryRun})
			if err != nil {
				return err
			}
			defer leaveCheckout(cmd.Context(), run.out, checkout)
			return run.operate(f.options(), func(opts history.Options) (*history.Result, error) {
				if removeWorkTrees {
					return workflow.RemoveLandedWorkTrees(cmd.Context(), opts, sync)
				}
				return history.Sync(cmd.Context(), opts, sync)
			})
		},
	}
	f.registerCommon(cmd, "the `trunk` to catch up with (default: detected)")
	flags := cmd.Flags()
	flags.StringVarP(&sync.Repo, "repo", "R", "", "the `[host/]owner/repo` whose remote has the trunk, as for pr")
	flags.BoolVar(&sync.NoFetch, "no-fetch", false, "use the remote-tracking branches as they are")
	flags.BoolVar(&sync.Only, "only", false, "move only the current branch, not its whole stack")
	flags.BoolVar(&sync.All, "all", false, "move every stack")
	flags.BoolVar(&sync.Prune, "prune", false, "delete the branches that have landed whole")
	flags.BoolVar(&removeWorkTrees, "remove-work-trees", false,
		"as --prune, and remove their other work trees, with ignored files")
	flags.BoolVar(&sync.Tidy, "tidy", false, "also tidy each branch")
	flags.StringArrayVar(&sync.Keep, "keep", nil, "answer that an unclear `commit` is to be on the branch")
	flags.StringArrayVar(&sync.Drop, "drop", nil, "answer that an unclear `commit` is not to be on the branch")
	flags.BoolVar(&sync.Merge, "merge", false, "catch up by merging, and rewrite nothing that is pushed")
	flags.BoolVar(&sync.NoMerge, "no-merge", false, "do not merge, even if zerg.sync is merge")
	flags.BoolVar(&sync.Restack, "restack", false, "only put each branch on its parent's tip; take in nothing new")
	cmd.MarkFlagsMutuallyExclusive("only", "all")
	return cmd
}
