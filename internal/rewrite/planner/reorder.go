package planner

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Reorder puts the named commits in this order. The others stay where they are.
func (p *Planner) Reorder(commits []*object.Commit) error {
	if len(commits) == 1 {
		return failure.Usage.Errorf("one commit has no order; the named commits change places among themselves").
			Next("name two or more, oldest first", advice.Zerg("rewrite", "reorder").Needing("COMMITS"))
	}
	s, err := p.commonStretch(commits)
	if err != nil {
		return err
	}
	named := map[*object.Commit]bool{}
	for _, c := range commits {
		named[c] = true
	}
	for _, g := range s.Groups {
		if named[g.Lead] {
			g.Lead, commits = commits[0], commits[1:]
		}
	}
	for g := range p.Moved(s) {
		g.Reason = "to give the named order"
	}
	return nil
}

// ReorderByArea groups commits by area, in the order that areas first appear,
// and then by type. No commit passes one that it depends on, or leaves its stacked branch.
func (p *Planner) ReorderByArea() error {
	marks := p.Marks()
	for _, s := range p.OwnStretches() {
		changes, err := p.Store.Changes(s.Commits)
		if err != nil {
			return err
		}
		needs, layers := dependencies(changes), p.Layers(s)
		type rank struct{ area, kind int }
		ranks := make([]rank, len(s.Commits))
		areas := map[string]int{}
		for i, c := range s.Commits {
			subject := describe(c.Subject(), changes[i])
			area := cmp.Or(subject.Scope, mainArea(changes[i]))
			if _, seen := areas[area]; !seen {
				areas[area] = len(areas)
			}
			ranks[i] = rank{areas[area], slices.Index(message.Types(), subject.Type)}
			s.Groups[i].Reason = fmt.Sprintf("%s in %s", subject.Type, cmp.Or(area, "the top folder"))
			if target := marks[c].Target; target != nil && p.StretchOf(target.ID) == s {
				j := slices.Index(s.Commits, target)
				ranks[i], needs[i], s.Groups[i].Reason = ranks[j], append(needs[i], j), "goes with its target"
			}
		}
		s.Groups = sortAfter(s.Groups, needs, func(i, j int) int {
			return cmp.Or(layers[i]-layers[j], ranks[i].area-ranks[j].area, ranks[i].kind-ranks[j].kind, i-j)
		})
	}
	return nil
}

// sortAfter sorts groups by compare, as far as each can come after those it needs.
func sortAfter(groups []*plan.Group, needs [][]int, compare func(i, j int) int) []*plan.Group {
	var ready []int
	release := func(i int) {
		at, _ := slices.BinarySearchFunc(ready, i, compare)
		ready = slices.Insert(ready, at, i)
	}
	waiting, neededBy := make([]int, len(groups)), make([][]int, len(groups))
	for i := range groups {
		for _, j := range needs[i] {
			neededBy[j] = append(neededBy[j], i)
		}
		waiting[i] = len(needs[i])
		if waiting[i] == 0 {
			release(i)
		}
	}
	var sorted []*plan.Group
	for len(ready) > 0 {
		next := ready[0]
		ready, sorted = ready[1:], append(sorted, groups[next])
		for _, i := range neededBy[next] {
			if waiting[i]--; waiting[i] == 0 {
				release(i)
			}
		}
	}
	return sorted
}

// dependencies lists, for each commit, earlier ones that it must stay after:
// those that change one of its files, or may have renamed a directory above one.
// Whole files count, because edits that merge cleanly can still need each other.
func dependencies(changes [][]object.Change) [][]int {
	needs := make([][]int, len(changes))
	writer, readers := map[string]int{}, map[string][]int{}
	for i, diff := range changes {
		reads, writes := footprint(diff)
		for name := range reads {
			if j, ok := writer[name]; ok {
				needs[i] = append(needs[i], j)
			}
		}
		for name := range writes {
			needs[i] = append(needs[i], readers[name]...)
			writer[name], readers[name] = i, nil
		}
		for name := range reads {
			readers[name] = append(readers[name], i)
		}
	}
	return needs
}

// footprint returns the names that a commit relies on, and those that it changes.
func footprint(diff []object.Change) (reads, writes map[string]bool) {
	reads, writes = map[string]bool{}, map[string]bool{}
	mayRename := slices.ContainsFunc(diff, func(c object.Change) bool { return !c.Old.Exists() }) &&
		slices.ContainsFunc(diff, func(c object.Change) bool { return !c.New.Exists() })
	for _, c := range diff {
		writes[c.Path] = true
		if dir := path.Dir(c.Path); mayRename && c.Old.Exists() != c.New.Exists() && dir != "." {
			writes[dir] = true
		}
		for name := c.Path; name != "."; name = path.Dir(name) {
			reads[name] = true
		}
	}
	return reads, writes
}
