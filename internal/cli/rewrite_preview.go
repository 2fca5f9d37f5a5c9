package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	// maxBefore is the longest "Before" list worth its room: "After" names the same commits.
	maxBefore = 20
	// maxQuiet is the longest run of commits without steps that is shown in full.
	maxQuiet = 5
	// indent is the room that "  1234567  " takes.
	indent = 11

	shortUndo = "git zerg undo"
)

// preview shows a rewrite: before, after with each step under its result, what
// was left, and how to go on.
func (a *app) preview(res *history.Result, check bool) []line {
	if a.quiet && res.Outcome != history.Previewed {
		return nil
	}
	v, undo := a.view(res), "git zerg rewrite undo"
	if a.resumes {
		undo = shortUndo
	}
	switch {
	case res.Outcome == history.Paused:
		return v.paused()
	case res.Outcome == history.Aborted:
		return []line{{plain("Gave up the " + string(res.Command) + ". "), bold(res.Branch), plain(" is as it was.")}}
	case res.Command == history.CommandSync:
		return v.syncPreview()
	case res.Command == history.CommandSplitStack:
		return v.splitPreview()
	case len(res.Steps) == 0 && len(res.Refs) == 0:
		return slices.Concat([]line{v.nothing()}, v.left(), v.merges(), v.saved())
	case res.Command == history.CommandMove:
		return append(v.stackPreview(), line{}, v.ending("", undo))
	}
	heading := line{bold(res.Branch), plain(fmt.Sprintf(" on %s: %s → %d", res.Base, phrase.Count(len(res.Before), "commit"), len(res.After)))}
	return slices.Concat([]line{heading}, v.before(), section("After", v.newCommits()), v.dropped(), v.left(), v.otherRefs(), v.remains(), v.merges(), v.saved(), v.footer(check, undo))
}

func (a *app) view(res *history.Result) view { return view{res, min(max(a.out.width, 60), 120)} }

type view struct {
	*history.Result
	width int
}

func (v view) nothing() line {
	if v.Command == history.CommandMove {
		return line{plain("Nothing to move: that branch has those commits.")}
	}
	if v.Command == history.CommandAbsorb && len(v.Left) == 0 {
		return line{plain("Nothing to absorb: no change is staged. Stage some with: "), bold("git add -p")}
	}
	return line{plain("Nothing to " + string(v.Command) + ": "), bold(v.Branch), plain(" has " + phrase.Count(len(v.Before), "commit") + " on " + v.Base + ".")}
}

func section(title string, lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	return append([]line{{}, {bold(title)}}, lines...)
}

func short(id string) string { return id[:min(len(id), 7)] }

func (v view) commit(id span, subject string) line {
	return line{plain("  "), id, plain("  " + fit(cmp.Or(subject, "(no message)"), v.width-indent))}
}

func (v view) before() []line {
	busy := map[string]bool{}
	for _, step := range v.Steps {
		busy[step.Commit], busy[step.Target] = true, true
	}
	lines := abridge(v.Before, func(c history.Commit) ([]line, bool) {
		return []line{v.commit(yellow(short(c.ID)), c.Subject)}, busy[c.ID]
	})
	if len(lines) > maxBefore {
		return nil
	}
	return section("Before", lines)
}

// newCommits lists the new history, with each step under the commit that it helps to make.
func (v view) newCommits() []line {
	steps, old := map[string][]history.Step{}, map[string]bool{}
	for _, step := range v.Steps {
		steps[step.Result] = append(steps[step.Result], step)
	}
	for _, c := range v.Before {
		old[c.ID] = true
	}
	return abridge(v.After, func(c history.Commit) ([]line, bool) {
		id := green(short(c.ID))
		if old[c.ID] {
			id = yellow(short(c.ID))
		} else if v.Outcome == history.Previewed {
			id = green("(new)  ")
		}
		lines := []line{v.commit(id, c.Subject)}
		for i, step := range steps[c.ID] {
			branch, below := "  ├ ", "  │ "
			if i == len(steps[c.ID])-1 {
				branch, below = "  └ ", ""
			}
			lines = append(lines, v.step(branch, below, step)...)
		}
		return lines, len(lines) > 1
	})
}

// abridge lists commits, and cuts the middle out of long runs that nothing happens to.
func abridge(commits []history.Commit, show func(history.Commit) (lines []line, busy bool)) []line {
	var all, quiet []line
	flush := func() {
		if n := len(quiet); n > maxQuiet {
			quiet = []line{quiet[0], {dim(fmt.Sprintf("  ⋮        %d more", n-2))}, quiet[n-1]}
		}
		all, quiet = append(all, quiet...), nil
	}
	for _, c := range commits {
		if lines, busy := show(c); busy {
			flush()
			all = append(all, lines...)
		} else {
			quiet = append(quiet, lines...)
		}
	}
	flush()
	return all
}

// step shows what is done on the left and why on the right. A subject may be cut
// short, but a reason goes on below.
func (v view) step(lead, below string, step history.Step) []line {
	what := cmp.Or(step.Subject, "(no message)")
	switch {
	case step.Partial:
		what = "part of " + what
	case step.Action == history.ActionAbsorb:
		what = "+ staged " + strings.Join(step.Paths, ", ")
	case step.Action == history.ActionMove && v.Command != history.CommandMove:
		what = "moved"
	case step.Action == history.ActionReword:
		what = "was: " + what
	case step.Action == history.ActionSplit:
		what = "split: " + what
	}
	whyColumn := max(v.width-36, v.width/2)
	room := whyColumn - columns(lead) - len("1234567  ") - 1
	lines := []line{{dim(lead), yellow(short(step.Commit)), plain("  " + pad(what, room) + " ")}}
	for i, why := range wrap(step.Reason, v.width-whyColumn) {
		if i > 0 {
			lines = append(lines, line{dim(pad(below, whyColumn))})
		}
		lines[i] = append(lines[i], cyan(why))
	}
	return lines
}

// dropped lists the commits that the branch no longer has.
func (v view) dropped() []line {
	var moved []line
	for _, step := range v.Steps {
		if step.Action == history.ActionMove && step.Result == "" {
			moved = append(moved, v.step("  ", "", step)...)
		}
	}
	return append(section("Moved away", moved), section("Dropped", v.droppedSteps())...)
}

func (v view) droppedSteps() (lines []line) {
	for _, step := range v.Steps {
		if step.Action == history.ActionDrop {
			lines = append(lines, v.step("  ", "", step)...)
		}
	}
	return lines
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
		for _, text := range wrap(why, v.width-indent) {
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

func (v view) saved() []line {
	if v.ScriptPath == "" {
		return nil
	}
	return []line{{}, {plain("The script is in " + v.ScriptPath + ".")}}
}

// merges says how to be rid of the merges that a tidy leaves, unless a hint above does.
func (v view) merges() []line {
	if v.MergesHint == "" || slices.ContainsFunc(v.Left, func(left history.Left) bool { return strings.Contains(left.Hint, "--linear") }) {
		return nil
	}
	return []line{{}, {plain("The merges stay. For a straight line: "), bold(v.MergesHint)}}
}

func (v view) footer(check bool, undo string) []line {
	if check {
		return nil
	}
	tree := "The final tree is the same. "
	switch {
	case v.Command == history.CommandAbsorb:
		tree = "The final tree gains just those hunks. "
	case v.Command == history.CommandDrop && !v.SameTree:
		tree = "The final tree loses just those changes. "
	}
	return []line{{}, v.ending(tree, undo)}
}

// howToGoOn ends the result of a command that is not under `rewrite`.
func (v view) howToGoOn(first string) line { return v.ending(first, shortUndo) }

func (v view) ending(first, undo string) line {
	if v.Outcome == history.Previewed {
		return line{plain(first + "This was a dry run: nothing has changed.")}
	}
	return line{plain(first + "To undo: "), bold(undo)}
}
