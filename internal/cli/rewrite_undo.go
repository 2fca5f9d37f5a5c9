package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func undoCommand(run *runner) *cobra.Command {
	var opts history.Options
	cmd := &cobra.Command{
		Use:   "undo [OPERATION]",
		Short: "Take back the last rewrite or sync",
		Long: `Put back every ref that the branch's last operation moved or, given an id from the
log, that this operation and all later ones moved. An undo is an operation too, so
a second one redoes. Files that a sync or a drop changed go back too. It refuses
rather than drop commits made since.`,
		Example: `  git zerg rewrite undo
  git zerg rewrite undo 3f2a1bc`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "") {
				return rewriteUsageError("undo", "the id of the operation is empty")
			}
			res, err := run.call(opts, func(opts history.Options) (*history.Result, error) {
				return history.Undo(cmd.Context(), opts, strings.Join(args, ""))
			})
			if err != nil {
				return err
			}
			return show.Undo(run.out, res)
		},
	}
	cmd.Flags().BoolVarP(&opts.DryRun, "dry-run", "n", false, "show which refs would move, and change nothing")
	registerWorkTrees(cmd, &opts.WorkTrees)
	return cmd
}

func logCommand(run *runner) *cobra.Command {
	var all, forget bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the rewrites that can be undone",
		Long: `List the operations on this branch, newest first. A repository keeps its last
hundred or so, and the last ten of each branch.`,
		Example: `  git zerg rewrite log --all`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run.finishInterrupted(cmd.Context())
			if forget {
				return clearLog(cmd.Context(), run.out)
			}
			operations, err := history.Log(cmd.Context(), history.LogOptions{All: all})
			if err != nil {
				return err
			}
			return show.Log(run.out, operations, all)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the operations on every branch")
	cmd.Flags().BoolVar(&forget, "clear", false,
		"forget the operations on every branch, so that git gc can remove their old commits")
	return cmd
}

func clearLog(ctx context.Context, p *show.Printer) error {
	cleared, err := history.ClearLog(ctx, "")
	if err != nil {
		return err
	}
	value := struct {
		Cleared int `json:"cleared"`
	}{cleared}
	return show.Plain(p, value, "Forgot "+phrase.Count(cleared, "operation")+".")
}
