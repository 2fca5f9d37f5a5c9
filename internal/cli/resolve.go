package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// conflictCommands are what the user runs once an operation has stopped at a conflict.
func (a *app) conflictCommands() []*cobra.Command {
	var noVerify bool
	step := func(cmd *cobra.Command, call func(context.Context, history.Options) (*history.Result, error)) *cobra.Command {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error {
			a.resumes = true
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
			Use:   "abort",
			Short: "Give up an operation that is paused at a conflict",
			Long: `Put HEAD, the index and the files back as they were, with your uncommitted changes.
What you did meanwhile to files outside the merge stays, unstaged.`,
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

// conflict shows the commits on each side, and the files.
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
	return append(lines, v.files()...)
}

// files says how each file conflicts, and how to take a side where there are no markers to edit.
func (v view) files() []line {
	width := 0
	for _, f := range v.Conflict.Files {
		width = max(width, min(columns(f.Path), v.width/2))
	}
	var lines []line
	for _, f := range v.Conflict.Files {
		lines = append(lines, line{red("  " + f.Path), plain(strings.Repeat(" ", max(width-columns(f.Path), 0)+2)), cyan(f.Reason)})
		switch {
		case f.Markers || f.TakeOurs == "":
		case f.TakeOurs == f.TakeTheirs:
			lines = append(lines, line{dim("    for either side: "), plain(f.TakeOurs)})
		default:
			lines = append(lines, line{dim("    take ours:   "), plain(f.TakeOurs)}, line{dim("    take theirs: "), plain(f.TakeTheirs)})
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]line{{bold("To resolve")}}, lines, []line{{}})
}

func (v view) paused() []line {
	todo := "Edit the files and stage them"
	if slices.ContainsFunc(v.Conflict.Files, func(f history.ConflictFile) bool { return !f.Markers }) {
		todo = "Take a side, or edit the file and stage it"
	} else if len(v.Conflict.Files) == 0 && len(v.Conflict.Paths) > 0 {
		todo = "No file is left to resolve. Check what is staged"
	}
	return append(v.conflict(),
		line{plain(todo + ", then run: "), bold("git zerg continue")},
		line{plain("No branch has moved. To put all back: "), bold("git zerg abort")})
}

// pauseLines tells of a paused operation, if there is one, for commands that only look.
func pauseLines(p *history.Pause) []line {
	if p == nil {
		return nil
	}
	git, where := "git", ""
	if !p.Here {
		git, where = "git -C "+phrase.Quote(p.WorkTree), " in "+p.WorkTree
	}
	return []line{
		{yellow("A " + string(p.Command) + " of " + p.Branch + " is paused at a conflict" + where + ".")},
		{plain("To see what is left to resolve: "), bold(git + " zerg resolve")},
		{plain("To give it up: "), bold(git + " zerg abort")},
	}
}
