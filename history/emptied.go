package history

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// warnIfEmptied names the branches that had commits of their own, and have none once those in the range have moved along.
func (r *rewrite) warnIfEmptied(written *commits.History, moves []git.RefUpdate) {
	place := map[object.ID]int{}
	for i, c := range r.original {
		place[c.ID] = i
	}
	branches := slices.Clone(moves)
	for _, b := range r.stacked {
		if tip := r.refs[b.name].ID; r.newPlace(written, tip) == tip {
			branches = append(branches, git.RefUpdate{Name: b.name, Old: tip, New: tip})
		}
	}
	if len(branches) < 2 || !r.movesAlong {
		return
	}
	slices.SortStableFunc(branches, func(a, b git.RefUpdate) int { return place[a.Old] - place[b.Old] })
	var emptied []string
	for i, b := range branches {
		isOnBase := !slices.ContainsFunc(r.result.After, func(c Commit) bool { return c.ID == string(b.New) })
		if isOnBase || slices.ContainsFunc(branches[:i], func(lower git.RefUpdate) bool { return lower.New == b.New && lower.Old != b.Old }) {
			emptied = append(emptied, shortName(b.Name))
		}
	}
	if len(emptied) == 0 {
		return
	}
	text := "these branches are left with no commits of their own: " + phrase.Some(emptied)
	if command := r.swapCommand(written, branches, place); command != "" {
		text += "; to give each its own again, in the new order, run: " + command
	}
	r.warn(text)
}

// swapCommand returns the command that puts each branch on the last of its own commits, or "" unless
// whole branches have changed places. The branches come bottom first, and place numbers the old commits.
//
// A rewrite does not do this itself, since the current branch would end on another tree.
func (r *rewrite) swapCommand(written *commits.History, branches []git.RefUpdate, place map[object.ID]int) string {
	if r.opts.DryRun || r.hasMerges() {
		return ""
	}
	var order []int // of the branches, in the new history
	tips := map[int]object.ID{}
	for _, g := range plan.Groups(r.planner.Stretches) {
		for _, source := range g.Sources() {
			owner := slices.IndexFunc(branches, func(b git.RefUpdate) bool { return place[b.Old] >= place[source.KnownAs()] })
			if tips[owner] = written.Commits[g].ID; len(order) == 0 || order[len(order)-1] != owner {
				order = append(order, owner)
			}
		}
	}
	if len(order) != len(branches) || len(tips) != len(branches) || slices.IsSorted(order) {
		return ""
	}
	top, steps := order[len(order)-1], []string{}
	if name := shortName(branches[top].Name); name != r.repo.Branch {
		steps = append(steps, "git switch "+phrase.Quote(name))
	}
	for n, i := range order {
		if n > 0 && tips[i] == tips[order[n-1]] { // they were squashed together
			return ""
		}
		if tips[i] != branches[i].New {
			steps = append(steps, "git branch -f "+phrase.Quote(shortName(branches[i].Name))+" "+tips[i].Short())
		}
	}
	return strings.Join(steps, " && ")
}
