package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	// maxBefore is the longest "Before" list worth its room: "After" names the same commits.
	maxBefore = 20
	// fewSteps is the most that a rewrite may have and be shown by its steps alone.
	fewSteps = 3
	// maxUntouched is the longest run of commits without steps that is shown in full.
	maxUntouched = 5
	// indent is the room that "  1234567  " takes.
	indent = 11
)

// preview shows a rewrite: before, after with each step under its result, what
// was left, and how to go on.
func (a *app) preview(res *history.Result, check bool) []line {
	if a.quiet && res.Outcome != history.Previewed {
		return nil
	}
	v := a.view(res)
	switch {
	case res.Outcome == history.Paused && res.Conflict == nil:
		return v.editing()
	case res.Outcome == history.Paused:
		return v.paused()
	case res.Outcome == history.Aborted:
		return []line{{plain("Gave up the " + string(res.Command) + ". "), bold(res.Branch), plain(" is as it was.")}}
	case res.Command == history.CommandSync:
		return v.syncPreview()
	case v.isMove():
		return v.movePreview()
	case res.Command == history.CommandSplitStack:
		return v.splitPreview()
	case len(res.Steps) == 0 && len(res.Refs) == 0:
		return slices.Concat([]line{v.nothingToDo()}, v.left(), v.merges(), v.savedScript())
	case a.resumes && res.Base == "": // a continue has found the operation done
		return []line{v.ending("The " + string(res.Command) + " of " + res.Branch + " is done. ")}
	case res.Command == history.CommandMove:
		return append(v.stackPreview(), line{}, v.ending(""))
	}
	heading := line{bold(res.Branch), plain(" on " + res.Base + ": " + countChange(res.Before, res.After))}
	return slices.Concat([]line{heading}, v.history(), v.dropped(), v.left(),
		v.otherRefs(), v.remains(), v.merges(), v.savedScript(), v.footer(check))
}

func (a *app) view(res *history.Result) view {
	return view{res, extent{min(max(a.out.width, 60), 120), a.out.bounded}}
}

// view is a result of the history engine, and the width at which it is shown.
type view struct {
	*history.Result
	width extent
}

// extent is the width that a view is laid out for.
type extent struct {
	columns int
	// cuts is set on a screen, where a subject that is too long is cut short.
	cuts bool
}

// subject fits a subject into the line, of which some columns are used.
func (e extent) subject(text string, used int) string {
	if !e.cuts {
		return fit(text, math.MaxInt)
	}
	return fit(text, e.columns-used)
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

func section(title string, lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	return append([]line{{}, {bold(title)}}, lines...)
}

func short(id string) string { return id[:min(len(id), 7)] }

func (v view) commit(id span, subject string) line {
	return line{plain("  "), id, plain("  " + v.width.subject(cmp.Or(subject, "(no message)"), indent))}
}

// commits lists commits that nothing happens to.
func (v view) commits(commits []history.Commit) []line {
	return abridge(commits, func(c history.Commit) ([]line, bool) {
		return []line{v.commit(yellow(short(c.ID)), c.Subject)}, false
	})
}

// countChange gives "3 commits → 2".
func countChange(before, after []history.Commit) string {
	return fmt.Sprintf("%s → %d", phrase.Count(len(before), "commit"), len(after))
}

// history shows the rewrite in proportion. A small one needs only the commits that it has made,
// unless it is about their order. So does a shape, since the user has said what it does.
func (v view) history() []line {
	moves := slices.ContainsFunc(v.Steps, func(s history.Step) bool { return s.Action == history.ActionMove })
	switch {
	case v.Command == history.CommandShape, len(v.Steps) <= fewSteps && moves:
		return section("After", v.newCommits())
	case len(v.Steps) > fewSteps:
		return append(v.before(), section("After", v.newCommits())...)
	}
	changed, result := v, *v.Result
	result.After = slices.DeleteFunc(slices.Clone(v.After), func(c history.Commit) bool {
		return !slices.ContainsFunc(v.Steps, func(s history.Step) bool { return s.Result == c.ID })
	})
	changed.Result = &result
	return changed.newCommits()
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
		if v.Command != history.CommandShape || isUnplannedFold(step) { // its other steps only repeat the user's plan
			steps[step.Result] = append(steps[step.Result], step)
		}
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
		return lines, len(lines) > 1 || v.Command == history.CommandShape && !old[c.ID]
	})
}

// isUnplannedFold recognises a commit that went into another as a shape dissolved the merges.
func isUnplannedFold(step history.Step) bool {
	return step.Action == history.ActionFold && step.Reason != shape.Planned && !step.Partial
}

// abridge lists commits, and cuts the middle out of long runs that nothing happens to.
func abridge(commits []history.Commit, show func(history.Commit) (lines []line, busy bool)) []line {
	var all, untouched []line
	flush := func() {
		if n := len(untouched); n > maxUntouched {
			untouched = []line{untouched[0], {dim(fmt.Sprintf("  ⋮        %d more", n-2))}, untouched[n-1]}
		}
		all, untouched = append(all, untouched...), nil
	}
	for _, c := range commits {
		if lines, busy := show(c); busy {
			flush()
			all = append(all, lines...)
		} else {
			untouched = append(untouched, lines...)
		}
	}
	flush()
	return all
}

// step shows what is done on the left and why on the right. A long reason goes on below.
// A long subject takes the whole line, unless it is on a screen and its commit lives on in another.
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
	whyColumn := max(v.width.columns-36, v.width.columns/2)
	room := whyColumn - columns(lead) - len("1234567  ") - 1
	lines := []line{{dim(lead), yellow(short(step.Commit)), plain("  " + pad(what, room) + " ")}}
	// One that fills its room would have only a space between it and the reason.
	alone := columns(what) >= room && (!v.width.cuts || step.Action == history.ActionDrop)
	if alone {
		lines[0][2] = plain("  " + v.width.subject(what, whyColumn-room-1))
	}
	for i, why := range wrap(step.Reason, v.width.columns-whyColumn) {
		if i > 0 || alone {
			lines = append(lines, line{dim(pad(below, whyColumn))})
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], cyan(why))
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

// droppedSteps gives the merges one line in a shape, whose user knows that it dissolves them all.
// One with edits of its own gets a row. Where those are now is the plan's doing, so it stands under no new commit.
func (v view) droppedSteps() (lines []line) {
	var merges []string
	for _, step := range v.Steps {
		if v.Command == history.CommandShape && step.Reason == report.ReasonDissolved {
			isItsEdit := func(other history.Step) bool { return other.Partial && other.Commit == step.Commit }
			if !slices.ContainsFunc(v.Steps, isItsEdit) {
				merges = append(merges, short(step.Commit))
				continue
			}
			step.Reason = "a merge, whose own edits are kept"
		}
		if v.Command == history.CommandShape && isUnplannedFold(step) && step.Result == "" {
			step.Action, step.Reason = history.ActionDrop, "it was part of "+short(step.Target)
		}
		if step.Action == history.ActionDrop {
			lines = append(lines, v.step("  ", "", step)...)
		}
	}
	if len(merges) > 0 {
		count := phrase.Count(len(merges), "merge")
		lines = append(lines, line{plain("  " + count + ", dissolved: "), yellow(phrase.Some(merges))})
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
