package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

func (a *app) syncCommand() *cobra.Command {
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
			defer a.leave(cmd.Context(), checkout)
			return a.report(a.runHistory(f.options(), func(opts history.Options) (*history.Result, error) {
				if removeWorkTrees {
					return workflow.RemoveLandedWorkTrees(cmd.Context(), opts, sync)
				}
				return history.Sync(cmd.Context(), opts, sync)
			}))
		},
	}
	f.registerCommon(cmd, "the `trunk` to catch up with (default: detected)")
	flags := cmd.Flags()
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

// finishInterrupted is for commands that take no part in moving files. They go on whatever
// comes of it: the operation may still be under way, and they report a bad repository themselves.
func (a *app) finishInterrupted(ctx context.Context) {
	_ = history.FinishInterrupted(ctx, history.Options{Feature: a.feature, Notify: a.notify})
}

// stackPreview shows an operation on several branches: what came in, and what happened to each.
func (v view) stackPreview() []line {
	lines := v.incoming()
	previous := lines
	for _, b := range v.Branches {
		block := v.branch(b)
		if len(previous) > 1 || len(previous) > 0 && len(block) > 1 {
			lines = append(lines, line{})
		}
		lines, previous = append(lines, block...), block
	}
	return lines
}

func (v view) incoming() []line {
	if v.Trunk == nil || len(v.Trunk.Incoming) == 0 {
		return nil
	}
	heading := line{plain(v.Trunk.Name + " has " + phrase.Count(len(v.Trunk.Incoming), "new commit"))}
	return append([]line{heading}, v.commits(v.Trunk.Incoming)...)
}

func (v view) branch(b history.BranchResult) []line {
	own := v.ofBranch(b)
	heading := func(format string, args ...any) []line {
		return []line{{bold(b.Name), plain(fmt.Sprintf(format, args...))}}
	}
	switch b.State {
	case history.BranchUnchanged:
		return append(heading(" on %s: %s", b.Parent, cmp.Or(b.Reason, "up to date")), own.left()...)
	case history.BranchSkipped:
		return heading(" on %s: skipped, because %s", b.Parent, b.Reason)
	case history.BranchFollowed:
		if b.NewTip != b.OldTip {
			return heading(" is shared: followed, and fast-forwarded to %s", short(b.NewTip))
		}
		return heading(" is shared: followed, and left as it is")
	case history.BranchLanded:
		return append(heading(" has landed in %s", b.Parent), own.droppedSteps()...)
	case history.BranchCreated:
		return append(heading(" on %s: new", b.Parent), append(own.newCommits(), own.dropped()...)...)
	case history.BranchDeleted:
		if b.Reason != "" {
			return append(heading(" is %s: deleted (was %s)", b.Reason, short(b.OldTip)), v.commits(b.Before)...)
		}
		return append(heading(" has landed in %s: deleted (was %s)", b.Parent, short(b.OldTip)), own.droppedSteps()...)
	}
	return slices.Concat(heading(" on %s: %s", b.Parent, countChange(b.Before, b.After)),
		own.newCommits(), own.dropped(), own.left())
}

// ofBranch returns the view of one branch.
func (v view) ofBranch(b history.BranchResult) view {
	own := *v.Result
	own.Before, own.After, own.Steps, own.Left = b.Before, b.After, b.Steps, b.Left
	return view{&own, v.width}
}

func (v view) afterSync() []advice.Hint {
	prunable := func(b history.BranchResult) bool { return b.State == history.BranchLanded && b.Reason == "" }
	if !slices.ContainsFunc(v.Branches, prunable) {
		return nil
	}
	return []advice.Hint{advice.Next("to delete what has landed", advice.Zerg("sync", "--prune"))}
}

func (v view) syncPreview() []line {
	lines := v.stackPreview()
	var notes []line
	for _, ref := range v.Refs {
		name, isBranch := strings.CutPrefix(ref.Name, "refs/heads/")
		if isBranch && !slices.ContainsFunc(v.Branches, func(b history.BranchResult) bool { return b.Name == name }) {
			notes = append(notes, line{bold(name), plain(" is fast-forwarded to "), yellow(short(ref.New)), plain(".")})
		}
	}
	if v.SwitchedTo != "" && v.Outcome != history.Previewed {
		notes = append(notes, line{plain("You are now on "), bold(v.SwitchedTo), plain(".")})
	}
	notes = append(notes, hintLines(v.afterSync())...)
	switch {
	case len(v.Refs) > 0:
		notes = append(notes, v.ending(""))
	case len(lines) == 0:
		return []line{{bold(v.Branch), plain(" is up to date.")}}
	}
	if len(notes) > 0 && len(lines) > 0 {
		lines = append(lines, line{})
	}
	return append(lines, notes...)
}
