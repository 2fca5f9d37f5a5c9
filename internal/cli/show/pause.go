package show

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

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

// editing tells of a pause at which the user is to change a commit.
func (v view) editing() []line {
	return []line{
		{plain("Stopped at "), yellow(short(v.Paused.Commit)), plain(" " + v.Paused.Subject)},
		hintLine(advice.Next("amend it, add commits or just change files, then run", advice.Zerg("continue"))),
		append(line{plain("No branch has moved. ")}, hintLine(abortHint())...),
	}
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
