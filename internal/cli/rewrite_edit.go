package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
)

func editCommand(run *runner) *cobra.Command {
	cmd := rewriting(run, &cobra.Command{
		Use:   "edit COMMIT",
		Short: "Stop at an old commit, to change and test it",
		Long: `Check out a commit of this branch or of one below it, on a detached HEAD. Amend it,
add commits, or just change files. Then git zerg continue moves all that is above,
and the rest of the stack. No branch moves until then, and git zerg abort puts all
back. Uncommitted changes wait, and come back either way.`,
		Example: `  git zerg edit HEAD~2
  git zerg continue       once you have made your changes`,
		Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		return history.Edit(ctx, opts, args[0])
	})
	cmd.Flags().Lookup("save-script").Hidden = true
	cmd.Flags().Lookup("interactive").Hidden = true
	return cmd
}
