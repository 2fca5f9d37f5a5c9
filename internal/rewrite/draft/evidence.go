package draft

import (
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// Verdict is where the evidence says that a part belongs.
type Verdict struct {
	To     int // timeline.None if the part stays
	Reason string
	// Candidates are the slots that the part might belong to, if it stays.
	Candidates []int
	// ByPlace is set if only the part's file or folder speaks for To, and none of its lines.
	ByPlace bool
}

func goesTo(slot int, reason string) Verdict { return Verdict{To: slot, Reason: reason} }

// Stays is the verdict on a part that does not move.
func Stays(reason string, candidates ...int) Verdict {
	return Verdict{To: timeline.None, Reason: reason, Candidates: candidates}
}

// Final reports whether the matter is settled, so that weaker evidence is not asked.
func (v Verdict) Final() bool { return v.Reason != "" }

// Judge weighs the evidence for parts, among the slots that may take them.
type Judge struct {
	*Draft
	Takes func(slot int) bool
}

// says returns the words of a slot's message.
func (j Judge) says(slot int) terms {
	if j.words[slot] == nil {
		m := message.Parse(j.Groups[slot].Lead.Text())
		j.words[slot] = termsOf(m.Subject + " " + m.Prose)
	}
	return j.words[slot]
}

// ShareWords reports whether the messages of two slots have a word in common.
func (j Judge) ShareWords(a, b int) bool { return j.says(a).shared(j.says(b)) > 0 }

// ByOwner finds the commit that wrote the lines which a part changes.
func (j Judge) ByOwner(p *timeline.Part) (Verdict, error) {
	trace, err := j.Trace(p, timeline.Back)
	switch {
	case err != nil || trace.Owner == timeline.None || j.IsMerge(trace.Owner):
		return Stays(""), err
	case !j.Takes(trace.Owner):
		return Stays("it changes lines of a commit that stays too", trace.Owner), nil
	case p.KeptWhole:
		return goesTo(trace.Owner, "wrote "+path.Base(p.Path())+" last, which stays whole"), nil
	case len(p.Removed) > 0:
		return goesTo(trace.Owner, "changes lines that this commit wrote"), nil
	}
	return goesTo(trace.Owner, "changes a file that this commit made"), nil
}

// ByEmptyCommit finds an earlier commit that changes nothing, though its message
// speaks of the lines that a part inserts.
func (j Judge) ByEmptyCommit(p *timeline.Part) (Verdict, error) {
	empty := slices.DeleteFunc(slices.Clone(j.empty), func(slot int) bool { return slot > p.Slot || !j.Takes(slot) })
	if len(empty) == 0 || len(p.Removed) > 0 {
		return Stays(""), nil
	}
	slot := j.naming(p, empty)
	if slot == timeline.None {
		return Stays(""), nil
	}
	if ok, err := j.Reaches(p, slot); !ok {
		return Stays(""), err
	}
	return goesTo(slot, "it was empty, and its message fits"), nil
}

// ByLaterOwner finds the later commit that goes on with a part's lines or file.
func (j Judge) ByLaterOwner(p *timeline.Part) (Verdict, error) {
	if len(p.Changes) == 1 && !j.ChangedAfter(p.Slot, p.Path(), j.Takes) {
		return Stays(""), nil
	}
	trace, err := j.Trace(p, timeline.Ahead)
	if err != nil || trace.Owner == timeline.None || !j.Takes(trace.Owner) {
		return Stays(""), err
	}
	return goesTo(trace.Owner, "this commit goes on with its lines"), nil
}

// ByNeighbours finds the commit whose lines an insertion joins, looking in the given directions.
func (j Judge) ByNeighbours(p *timeline.Part, dirs ...timeline.Direction) (Verdict, error) {
	var neighbours []timeline.Neighbour
	for _, dir := range dirs {
		if dir == timeline.Ahead && !j.ChangedAfter(p.Slot, p.Path(), j.Takes) {
			continue
		}
		trace, err := j.Trace(p, dir)
		if err != nil {
			return Stays(""), err
		}
		neighbours = append(neighbours, trace.Neighbours...)
	}
	neighbours = slices.DeleteFunc(neighbours, func(n timeline.Neighbour) bool { return !j.Takes(n.Slot) })
	if len(neighbours) == 0 {
		return Stays(""), nil
	}
	slots := j.closest(p.Added, neighbours)
	if len(slots) > 1 {
		return Stays("its lines touch those of several commits", slots...), nil
	}
	return goesTo(slots[0], "adds to this commit's lines"), nil
}

// ByEarlierLines finds the commit that wrote a part's lines or, failing that, whose lines it joins.
func (j Judge) ByEarlierLines(p *timeline.Part) (Verdict, error) {
	if v, err := j.ByOwner(p); err != nil || v.Final() {
		return v, err
	}
	return j.ByNeighbours(p, timeline.Back)
}

// ByFile finds the only commit that touches a part's file or, of several, the
// only one whose message speaks of the lines that the part adds.
func (j Judge) ByFile(p *timeline.Part) Verdict {
	slots := slices.DeleteFunc(j.Touchers(p.Path()), func(slot int) bool { return !j.Takes(slot) })
	switch len(slots) {
	case 0:
		return Stays("")
	case 1:
		return goesTo(slots[0], "only this commit touches "+path.Base(p.Path()))
	}
	if named := j.naming(p, slots); named != timeline.None {
		return goesTo(named, "same file, and its message fits")
	}
	return Stays("several commits touch the file, and none these lines", slots...)
}

// naming returns the one slot whose message has the most of the words that a
// part brings, or None.
func (j Judge) naming(p *timeline.Part, slots []int) int {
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

// Folders holds, for each folder, the slots that touch something in or below it.
type Folders map[string][]int

// Folders lists the slots that may take parts, by folder.
func (j Judge) Folders() Folders {
	f := Folders{}
	for slot := range j.Groups {
		if !j.Takes(slot) {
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

// ByFolder finds the only commit that touches a part's folder. The top folder
// says nothing, since every commit is in it.
func (f Folders) ByFolder(p *timeline.Part) Verdict {
	switch dir := path.Dir(p.Path()); len(f[dir]) {
	case 0:
		return Stays("no other commit touches its lines, file or folder")
	case 1:
		return goesTo(f[dir][0], "only this commit touches "+dir+"/")
	default:
		return Stays("several commits touch the folder, and none the file", f[dir]...)
	}
}
