package show

import (
	"slices"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

// isMove reports whether a result is that of a command that makes, moves or goes to whole branches.
func (v view) isMove() bool {
	return v.isWalk() || slices.Contains([]history.Command{
		history.CommandNew, history.CommandOnto, history.CommandEditStack, history.CommandBackport,
	}, v.Command)
}

func (v view) isWalk() bool {
	return slices.Contains([]history.Command{
		history.CommandUp, history.CommandDown, history.CommandTop, history.CommandBottom,
	}, v.Command)
}

func (v view) movePreview() []line {
	switch {
	case v.isWalk() && v.SwitchedTo == "" && (v.Command == history.CommandUp || v.Command == history.CommandTop):
		return []line{{plain("Nothing stands on "), bold(v.Branch), plain(".")}}
	case v.isWalk() && v.SwitchedTo == "":
		return []line{{bold(v.Branch), plain(" is at the bottom.")}}
	case v.isWalk():
		return v.whereYouAre("")
	case v.Command == history.CommandNew:
		lines := v.whereYouAre(", a new branch on " + v.Base)
		for _, above := range v.Branches[1:] {
			lines = append(lines, line{bold(above.Name), plain(" stands on it.")})
		}
		return lines
	case v.Command == history.CommandBackport && len(v.Branches) == 0:
		return []line{{plain("Nothing to backport: "), bold(v.Base), plain(" has those changes.")}}
	case len(v.Branches) == 0:
		return []line{{plain("The stack stays as it is.")}}
	case len(v.Refs) == 0:
		return v.stackPreview()
	}
	return slices.Concat(v.stackPreview(), []line{{}}, v.whereYouAre(""), v.nextLines(), []line{v.ending("")})
}

func (v view) whereYouAre(more string) []line {
	switch {
	case v.SwitchedTo == "":
		return nil
	case v.Outcome == history.Previewed:
		return []line{{plain("You would be on "), bold(v.SwitchedTo), plain(more + ".")}}
	}
	return []line{{plain("You are now on "), bold(v.SwitchedTo), plain(more + ".")}}
}

// nextLines shows the push that is due. Any other hint comes with its warning.
func (v view) nextLines() (lines []line) {
	push := advice.Zerg("pr").Argv
	for i, step := range v.Next {
		if i+1 < len(v.Next) && v.Next[i+1].Continues {
			continue
		}
		if len(step.Argv) >= len(push) && slices.Equal(step.Argv[:len(push)], push) {
			lines = append(lines, hintLine(advice.Next(step.Why, advice.Command{Argv: step.Argv})))
		}
	}
	return lines
}

func (v view) splitPreview() (lines []line) {
	if len(v.Branches) == 0 {
		const why = " is within zerg.sizeWarning, or is one commit. To cut it anyway, name the commits to cut after."
		return []line{{plain("Nothing to split: "), bold(v.Branch), plain(why)}}
	}
	for _, b := range v.Branches {
		lines = append(lines, line{bold(b.Name), plain(" on " + b.Parent)})
		for _, c := range b.After {
			lines = append(lines, v.commit(yellow(short(c.ID)), c.Subject))
		}
	}
	return slices.Concat(lines, []line{{}}, hintLines(v.afterSplit()), []line{v.ending("No commit changes. ")})
}

func (v view) afterSplit() []advice.Hint {
	if len(v.Branches) == 0 || v.Outcome == history.Previewed {
		return nil
	}
	return []advice.Hint{advice.Next("to open a pull request for each", advice.Zerg("pr", "--stack"))}
}
