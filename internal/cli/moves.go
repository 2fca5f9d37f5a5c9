package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// moving makes cmd run an operation on a stack, with the flags of those that write commits.
func moving(run *runner, cmd *cobra.Command, op operation) *cobra.Command {
	var f rewriteFlags
	f.registerWriting(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return run.operate(f.options(), func(opts history.Options) (*history.Result, error) {
			return op(cmd.Context(), opts, args)
		})
	}
	return cmd
}

func newCommand(run *runner) *cobra.Command {
	var opts history.Options
	var branch history.NewBranch
	var server route.Request
	cmd := &cobra.Command{
		Use:   "new [NAME]",
		Short: "Start a branch on this one",
		Long: `Start a branch on the current one, and switch to it. From a trunk, fetch first, and
start on the remote's tip. Uncommitted changes come along.`,
		Example: `  git zerg new fix-login
  git zerg new --issue 12         named from the issue, which its pull request closes
  git zerg new -B develop units   on develop, wherever you are
  git zerg new --insert helper    below the branches that stand on this one`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("issue") && branch.Issue <= 0 {
				return failure.Usage.Errorf("%d is not the number of an issue", branch.Issue).
					Hint("give one such as --issue 12")
			}
			if len(args) > 0 {
				branch.Name = args[0]
			}
			if branch.Issue > 0 && branch.Name == "" {
				branch.Title, err = connection.IssueTitle(cmd.Context(), server, branch.Issue, run.out.Notify)
				if err != nil {
					named := advice.Zerg("new", "--issue", strconv.Itoa(branch.Issue)).Needing("NAME")
					return failure.Wrap(err).Next("to name the branch yourself, which needs no server", named)
				}
			}
			return run.operate(opts, func(opts history.Options) (*history.Result, error) {
				return history.New(cmd.Context(), opts, branch)
			})
		},
	}
	registerServerFlags(cmd, &server.Repo, &server.APIURL, &server.Forge)
	flags := cmd.Flags()
	flags.StringVarP(&opts.Base, "base", "B", "", "the `branch` to start on (default: the current one)")
	flags.BoolVar(&branch.Insert, "insert", false, "put it below the branches that stand on this one")
	flags.IntVar(&branch.Issue, "issue", 0, "the `number` of the issue that it is for")
	flags.BoolVar(&branch.NoFetch, "no-fetch", false, "use the trunk as it was last fetched")
	flags.BoolVarP(&opts.DryRun, "dry-run", "n", false, "show the result and change nothing")
	return cmd
}

func walkCommands() []topCommand {
	walk := func(way history.Command, short string) topCommand {
		return topCommand{string(way), func(run *runner) *cobra.Command { return walkCommand(run, way, short) }}
	}
	return []topCommand{
		walk(history.CommandUp, "Switch to the branch above this one"),
		walk(history.CommandDown, "Switch to the branch below this one"),
		walk(history.CommandTop, "Switch to the top of the stack"),
		walk(history.CommandBottom, "Switch to the bottom of the stack"),
	}
}

func walkCommand(run *runner, way history.Command, short string) *cobra.Command {
	var opts history.Options
	cmd := &cobra.Command{
		Use:   string(way),
		Short: short,
		Long: short + `. Uncommitted changes come along.
Where the stack forks, it names the ways and stays.`,
		Example: "  git zerg " + string(way),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return run.operate(opts, func(opts history.Options) (*history.Result, error) {
				return history.Walk(cmd.Context(), opts, way)
			})
		},
	}
	cmd.Flags().BoolVarP(&opts.DryRun, "dry-run", "n", false, "name the branch and stay here")
	return cmd
}

func ontoCommand(run *runner) *cobra.Command {
	var noFetch bool
	cmd := moving(run, &cobra.Command{
		Use:   "onto BRANCH",
		Short: "Move this branch, and those above it, to another parent",
		Long: `Put the branch's own commits on another branch, and leave its old parent's behind.
The branches above come along. Its pull request follows at the next pr. A parent
that is not yours, such as a trunk, is fetched first.`,
		Example: `  git zerg onto main           take it out of its stack
  git zerg onto feat/parser    put it on another branch`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: fromRepo(branchesUnder(git.BranchPrefix, git.RemotePrefix)),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		return history.Onto(ctx, opts, history.NewParent{Name: args[0], NoFetch: noFetch})
	})
	cmd.Flags().BoolVar(&noFetch, "no-fetch", false, "use the parent as it was last fetched")
	return cmd
}

func stackEditCommand(run *runner) *cobra.Command {
	return moving(run, &cobra.Command{
		Use:   "edit [FILE|-]",
		Short: "Reorder, fold and drop whole branches",
		Long: `Rearrange the stack by a list with a line for each branch, bottom first:

  pick BRANCH    keep it
  fold BRANCH    add its commits to the branch of the line before, and delete it
  drop BRANCH    delete it, and take its commits out of the stack

The list comes from your editor, a file or standard input.`,
		Example: `  git zerg stack edit
  printf 'pick ui\npick api\n' | git zerg stack edit -`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}, func(ctx context.Context, opts history.Options, args []string) (_ *history.Result, err error) {
		list := ""
		if opts.Interactive = len(args) == 0; !opts.Interactive {
			if list, err = readText(ctx, run.out.In, args[0], textfile.MaxSize); err != nil {
				return nil, failure.Usage.Errorf("cannot read the list: %w", err).
					Hint("give a text file with a line for each branch, or - for standard input")
			}
		}
		return history.EditStack(ctx, opts, list)
	})
}

func backportCommand(run *runner) *cobra.Command {
	var to history.NewParent
	cmd := moving(run, &cobra.Command{
		Use:   "backport [COMMIT...] --to BRANCH",
		Short: "Copy this branch's commits to a new branch on another base",
		Long: `Copy the branch's own commits, or the named ones, to a new branch on a base, and
switch to it. Each copy names its original, as with git cherry-pick -x. The new
branch's pull request goes into that base.`,
		Example: `  git zerg backport --to release/1.2
  git zerg backport a1b2c3d --to release/1.2`,
		ValidArgsFunction: fromRepo(rangeCommits),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		return history.Backport(ctx, opts, args, to)
	})
	cmd.Flags().StringVar(&to.Name, "to", "", "the `branch` that the copies are for")
	cmd.Flags().BoolVar(&to.NoFetch, "no-fetch", false, "use that branch as it was last fetched")
	return cmd
}
