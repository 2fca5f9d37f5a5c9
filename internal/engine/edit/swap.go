package edit

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// As a rule a branch ends on the newest commit that holds any of its history, so that it loses no
// work. Where whole branches have changed places, that would leave one with nothing of its own:
//
//	main ── A ── B         by the rule   main ── B' ── A'           a swap   main ── B' ── A'
//	        aa   bb                                    aa, bb                        bb    aa

// swap returns the entries for branches that have changed places, bottom first, or nil if none have.
func swap(s subject, p planned, w *ranges.Written, branches []insider) (entries []restack.Entry) {
	if p.HasMerges() || p.work != nil || len(p.stops.edited) > 0 {
		return nil
	}
	branches, position := bottomFirst(p.Range, branches)
	var owners [][]int
	last := map[int]object.ID{} // of each branch's commits, in the new order
	for _, g := range plan.Groups(p.Planner.Stretches) {
		var ofGroup []int
		for _, source := range g.Sources() {
			id := source.KnownAs()
			owner := slices.IndexFunc(branches, func(b insider) bool { return position[b.tip] >= position[id] })
			ofGroup, last[owner] = append(ofGroup, owner), id
		}
		owners = append(owners, ofGroup)
	}
	order := newOrder(owners, len(branches))
	if order == nil || slices.ContainsFunc(branches, func(b insider) bool { return s.snapshot.Branch(b.name) == nil }) {
		return nil
	}
	bottom := s.snapshot.Branch(branches[0].name)
	parent, fork := bottom.ParentName(), bottom.Fork
	for _, i := range order {
		at := restack.At{Commit: w.Holder(last[i]), Fork: fork}
		entries = append(entries, restack.Entry{Name: branches[i].name, Parent: parent, End: at})
		parent, fork = branches[i].name, at.Commit
	}
	return entries
}

// newOrder returns the order of some branches, given those that each new commit is made from. It is
// nil if they have kept their order, or unless each has its commits together and to itself.
func newOrder(owners [][]int, branches int) (order []int) {
	for _, ofCommit := range owners {
		owner := ofCommit[0]
		switch {
		case slices.Min(ofCommit) != slices.Max(ofCommit):
			return nil
		case !slices.Contains(order, owner):
			order = append(order, owner)
		case order[len(order)-1] != owner:
			return nil
		}
	}
	if len(order) != branches || slices.IsSorted(order) {
		return nil
	}
	return order
}

// bottomFirst sorts branches by where they stood, and numbers the old commits.
func bottomFirst(r *ranges.Range, branches []insider) ([]insider, map[object.ID]int) {
	position := map[object.ID]int{}
	for i, c := range r.Original {
		position[c.ID] = i
	}
	return slices.SortedStableFunc(slices.Values(branches), func(a, b insider) int {
		return position[a.tip] - position[b.tip]
	}), position
}

// emptied names the branches that had commits of their own, and have none in their new places.
func emptied(w *ranges.Written, branches []insider) (names []string) {
	branches, _ = bottomFirst(w.Range, branches)
	made := map[object.ID]bool{}
	for _, g := range plan.Groups(w.Planner.Stretches) {
		made[w.CommitOf(g).ID] = true
	}
	for i, b := range branches {
		endsOnLower := slices.ContainsFunc(branches[:i], func(lower insider) bool {
			return w.Place(lower.tip) == w.Place(b.tip) && lower.tip != b.tip
		})
		if endsOnLower || !made[w.Place(b.tip)] {
			names = append(names, b.name)
		}
	}
	return names
}
