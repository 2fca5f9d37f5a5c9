package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	// maxBefore is the longest "Before" list worth its room: "After" names the same commits.
	maxBefore = 20
	// fewSteps is the most that a rewrite may have and be shown by its steps alone.
	fewSteps = 3
)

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
