package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// lines shows an operation. For a rewrite that is before, after with each step under its result, what
// was left, and how to go on.
func (v view) lines(quiet bool, on Occasion) []line {
	if quiet && v.Outcome != history.Previewed {
		return nil
	}
	switch {
	case v.Outcome == history.Paused && v.Conflict == nil:
		return v.editing()
	case v.Outcome == history.Paused:
		return v.paused()
	case v.Outcome == history.Aborted:
		return []line{{plain("Gave up the " + string(v.Command) + ". "), bold(v.Branch), plain(" is as it was.")}}
	case v.Command == history.CommandSync:
		return v.syncPreview()
	case v.isMove():
		return v.movePreview()
	case v.Command == history.CommandSplitStack:
		return v.splitPreview()
	case len(v.Steps) == 0 && len(v.Refs) == 0:
		return slices.Concat([]line{v.nothingToDo()}, v.left(), v.merges(), v.savedScript())
	case on.Resumed && v.Base == "": // a continue has found the operation done
		return []line{v.ending("The " + string(v.Command) + " of " + v.Branch + " is done. ")}
	case v.Command == history.CommandMove:
		return append(v.stackPreview(), line{}, v.ending(""))
	}
	heading := line{bold(v.Branch), plain(" on " + v.Base + ": " + countChange(v.Before, v.After))}
	return slices.Concat([]line{heading}, v.history(), v.dropped(), v.left(),
		v.otherRefs(), v.remains(), v.merges(), v.savedScript(), v.footer(on.Check))
}

// next lists what the text of a result suggests, beyond the engine's own hints. The undo is not
// among them: a program that runs "next" must not take back its own work.
func (v view) next() []advice.Hint {
	switch {
	case v.Outcome == history.Paused && v.Conflict != nil:
		return []advice.Hint{v.continueHint(), abortHint()}
	case v.Outcome == history.Aborted, v.Outcome == history.Stopped:
		return nil
	case v.Command == history.CommandSync:
		return v.afterSync()
	case v.Command == history.CommandSplitStack:
		return v.afterSplit()
	case v.nothingStaged():
		return []advice.Hint{stageHint()}
	}
	return nil
}

func (v view) nothingStaged() bool {
	return v.Command == history.CommandAbsorb && len(v.Steps) == 0 && len(v.Refs) == 0 && len(v.Left) == 0
}

func stageHint() advice.Hint { return advice.Next("stage some with", advice.Git("add", "-p")) }

func (v view) nothingToDo() line {
	if v.Command == history.CommandMove {
		return line{plain("Nothing to move: that branch has those commits.")}
	}
	if v.nothingStaged() {
		return append(line{plain("Nothing to absorb: no change is staged. ")}, hintLine(stageHint())...)
	}
	if slices.ContainsFunc(v.Notices, func(n history.Notice) bool { return n.Code == advice.TrunkPublished }) {
		return line{
			plain("Nothing to " + string(v.Command) + ": all commits of "), bold(v.Branch), plain(" are published."),
		}
	}
	if slices.ContainsFunc(v.Notices, func(n history.Notice) bool { return n.Code == advice.KeepsPushed }) {
		return line{plain("Nothing to " + string(v.Command) + " in "), bold(v.Branch), plain(" without a forced push.")}
	}
	if v.Command == history.CommandShape {
		return line{plain("Nothing to shape: "), bold(v.Branch), plain(" already matches the plan.")}
	}
	if v.Command == history.CommandEdit {
		return line{plain("Nothing has changed: "), bold(v.Branch), plain(" is as it was.")}
	}
	has := " has " + phrase.Count(len(v.Before), "commit") + " on " + v.Base + "."
	return line{plain("Nothing to " + string(v.Command) + ": "), bold(v.Branch), plain(has)}
}

func (v view) left() []line {
	var lines []line
	margin := strings.Repeat(" ", indent)
	for i, left := range v.Left {
		switch {
		case i > 0 && v.Left[i-1].Commit == left.Commit:
		case left.Commit == "":
			lines = append(lines, v.commit(yellow("staged "), "changes that stay staged"))
		default:
			lines = append(lines, v.commit(yellow(short(left.Commit)), left.Subject))
		}
		why := left.Reason
		if n := len(left.Paths); n > 3 {
			why = fmt.Sprintf("%s and %d more: %s", strings.Join(left.Paths[:2], ", "), n-2, why)
		} else if n > 0 {
			why = strings.Join(left.Paths, ", ") + ": " + why
		}
		for _, text := range wrap(why, v.width.columns-indent) {
			lines = append(lines, line{plain(margin), cyan(text)})
		}
		lines = append(lines, line{dim(margin + "run: "), plain(left.Hint)})
	}
	return section("Left as it is", lines)
}

func (v view) otherRefs() []line {
	refs := slices.DeleteFunc(slices.Clone(v.Refs), func(ref history.RefUpdate) bool {
		return ref.Name == "refs/heads/"+v.Branch || !strings.HasPrefix(ref.Name, "refs/heads/")
	})
	for i := range refs {
		if v.Outcome == history.Previewed {
			refs[i].New = "(new)  "
		}
	}
	if len(refs) == 1 && refs[0].Old == "" {
		return section("New branch, with "+v.Branch+" left as it is", refLines(refs))
	}
	return section("Other branches", refLines(refs))
}

func (v view) savedScript() []line {
	if v.ScriptPath == "" {
		return nil
	}
	return []line{{}, {plain("The script is in " + v.ScriptPath + ".")}}
}

// merges says how to be rid of the merges that a tidy leaves, unless a hint above does.
func (v view) merges() []line {
	said := slices.ContainsFunc(v.Left, func(left history.Left) bool { return left.Hint == v.MergesHint })
	if v.MergesHint == "" || said {
		return nil
	}
	return []line{{}, {plain("The merges stay. For a straight line: "), bold(v.MergesHint)}}
}

func (v view) footer(check bool) []line {
	if check {
		return nil
	}
	tree := "The final tree is the same. "
	switch {
	case v.Command == history.CommandAbsorb:
		tree = "The final tree gains just those hunks. "
	case v.TreeChanged && v.Command == history.CommandShape:
		tree = "The final tree gains the uncommitted work that the plan takes. "
	case v.TreeChanged:
		tree = "The final tree has your changes. "
	case v.Command == history.CommandDrop && !v.SameTree:
		tree = "The final tree loses just those changes. "
	}
	if v.SwitchedTo == "" {
		return []line{{}, v.ending(tree)}
	}
	swapped := "The branches have changed places, and you are now on the new top, "
	if v.Outcome == history.Previewed {
		swapped = "The branches would change places, and you would be on the new top, "
	}
	return []line{{}, {plain(swapped), bold(v.SwitchedTo), plain(".")}, v.ending(tree)}
}

func (v view) ending(first string) line {
	if v.Outcome == history.Previewed {
		return line{plain(first + "This was a dry run: nothing has changed.")}
	}
	return line{plain(first + "To undo: "), bold(advice.Zerg("undo").String())}
}

// remains says where the contents of dropped paths can still be found.
func (v view) remains() []line {
	var lines []line
	for _, r := range v.Remains {
		if lines = append(lines, line{plain("  " + r.Where)}); r.Hint != "" {
			lines = append(lines, line{dim("    run: "), plain(r.Hint)})
		}
	}
	return section("The old contents are still in", lines)
}
