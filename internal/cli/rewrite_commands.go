package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

func rewriteCommand(run *runner) *cobra.Command {
	var followUps, noFollowUps bool
	cmd := rewriting(run, &cobra.Command{
		Use:   "rewrite",
		Short: "Tidy the branch's history",
		Long: `Fold fixup!, squash! and amend! commits into their targets, cancel commits
against their reverts, and send follow-ups to the commits that their lines belong
to. A follow-up is noise such as "wip" or "address review comments", or a commit
that only repairs, reworks or formats the branch's own lines, whatever it is
called. What has no clear home is left, with the reason.

--check fails on marks, noise and reverts. It lists other follow-ups and folds
across merges, and fails on those only with --strict.

Your code stays the same, and your files are not touched. Of the commands below,
only absorb, drop, edit, move and shape --uncommitted change what a branch ends on.
One undo takes any of them back.`,
		Example: `  git zerg rewrite --dry-run    see what would be done, and why
  git zerg rewrite              do it
  git zerg rewrite -i           change the plan first
  git zerg rewrite --check      in CI: exit 6 if the branch needs tidying`,
		Args: func(cmd *cobra.Command, args []string) error {
			if slices.Equal(args, []string{string(history.CommandTidy)}) { // as the log and the JSON call it
				return nil
			}
			return cobra.NoArgs(cmd, args)
		},
	}, func(ctx context.Context, opts history.Options, _ []string) (*history.Result, error) {
		opts.FollowUps = switchOf(followUps, noFollowUps)
		return history.Tidy(ctx, opts)
	})
	cmd.Flags().BoolVar(&noFollowUps, "no-follow-ups", false, "go only by marks, noise words and reverts")
	cmd.Flags().BoolVar(&followUps, "follow-ups", false, "find follow-ups, even if zerg.followUps is false")
	cmd.MarkFlagsMutuallyExclusive("follow-ups", "no-follow-ups")
	cmd.AddCommand(squashCommand(run), reorderCommand(run), rewordCommand(run), splitCommand(run),
		changesCommand(run.out), shapeCommand(run), editCommand(run),
		absorbCommand(run), dropCommand(run), moveCommand(run), applyCommand(run), undoCommand(run), logCommand(run))
	return cmd
}

// tidyCommand is rewrite without the commands below it.
func tidyCommand(run *runner) *cobra.Command {
	cmd := rewriteCommand(run)
	cmd.ResetCommands()
	cmd.Args = cobra.NoArgs
	return cmd
}

// paragraphs is -m, which as in git may be given once for each paragraph.
type paragraphs []string

func (p *paragraphs) register(cmd *cobra.Command, usage string) {
	cmd.Flags().StringArrayVarP((*[]string)(p), "message", "m", nil, usage)
}

func (p paragraphs) text() string { return strings.Join(p, "\n\n") }

func rewriteUsageError(command, problem string) error {
	return failure.Usage.Errorf("%s", problem).With(advice.SeeHelp("rewrite", command))
}

func squashCommand(run *runner) *cobra.Command {
	var marked, all, related, small bool
	var message paragraphs
	cmd := rewriting(run, &cobra.Command{
		Use:   "squash [COMMIT...]",
		Short: "Fold several commits into one",
		Long: `Make the named commits one, in the place of the oldest. A single commit goes into
its parent. With nothing named and no flag, squash does what --marked does.

The messages are joined, trailers end up in one block, and other authors are
credited with Co-authored-by.`,
		Example: `  git zerg rewrite squash --marked
  git zerg rewrite squash HEAD~3 HEAD
  git zerg rewrite squash --all -m 'feat: add login'`,
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		switch {
		case len(args) > 0 && (marked || all || related || small):
			return nil, rewriteUsageError("squash", "name commits, or choose them with a flag, but not both")
		case len(args) > 0:
			return history.Squash(ctx, opts, args, message.text())
		case all:
			return history.SquashAll(ctx, opts, message.text())
		case len(message) > 0:
			return nil, rewriteUsageError("squash",
				"-m is the message of one commit, so it needs --all or named commits")
		case related:
			return history.SquashRelated(ctx, opts)
		case small:
			return history.SquashSmall(ctx, opts)
		}
		return history.SquashMarked(ctx, opts)
	})
	cmd.Flags().BoolVar(&marked, "marked", false, "fold only fixup!, squash! and amend! commits")
	cmd.Flags().BoolVar(&all, "all", false, "squash the whole branch, merges and all")
	cmd.Flags().BoolVar(&related, "related", false, "squash commits that share files or a scope and are close in time")
	cmd.Flags().BoolVar(&small, "small", false, "squash runs of tiny commits")
	cmd.MarkFlagsMutuallyExclusive("marked", "all", "related", "small")
	message.register(cmd, "the `text` of the result's message; trailers are kept")
	return cmd
}

func reorderCommand(run *runner) *cobra.Command {
	return rewriting(run, &cobra.Command{
		Use:   "reorder [COMMIT...]",
		Short: "Change the order of commits",
		Long: `Put the named commits in this order, oldest first. The others stay where they are.

With none named, commits are grouped by area and then by type. None passes a
commit that changes one of its files.`,
		Example: `  git zerg rewrite reorder HEAD HEAD~1    swap the last two commits
  git zerg rewrite reorder -n             see the grouping`,
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		if len(args) == 0 {
			return history.ReorderByArea(ctx, opts)
		}
		return history.Reorder(ctx, opts, args)
	})
}

func rewordCommand(run *runner) *cobra.Command {
	var conventional bool
	var message paragraphs
	cmd := rewriting(run, &cobra.Command{
		Use:   "reword [COMMIT]",
		Short: "Change commit messages",
		Long: `Replace a commit's message with -m, which keeps its trailers, or edit all of it in
your editor. With --conventional, give every subject on the branch that lacks one
a type and scope, inferred from its words and paths.`,
		Example: `  git zerg rewrite reword HEAD~2 -m 'fix(auth): reject empty passwords'
  git zerg rewrite reword HEAD~2
  git zerg rewrite reword --conventional`,
		Args: cobra.MaximumNArgs(1),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		switch {
		case conventional == (len(args) == 1):
			return nil, rewriteUsageError("reword", "name one commit, or pass --conventional for the whole branch")
		case conventional:
			return history.RewordConventional(ctx, opts)
		case len(message) == 0:
			return history.RewordInEditor(ctx, opts, args[0])
		}
		return history.Reword(ctx, opts, args[0], message.text())
	})
	cmd.Flags().BoolVar(&conventional, "conventional", false, "give all subjects the Conventional Commits form")
	message.register(cmd, "the `text` of the new message; trailers are kept")
	cmd.MarkFlagsMutuallyExclusive("conventional", "message")
	return cmd
}

func splitCommand(run *runner) *cobra.Command {
	var byDir, patch bool
	var message paragraphs
	cmd := rewriting(run, &cobra.Command{
		Use:   "split COMMIT [PATH...]",
		Short: "Cut a commit into several",
		Long: `Make a commit of the changes to the named files, directories or globs, followed by
one with the rest and the original message. With -p, pick the hunks of the first
commit, as in git add -p. With --by-dir, make one commit for each directory. All
keep the author and the trailers.`,
		Example: `  git zerg rewrite split HEAD~1 docs -m 'docs: explain login'
  git zerg rewrite split HEAD -p
  git zerg rewrite split HEAD --by-dir`,
		Args: cobra.MinimumNArgs(1),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		switch {
		case patch:
			prompt := history.Prompt{In: run.out.In, Out: opts.Output}
			if run.out.OnTerminal() {
				prompt.Out = run.out.Err // as with an editor, git is lent the terminal
			}
			return history.SplitHunks(ctx, opts, args[0], args[1:], message.text(), prompt)
		case byDir == (len(args) > 1):
			return nil, rewriteUsageError("split", "name the paths to split off, or pass -p or --by-dir")
		case byDir:
			return history.SplitByDir(ctx, opts, args[0])
		}
		return history.Split(ctx, opts, args[0], args[1:], message.text())
	})
	cmd.Flags().BoolVar(&byDir, "by-dir", false, "make one commit for each directory")
	message.register(cmd, "the `text` of the message of the commit that is split off")
	cmd.Flags().BoolVarP(&patch, "patch", "p", false, "pick the hunks of the first commit")
	cmd.MarkFlagsMutuallyExclusive("by-dir", "message")
	cmd.MarkFlagsMutuallyExclusive("by-dir", "patch")
	return cmd
}

func absorbCommand(run *runner) *cobra.Command {
	var into string
	var cmd *cobra.Command
	cmd = rewriting(run, &cobra.Command{
		Use:   "absorb",
		Short: "Fold staged hunks into the commits that own those lines",
		Long: `Fold each staged hunk into the commit that wrote the lines which it changes or
adds to. Hunks with no clear owner stay staged. With --into, all go into the commit
that you name. After an undo, all are staged again.`,
		Example: `  git add -u && git zerg rewrite absorb
  git add docs && git zerg rewrite absorb --into HEAD~2`,
		Args: cobra.NoArgs,
	}, func(ctx context.Context, opts history.Options, _ []string) (*history.Result, error) {
		if cmd.Flags().Changed("into") {
			return history.AbsorbInto(ctx, opts, into)
		}
		return history.Absorb(ctx, opts)
	})
	cmd.Flags().StringVar(&into, "into", "", "put all that is staged into this `commit`")
	cmd.Flags().Lookup("save-script").Hidden = true
	return cmd
}

func applyCommand(run *runner) *cobra.Command {
	return rewriting(run, &cobra.Command{
		Use:   "apply SCRIPT",
		Short: "Run a saved rebase script or a git todo list",
		Long: `Run a script that --save-script wrote, or a plain todo list for the whole range,
from a file or, with -, from standard input. It must end on the same tree. Its
exec lines are run, so read a script that came from someone else.`,
		Example: `  git zerg rewrite --dry-run --save-script plan.sh
  git zerg rewrite apply plan.sh`,
		Args: cobra.ExactArgs(1),
	}, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		text, err := readText(ctx, run.out.In, args[0], script.MaxSize)
		if err != nil {
			return nil, failure.Usage.Errorf("cannot read the script: %w", err).
				Hint("name a file that --save-script wrote, or a git todo list")
		}
		return history.Apply(ctx, opts, text)
	})
}
