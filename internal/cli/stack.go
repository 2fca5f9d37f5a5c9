package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/discover"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
)

func stackCommand(run *runner) *cobra.Command {
	var opts history.StackOptions
	cmd := &cobra.Command{
		Use:   "stack",
		Short: "Show the stack of branches",
		Long: `Draw the current branch's stack: each branch with its size, its pull request, and
whether it needs a sync or a push. On the trunk, draw every stack.

A stack is branches that start from one another. There is nothing to set up, and
no network is needed.`,
		Example: `  git zerg stack
  git zerg stack split    cut this branch into a stack
  git zerg pr --stack     a pull request for each branch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run.finishInterrupted(cmd.Context())
			stacks, err := history.Stack(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return show.Stacks(run.out, stacks, func() forge.Dialect { return dialectHere(cmd.Context()) })
		},
	}
	cmd.Flags().StringVarP(&opts.Base, "base", "B", "", "the `trunk` that the stack stands on (default: detected)")
	cmd.Flags().BoolVar(&opts.All, "all", false, "draw every stack")
	cmd.AddCommand(stackSplitCommand(run), stackEditCommand(run))
	return cmd
}

func stackSplitCommand(run *runner) *cobra.Command {
	var opts history.Options
	cmd := &cobra.Command{
		Use:   "split [COMMIT...]",
		Short: "Cut a large branch into a stack",
		Long: `Start a new branch after each named commit or, with none named, cut the branch into
the fewest parts that are within zerg.sizeWarning. No commit changes. The new
branches are named from their subjects, and the top one keeps its name.`,
		Example: `  git zerg stack split -n
  git zerg stack split HEAD~4 HEAD~2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return run.operate(opts, func(opts history.Options) (*history.Result, error) {
				return history.SplitStack(cmd.Context(), opts, args)
			})
		},
	}
	cmd.Flags().StringVarP(&opts.Base, "base", "B", "", "the `trunk` that the stack stands on (default: detected)")
	cmd.Flags().BoolVarP(&opts.DryRun, "dry-run", "n", false, "show the result and change nothing")
	return cmd
}

// dialectHere is that of the repository's forge, as far as that is known offline.
func dialectHere(ctx context.Context) forge.Dialect {
	if repo, err := git.Open(ctx, ""); err == nil {
		if r, err := route.Find(ctx, repo, route.Request{Branch: repo.Branch}); err == nil {
			return r.Dialect
		}
	}
	return discover.UsualDialect()
}
