package timeline

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Move sends a part to a slot that it reaches.
type Move struct {
	Part *Part
	To   int
}

// edit changes a file for the slots from one up to another.
type edit struct {
	from, until int
	hunk        *linediff.Edit
	whole       object.Entry // if there is no hunk
}

// Move makes moves, which are of one slot's parts, in their order, and all in
// one direction. It returns a function that takes them back, if it is called
// before the next move.
func (t *Timeline) Move(moves []Move) (undo func(), err error) {
	undo, _, err = t.move(moves)
	return undo, err
}

// replaced is the versions that a file had before a move, which changed nothing from some slot on.
type replaced struct {
	versions []version
	until    int
}

// move also returns, for each file that it edits, the versions that it has replaced.
func (t *Timeline) move(moves []Move) (undo func(), old map[string]replaced, err error) {
	t.sweep()
	edits := map[string][]edit{}
	for _, m := range moves {
		if err := t.addEdits(edits, m); err != nil {
			return nil, nil, err
		}
	}
	var undos []func()
	old = map[string]replaced{}
	for file, edits := range edits {
		start, end := t.window(file, edits)
		versions, err := t.edited(file, t.files[file][start:end], edits)
		if err != nil {
			return nil, nil, err
		}
		until := slices.MaxFunc(edits, func(a, b edit) int { return a.until - b.until }).until
		old[file] = replaced{slices.Clone(t.files[file][start:end]), until}
		undos = append(undos, t.splice(file, start, end, versions))
	}
	return func() {
		for _, undo := range undos {
			undo()
		}
	}, old, nil
}

// addEdits makes the part early, in the slots from its target on; or holds it
// back, in the slots up to its target.
func (t *Timeline) addEdits(edits map[string][]edit, m Move) error {
	p, dir := m.Part, m.Part.towards(m.To)
	from, until := min(p.Slot, m.To), max(p.Slot, m.To)
	if p.hunk == nil {
		for _, c := range p.Changes {
			entry := c.New
			if dir == Ahead {
				entry = c.Old
			}
			edits[c.Path] = append(edits[c.Path], edit{from: from, until: until, whole: entry})
		}
		return nil
	}
	var places []place
	err := t.traceHunk(&Trace{Limit: None}, p, dir, func(at place) bool {
		places = append(places, at)
		return dir == Back && at.from > from || dir == Ahead && at.until < until
	})
	if err != nil {
		return err
	}
	lines := p.Added
	if dir == Ahead {
		lines = p.Removed
	}
	for _, s := range places {
		e := edit{from: max(from, s.from), until: min(until, s.until), hunk: &linediff.Edit{At: s.at, Lines: lines}}
		if e.from < e.until {
			edits[s.file] = append(edits[s.file], e)
		}
	}
	return nil
}

// window returns the indexes of the versions that edits can touch, and of the one
// before. A move costs no more than that, however many commits change the file.
func (t *Timeline) window(file string, edits []edit) (start, end int) {
	from, until := edits[0].from, edits[0].until
	for _, e := range edits {
		from, until = min(from, e.from), max(until, e.until)
	}
	return t.index(file, from-1), t.index(file, until) + 1
}

// edited returns a window of versions after edits, with a new one wherever an edit starts or ends.
func (t *Timeline) edited(file string, window []version, edits []edit) ([]version, error) {
	var slots []int
	for _, v := range window {
		slots = append(slots, v.slot)
	}
	for _, e := range edits {
		slots = append(slots, e.from, e.until)
	}
	slices.Sort(slots)
	slots = slices.Compact(slots)
	versions := make([]version, len(slots))
	hunks := make([][]linediff.Edit, len(slots))
	for i, slot := range slots {
		versions[i] = version{slot: slot, entry: t.at(file, slot)}
	}
	for _, e := range edits {
		for i, _ := slices.BinarySearch(slots, e.from); slots[i] < e.until; i++ {
			if e.hunk == nil {
				versions[i].entry = e.whole
			} else {
				hunks[i] = append(hunks[i], *e.hunk)
			}
		}
	}
	for i := range versions {
		if len(hunks[i]) == 0 {
			continue
		}
		text, _, err := t.text(versions[i].entry)
		if err != nil {
			return nil, err
		}
		versions[i].entry.ID = t.put(text.Edited(disjoint(hunks[i])))
	}
	return t.withoutRepeats(versions)
}

// withoutRepeats leaves out the versions that change nothing.
func (t *Timeline) withoutRepeats(versions []version) ([]version, error) {
	kept := versions[:1]
	for _, v := range versions[1:] {
		last := &kept[len(kept)-1]
		switch same, err := t.same(last.entry, v.entry); {
		case err != nil:
			return nil, err
		case !same:
			kept = append(kept, v)
		case !isUnsaved(v.entry.ID):
			last.entry = v.entry // which spares hashing it
		}
	}
	return kept, nil
}

// disjoint orders edits and drops any that overlaps another, as two can when
// they come from two copies of one renamed file. What is dropped here stays in
// the copy's own slot.
func disjoint(edits []linediff.Edit) []linediff.Edit {
	slices.SortStableFunc(edits, func(a, b linediff.Edit) int { return a.At.Start - b.At.Start })
	end := 0
	return slices.DeleteFunc(edits, func(e linediff.Edit) bool {
		overlaps := e.At.Start < end
		end = max(end, e.At.End)
		return overlaps
	})
}
