package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

func (a *app) editCommand() *cobra.Command {
	cmd := a.rewriting(&cobra.Command{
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

// editing tells of a pause at which the user is to change a commit.
func (v view) editing() []line {
	return []line{
		{plain("Stopped at "), yellow(short(v.Paused.Commit)), plain(" " + v.Paused.Subject)},
		hintLine(advice.Next("amend it, add commits or just change files, then run", advice.Zerg("continue"))),
		append(line{plain("No branch has moved. ")}, hintLine(abortHint())...),
	}
}
