package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (a *app) syncCommand() *cobra.Command {
	var f rewriteFlags
	var sync history.SyncOptions
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Catch up with the base, and with what others pushed",
		Long: `Fetch, take in the commits that others pushed to your branch, drop those that have
landed, and put the rest on the base's tip, as a straight line. A stack moves as a
whole. The local base is fast-forwarded where that is safe.

You meet a conflict once for the whole branch, and not at all if its final state
merges cleanly. Uncommitted changes stay. A sync never pushes and needs no token,
and one undo takes it back.`,
		Example: `  git zerg sync              catch up
  git zerg sync -n           see what that would do
  git zerg sync --resolve    and put any conflict in the work tree
  git zerg sync --prune      and delete the branches that have landed`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseEmpty(cmd, "base"); err != nil {
				return err
			}
			checkout, err := action.Prepare(cmd.Context(), action.Plan{Base: f.Base, Preview: f.DryRun})
			if err != nil {
				return err
			}
			defer a.leave(cmd.Context(), checkout)
			return a.report(a.runHistory(f.options(), func(opts history.Options) (*history.Result, error) {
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
	flags.BoolVar(&sync.Tidy, "tidy", false, "also tidy each branch")
	cmd.MarkFlagsMutuallyExclusive("only", "all")
	return cmd
}

// finishInterrupted is for commands that take no part in moving files. They go on whatever
// comes of it: the operation may still be under way, and they report a bad repository themselves.
func (a *app) finishInterrupted(ctx context.Context) {
	_ = history.FinishInterrupted(ctx, history.Options{Feature: a.feature, Warn: a.warn})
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
	return append([]line{heading}, abridge(v.Trunk.Incoming, func(c history.Commit) ([]line, bool) {
		return []line{v.commit(yellow(short(c.ID)), c.Subject)}, false
	})...)
}

func (v view) branch(b history.BranchResult) []line {
	own := v.of(b)
	heading := func(format string, args ...any) []line {
		return []line{{bold(b.Name), plain(fmt.Sprintf(format, args...))}}
	}
	switch b.State {
	case history.BranchUnchanged:
		return append(heading(" on %s: up to date", b.Parent), own.left()...)
	case history.BranchSkipped:
		return heading(" on %s: skipped, because %s", b.Parent, b.Reason)
	case history.BranchLanded:
		return append(heading(" has landed in %s", b.Parent), own.droppedSteps()...)
	case history.BranchDeleted:
		return append(heading(" has landed in %s: deleted (was %s)", b.Parent, short(b.OldTip)), own.droppedSteps()...)
	}
	return slices.Concat(heading(" on %s: %s → %d", b.Parent, phrase.Count(len(b.Before), "commit"), len(b.After)), own.newCommits(), own.dropped(), own.left())
}

// of returns the view of one branch.
func (v view) of(b history.BranchResult) view {
	own := *v.Result
	own.Before, own.After, own.Steps, own.Left = b.Before, b.After, b.Steps, b.Left
	return view{&own, v.width}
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
	if slices.ContainsFunc(v.Branches, func(b history.BranchResult) bool { return b.State == history.BranchLanded && b.Reason == "" }) {
		notes = append(notes, line{plain("To delete what has landed: "), bold("git zerg sync --prune")})
	}
	switch {
	case len(v.Refs) > 0:
		notes = append(notes, v.howToGoOn(""))
	case len(lines) == 0:
		return []line{{bold(v.Branch), plain(" is up to date.")}}
	}
	if len(notes) > 0 && len(lines) > 0 {
		lines = append(lines, line{})
	}
	return append(lines, notes...)
}
