package planner

import (
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/linediff"
	"github.com/git-zerg/git-zerg/internal/timeline"
)

// verdict is where the evidence says that a part belongs.
type verdict struct {
	to     int // timeline.None if the part stays
	reason string
	// candidates are the slots that the part might belong to, if it stays.
	candidates []int
}

func goesTo(slot int, reason string) verdict { return verdict{to: slot, reason: reason} }

func stays(reason string, candidates ...int) verdict {
	return verdict{to: timeline.None, reason: reason, candidates: candidates}
}

// decisive reports whether weaker evidence is not to be heard.
func (v verdict) decisive() bool { return v.reason != "" }

// judge weighs the evidence for parts, among the slots that may take them.
type judge struct {
	*timeline.Timeline
	takes func(slot int) bool
}

// byOwner finds the commit that wrote the lines which a part changes.
func (j judge) byOwner(p *timeline.Part) (verdict, error) {
	trace, err := j.Trace(p, timeline.Back)
	switch {
	case err != nil || trace.Owner == timeline.None:
		return stays(""), err
	case !j.takes(trace.Owner):
		return stays("it changes lines of a commit that stays too", trace.Owner), nil
	case len(p.Removed) > 0:
		return goesTo(trace.Owner, "changes lines that this commit wrote"), nil
	}
	return goesTo(trace.Owner, "changes a file that this commit made"), nil
}

// byHeir finds the later commit that goes on with a part's lines or file.
func (j judge) byHeir(p *timeline.Part) (verdict, error) {
	trace, err := j.Trace(p, timeline.Ahead)
	if err != nil || trace.Owner == timeline.None || !j.takes(trace.Owner) {
		return stays(""), err
	}
	return goesTo(trace.Owner, "this commit goes on with its lines"), nil
}

// byNeighbours finds the commit whose lines an insertion joins, looking in the given directions.
func (j judge) byNeighbours(p *timeline.Part, dirs ...timeline.Direction) (verdict, error) {
	var neighbours []timeline.Neighbour
	for _, dir := range dirs {
		trace, err := j.Trace(p, dir)
		if err != nil {
			return stays(""), err
		}
		neighbours = append(neighbours, trace.Neighbours...)
	}
	neighbours = slices.DeleteFunc(neighbours, func(n timeline.Neighbour) bool { return !j.takes(n.Slot) })
	if len(neighbours) == 0 {
		return stays(""), nil
	}
	slots := closest(p.Added, neighbours)
	if len(slots) > 1 {
		return stays("its lines touch those of several commits", slots...), nil
	}
	return goesTo(slots[0], "adds to this commit's lines"), nil
}

// closest returns the slots of the neighbours that have the best claim to added lines.
func closest(added linediff.Text, neighbours []timeline.Neighbour) []int {
	for _, claims := range []func(timeline.Neighbour) bool{
		func(n timeline.Neighbour) bool { return joins(added, n) },
	} {
		if some := slices.DeleteFunc(slices.Clone(neighbours), func(n timeline.Neighbour) bool { return !claims(n) }); len(some) > 0 {
			neighbours = some
		}
	}
	var slots []int
	for _, n := range neighbours {
		slots = append(slots, n.Slot)
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// joins reports whether no blank line parts added lines from a neighbour's.
func joins(added linediff.Text, n timeline.Neighbour) bool {
	if len(n.Near) == 0 || len(added) == 0 {
		return len(n.Far) > 0
	}
	return n.Above > 0 && !n.Near[n.Above-1].IsBlank() && !added[0].IsBlank() ||
		n.Above < len(n.Near) && !n.Near[n.Above].IsBlank() && !added[len(added)-1].IsBlank()
}

// byFile finds the only commit that touches a part's file.
func (j judge) byFile(p *timeline.Part) verdict {
	switch slots := slices.DeleteFunc(j.Touchers(p.Path()), func(slot int) bool { return !j.takes(slot) }); len(slots) {
	case 0:
		return stays("")
	case 1:
		return goesTo(slots[0], "only this commit touches "+path.Base(p.Path()))
	default:
		return stays("several commits touch the file, and none these lines", slots...)
	}
}

// folders holds, for each folder, the slots that touch something in or below it.
type folders map[string][]int

func (j judge) folders(slots int) folders {
	f := folders{}
	for slot := range slots {
		if !j.takes(slot) {
			continue
		}
		for _, file := range j.Paths(slot) {
			for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
				if n := len(f[dir]); n == 0 || f[dir][n-1] != slot {
					f[dir] = append(f[dir], slot)
				}
			}
		}
	}
	return f
}

// byFolder finds the only commit that touches a part's folder. The top folder
// says nothing, since every commit is in it.
func (f folders) byFolder(p *timeline.Part) verdict {
	switch dir := path.Dir(p.Path()); len(f[dir]) {
	case 0:
		return stays("no other commit touches its lines, file or folder")
	case 1:
		return goesTo(f[dir][0], "only this commit touches "+dir+"/")
	default:
		return stays("several commits touch the folder, and none the file", f[dir]...)
	}
}
