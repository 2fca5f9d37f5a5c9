package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

func (a *app) resolveCommand() *cobra.Command {
	return a.resuming(&cobra.Command{
		Use:   "resolve",
		Short: "Put the last conflict in the work tree",
		Long: `An operation that meets a conflict changes nothing. This puts the conflict in your
work tree, on a detached HEAD, with markers and index stages, so that editors and
git mergetool work. No branch moves until the operation has finished.`,
		Example: `  git zerg resolve
  git zerg resolve --json    the paths, and the commits on both sides`,
	}, history.Resolve)
}

func (a *app) continueCommand() *cobra.Command {
	var noVerify bool
	cmd := a.resuming(&cobra.Command{
		Use:   "continue",
		Short: "Go on once a conflict is resolved, or a commit edited",
		Long: `Take what is staged as the resolution, and finish the paused operation, or pause at
its next conflict. A text file whose markers you have removed is staged for you.
Other files that are unresolved or not staged are refused. The pre-commit hook runs.`,
		Example: `  git zerg continue
  git rm old.go && git zerg continue`,
	}, func(ctx context.Context, opts history.Options) (*history.Result, error) {
		opts.NoVerify = noVerify
		return history.Continue(ctx, opts)
	})
	cmd.Flags().BoolVar(&noVerify, "no-verify", false, "skip the pre-commit, pre-rebase and commit-msg hooks")
	return cmd
}

func (a *app) abortCommand() *cobra.Command {
	return a.resuming(&cobra.Command{
		Use:   "abort",
		Short: "Give up a paused operation",
		Long: `Put HEAD, the index and the files back as they were, with your uncommitted changes.
What you did meanwhile to files outside the merge stays, unstaged.`,
		Example: `  git zerg abort`,
	}, history.Abort)
}

// resumeCall is a call of the history engine that works on the stored operation.
type resumeCall func(context.Context, history.Options) (*history.Result, error)

// resuming makes cmd one of the commands for an operation that has stopped at a conflict.
func (a *app) resuming(cmd *cobra.Command, call resumeCall) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a.resumes = true
		cmd.SetContext(advice.WithTyped(cmd.Context(), advice.Call{})) // the operation's own command was typed earlier
		return a.report(a.runHistory(history.Options{}, func(opts history.Options) (*history.Result, error) {
			return call(cmd.Context(), opts)
		}))
	}
	return cmd
}

// report prints what an operation did or, if it stopped at a conflict, what that is.
func (a *app) report(res *history.Result, err error) error { return a.reportCheck(res, err, false) }

func (a *app) reportCheck(res *history.Result, err error, check bool) error {
	if a.json && res != nil {
		unattended(res.Left)
		for _, b := range res.Branches {
			unattended(b.Left)
		}
	}
	if stopped, ok := errors.AsType[*history.ConflictError](err); ok {
		noText, next := func() []line { return nil }, a.view(stopped.Result).next()
		_ = result(a.printer, stopped.Result, noText, next...) // strings and numbers always encode
		if !a.json && !a.quiet && stopped.Result.Conflict != nil {
			if len(stopped.Result.Branches) > 0 { // the other stacks have moved
				_ = a.write(a.out, append(a.view(stopped.Result).stackPreview(), line{}))
			}
			_ = a.write(a.err, a.view(stopped.Result).conflict())
		}
	}
	if err != nil {
		return err
	}
	return result(a.printer, res, func() []line { return a.preview(res, check) }, a.view(res).next()...)
}

// unattended spells the hints of what is left so that none opens an editor.
func unattended(left []history.Left) {
	for i := range left {
		left[i].Hint = left[i].Next.Unattended().CommandLine()
	}
}

// conflict shows the commits on each side, and the files.
func (v view) conflict() (lines []line) {
	c := v.Conflict
	lines = slices.Concat(v.side("Ours", c.OursName, c.Ours), v.side("Theirs", c.TheirsName, c.Theirs))
	if len(lines) > 0 {
		lines = append(lines, line{})
	}
	return append(lines, v.files()...)
}

func (v view) side(title, name string, commits []history.Commit) []line {
	if len(commits) == 0 {
		return nil
	}
	return append([]line{{bold(title), plain(": " + name)}}, v.commits(commits)...)
}

// files says how each file conflicts, and how to take a side where there are no markers to edit.
func (v view) files() []line {
	width := 0
	for _, f := range v.Conflict.Files {
		width = max(width, min(columns(f.Path), v.width.columns/2))
	}
	var lines []line
	for _, f := range v.Conflict.Files {
		gap := strings.Repeat(" ", max(width-columns(f.Path), 0)+2)
		lines = append(lines, line{red("  " + f.Path), plain(gap), cyan(f.Reason)})
		switch {
		case f.Markers || f.Edited || f.TakeOurs == "":
		case f.TakeOurs == f.TakeTheirs:
			lines = append(lines, line{dim("    for either side: "), plain(f.TakeOurs)})
		default:
			lines = append(lines,
				line{dim("    take ours:   "), plain(f.TakeOurs)},
				line{dim("    take theirs: "), plain(f.TakeTheirs)})
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]line{{bold("To resolve")}}, lines, []line{{}})
}

func (v view) paused() []line {
	goOn, giveUp := v.continueHint(), abortHint()
	return append(v.conflict(), hintLine(advice.Next(goOn.Why+", then run", goOn.Run...)),
		append(line{plain("No branch has moved. ")}, hintLine(giveUp)...))
}

func (v view) continueHint() advice.Hint {
	todo := "edit the files"
	if slices.ContainsFunc(v.Conflict.Files, func(f history.ConflictFile) bool { return !f.Markers && !f.Edited }) {
		todo = "take a side, or edit the file and stage it"
	} else if len(v.Conflict.Files) == 0 && len(v.Conflict.Paths) > 0 {
		todo = "no file is left to resolve. Check what is staged"
	}
	return advice.Next(todo, advice.Zerg("continue"))
}

func abortHint() advice.Hint { return advice.Next("to put all back", advice.Zerg("abort")) }

// pauseLines tells of a paused operation, if there is one, for commands that only look.
func pauseLines(p *history.Pause) []line {
	if p == nil {
		return nil
	}
	where := ""
	if !p.Here {
		where = " in " + p.WorkTree
	}
	heading := line{yellow("A" + p.Reason.Describe(string(p.Command), p.Branch)[1:] + where + ".")}
	return append([]line{heading}, hintLines(pauseHints(p))...)
}

func pauseHints(p *history.Pause) []advice.Hint {
	if p == nil {
		return nil
	}
	if !p.Here { // someone may be resolving it
		return []advice.Hint{advice.Next("to see what is left to resolve", advice.Git("status").In(p.WorkTree))}
	}
	goOn := advice.Next("to see what is left to resolve", advice.Zerg("resolve"))
	if p.Reason == history.AtEdit {
		goOn = advice.Next("to go on once you have made your changes", advice.Zerg("continue"))
	}
	return []advice.Hint{goOn, advice.Next("to give it up", advice.Zerg("abort"))}
}
