package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
)

// conflictCommands are what the user runs once an operation has stopped at a conflict.
func (a *app) conflictCommands() []*cobra.Command {
	var noVerify bool
	step := func(cmd *cobra.Command, call func(context.Context, history.Options) (*history.Result, error)) *cobra.Command {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			return a.report(a.runHistory(history.Options{NoVerify: noVerify}, func(opts history.Options) (*history.Result, error) { return call(cmd.Context(), opts) }))
		}
		return cmd
	}
	goOn := step(&cobra.Command{
		Use:   "continue",
		Short: "Go on once a conflict is resolved",
		Long: `Take what is staged as the resolution, and finish the paused operation, or pause at
its next conflict. Files that are unresolved, not staged or still have conflict
markers are refused.`,
		Example: `  git add src/feed.go && git zerg continue`,
	}, history.Continue)
	goOn.Flags().BoolVar(&noVerify, "no-verify", false, "skip the pre-rebase and commit-msg hooks")
	return []*cobra.Command{
		step(&cobra.Command{
			Use:   "resolve",
			Short: "Put the last conflict in the work tree",
			Long: `An operation that meets a conflict changes nothing. This puts the conflict in your
work tree, on a detached HEAD, with markers and index stages, so that editors and
git mergetool work. No branch moves until the operation has finished.`,
			Example: `  git zerg resolve
  git zerg resolve --json    the paths, and the commits on both sides`,
		}, history.Resolve),
		goOn,
		step(&cobra.Command{
			Use:     "abort",
			Short:   "Give up an operation that is paused at a conflict",
			Long:    `Put HEAD, the index and the files back as they were, with your uncommitted changes.`,
			Example: `  git zerg abort`,
		}, history.Abort),
	}
}

// report prints what an operation did or, if it stopped at a conflict, what that is.
func (a *app) report(res *history.Result, err error) error { return a.reportCheck(res, err, false) }

func (a *app) reportCheck(res *history.Result, err error, check bool) error {
	if stopped, ok := errors.AsType[*history.ConflictError](err); ok {
		_ = result(a.printer, stopped.Result, func() []line { return nil }) // strings and numbers always encode
		if !a.json && !a.quiet && stopped.Result.Conflict != nil {
			_ = a.write(a.err, a.view(stopped.Result).conflict())
		}
	}
	if err != nil {
		return err
	}
	return result(a.printer, res, func() []line { return a.preview(res, check) })
}

// conflict shows the commits on each side.
func (v view) conflict() (lines []line) {
	c := v.Conflict
	for i, commits := range [][]history.Commit{c.Ours, c.Theirs} {
		if len(commits) == 0 {
			continue
		}
		lines = append(lines, line{bold([]string{"Ours", "Theirs"}[i]), plain(": " + []string{c.OursName, c.TheirsName}[i])})
		lines = append(lines, abridge(commits, func(c history.Commit) ([]line, bool) {
			return []line{v.commit(yellow(short(c.ID)), c.Subject)}, false
		})...)
	}
	if len(lines) > 0 {
		lines = append(lines, line{})
	}
	return lines
}

func (v view) paused() []line {
	lines := []line{{bold("To resolve")}}
	for _, path := range v.Conflict.Paths {
		lines = append(lines, line{red("  " + path)})
	}
	return slices.Concat(v.conflict(), lines, []line{
		{},
		{plain("Edit the files and stage them, then run: "), bold("git zerg continue")},
		{plain("No branch has moved. To put all back: "), bold("git zerg abort")},
	})
}
