package planner

import (
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// verdict is where the evidence says that a part belongs.
type verdict struct {
	to     int // timeline.None if the part stays
	reason string
	// candidates are the slots that the part might belong to, if it stays.
	candidates []int
	// beyondMerge is set if it might belong to another stretch.
	beyondMerge bool
}

func goesTo(slot int, reason string) verdict { return verdict{to: slot, reason: reason} }

func stays(reason string, candidates ...int) verdict {
	return verdict{to: timeline.None, reason: reason, candidates: candidates}
}

// decisive reports whether weaker evidence is not to be heard.
func (v verdict) decisive() bool { return v.reason != "" }

// judge weighs the evidence for parts, among the slots that may take them.
type judge struct {
	*draft
	takes func(slot int) bool
}

// says returns the words of a slot's message.
func (j judge) says(slot int) terms {
	m := message.Parse(j.groups[slot].Lead.Text())
	return termsOf(m.Subject + " " + m.Prose)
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

// byPromise finds an earlier commit that changes nothing, though its message
// speaks of the lines that a part inserts.
func (j judge) byPromise(p *timeline.Part) (verdict, error) {
	empty := slices.DeleteFunc(slices.Clone(j.empty), func(slot int) bool { return slot > p.Slot || !j.takes(slot) })
	slot := j.naming(p, empty)
	if slot == timeline.None || len(p.Removed) > 0 {
		return stays(""), nil
	}
	if ok, err := j.Reaches(p, slot); !ok {
		return stays(""), err
	}
	return goesTo(slot, "it was empty, and its message fits"), nil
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
	slots := j.closest(p.Added, neighbours)
	if len(slots) > 1 {
		return stays("its lines touch those of several commits", slots...), nil
	}
	return goesTo(slots[0], "adds to this commit's lines"), nil
}

// byFile finds the only commit that touches a part's file or, of several, the
// only one whose message speaks of the lines that the part adds.
func (j judge) byFile(p *timeline.Part) verdict {
	slots := slices.DeleteFunc(j.Touchers(p.Path()), func(slot int) bool { return !j.takes(slot) })
	switch named := j.naming(p, slots); {
	case len(slots) == 0:
		return stays("")
	case len(slots) == 1:
		return goesTo(slots[0], "only this commit touches "+path.Base(p.Path()))
	case named != timeline.None:
		return goesTo(named, "same file, and its message fits")
	}
	return stays("several commits touch the file, and none these lines", slots...)
}

// naming returns the one slot whose message has the most of the words that a
// part brings, or None.
func (j judge) naming(p *timeline.Part, slots []int) int {
	words := termsOfLines(p.Added)
	for word := range termsOfLines(p.Removed) {
		delete(words, word)
	}
	score := func(slot int) int { return words.shared(j.says(slot)) }
	if slots = best(slots, score); len(slots) != 1 || score(slots[0]) == 0 {
		return timeline.None
	}
	return slots[0]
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

// territory holds the stretches that change each file, and each folder, named
// with a final slash. A timeline sees one stretch, and would take a commit for
// the only one in a file that the branch also works on beyond a merge.
type territory map[string][]*plan.Stretch

func (p *Planner) territory() (territory, error) {
	t, stretches := territory{}, p.OwnStretches()
	if len(stretches) < 2 {
		return t, nil
	}
	for _, s := range stretches {
		before, err := p.Store.ParentTree(s.Commits[0])
		if err != nil {
			return nil, err
		}
		changes, err := p.Store.Diff(before, s.Tree)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			t[c.Path] = append(t[c.Path], s)
			for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
				t[dir+"/"] = append(t[dir+"/"], s)
			}
		}
	}
	return t, nil
}

// touches reports whether any stretch but one changes a file or folder.
func (t territory) touches(name string, but *plan.Stretch) bool {
	return slices.ContainsFunc(t[name], func(s *plan.Stretch) bool { return s != but })
}
