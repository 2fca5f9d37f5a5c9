package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
)

func dropCommand(run *runner) *cobra.Command {
	var byPath bool
	cmd := rewriting(run, &cobra.Command{
		Use:   "drop COMMIT... | --path PATH...",
		Short: "Remove commits, or all that the branch did to some files",
		Long: `Remove the named commits, and their changes from your files.

With --path, remove from every commit what the branch did to those files,
directories or globs. The files in your work tree stay as they are. The output
says where the old contents can still be found, and how to clear them.`,
		Example: `  git zerg rewrite drop HEAD~2
  git zerg rewrite drop --path .env`,
		Args: cobra.MinimumNArgs(1),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		if byPath {
			return history.DropPaths(ctx, opts, args)
		}
		return history.Drop(ctx, opts, args)
	})
	cmd.Flags().BoolVar(&byPath, "path", false, "the arguments are paths, not commits")
	cmd.Flags().Lookup("save-script").Hidden = true
	cmd.Flags().Lookup("interactive").Hidden = true
	return cmd
}

func moveCommand(run *runner) *cobra.Command {
	var f rewriteFlags
	var to string
	cmd := &cobra.Command{
		Use:   "move COMMIT... --to BRANCH",
		Short: "Move commits to another branch of the stack",
		Long: `Put the named commits at the end of a branch below theirs, or at the start of one
above it. The branches in between and above go along.`,
		Example: `  git zerg rewrite move HEAD --to feat/parser`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run.operate(f.options(), func(opts history.Options) (*history.Result, error) {
				return history.Move(cmd.Context(), opts, args, to)
			})
		},
	}
	f.registerCommon(cmd, "the `trunk` that the stack stands on (default: detected)")
	cmd.Flags().StringVar(&to, "to", "", "the `branch` that gets the commits")
	return cmd
}
