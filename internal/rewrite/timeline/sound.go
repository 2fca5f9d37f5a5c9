package timeline

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/sound"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// maxChecked is the most trees of one move that are checked. Of a longer move, only those are
// checked in which a part arrives, and the last.
const maxChecked = 16

// Try is [Timeline.Move], but also returns a flaw of the trees that the moves have made, if they have one.
// With onlySure, it passes over those that are mere doubts.
func (t *Timeline) Try(moves []Move, onlySure bool) (undo func(), flaw *sound.Flaw, err error) {
	undo, old, err := t.move(moves)
	if err != nil || !slices.ContainsFunc(moves, func(m Move) bool { return !m.Part.isInert() }) ||
		t.onlySquashed(moves) {
		return undo, nil, err
	}
	if t.checker == nil {
		t.checker = sound.NewChecker(versionSource{&t.contents})
	}
	for _, slot := range t.slotsToCheck(moves) {
		files, err := t.treesAround(slot, moves[0].Part.Slot, old)
		if err == nil {
			flaw, err = t.checker.Check(files)
		}
		if err != nil {
			undo()
			return nil, nil, err
		}
		if flaw != nil && (flaw.Sure || !onlySure) {
			return undo, flaw, nil
		}
	}
	return undo, nil, nil
}

func (p *Part) isInert() bool { return p.hunk != nil && sound.Inert(p.Path(), p.Removed, p.Added) }

// Crossed returns the slots whose trees moves change: from the first up to, but not, the last.
func Crossed(moves []Move) (first, last int) {
	first, last = moves[0].Part.Slot, moves[0].Part.Slot
	for _, m := range moves {
		first, last = min(first, m.To), max(last, m.To)
	}
	return first, last
}

// onlySquashed reports whether moves have put all of a slot into the next that changes anything, which makes
// no new tree.
func (t *Timeline) onlySquashed(moves []Move) bool {
	first, last := Crossed(moves)
	changes := func(paths map[string]bool) bool { return len(paths) > 0 }
	return !changes(t.paths[moves[0].Part.Slot]) && !slices.ContainsFunc(t.paths[first+1:last], changes)
}

func (t *Timeline) slotsToCheck(moves []Move) (slots []int) {
	first, last := Crossed(moves)
	for slot := first; slot < last; slot++ {
		if len(t.paths[slot]) > 0 {
			slots = append(slots, slot)
		}
	}
	if len(slots) <= maxChecked {
		return slots
	}
	first, last = slots[0], slots[len(slots)-1]
	return slices.DeleteFunc(slots, func(slot int) bool {
		return slot != first && slot != last && !slices.ContainsFunc(moves, func(m Move) bool { return m.To == slot })
	})
}

// treesAround sets the tree of a slot between the two that it is made of, after parts of
// another slot have crossed it. old has the versions that this replaced.
func (t *Timeline) treesAround(slot, from int, old map[string]replaced) ([]sound.File, error) {
	paths := map[string]bool{}
	for _, changed := range t.paths[min(slot+1, from) : max(slot, from)+1] {
		maps.Copy(paths, changed)
	}
	for file := range old {
		paths[file] = true
	}
	var files []sound.File
	for _, file := range slices.Sorted(maps.Keys(paths)) {
		f := sound.File{Path: file, Before: t.at(file, slot), Made: t.at(file, slot), After: t.at(file, from)}
		for _, v := range old[file].versions {
			if v.slot <= slot && slot < old[file].until {
				f.Before = v.entry
			}
		}
		if slot >= from { // the parts were held back, and so they are what comes late
			f.Before, f.After = t.at(file, from-1), f.Before
		}
		if f.Made.Exists() && !f.After.Exists() { // what a rename has taken away is there under another name
			f.Others = t.additionsAt(from, paths)
		}
		for _, written := range []object.Entry{f.Before, f.After} {
			if same, err := t.same(f.Made, written); err != nil {
				return nil, err
			} else if same {
				f.Made = written
			}
		}
		files = append(files, f)
	}
	return files, nil
}

// additionsAt returns the versions, at a slot, of those of some files that the base does not have.
func (t *Timeline) additionsAt(slot int, files map[string]bool) (added []object.Entry) {
	for file := range files {
		if entry := t.at(file, slot); entry.Exists() && !t.at(file, None).Exists() {
			added = append(added, entry)
		}
	}
	return added
}

// versionSource lets a checker read the versions that are not in the store.
type versionSource struct{ *contents }

func (s versionSource) Text(entry object.Entry) (linediff.Text, bool, error) { return s.text(entry) }

func (s versionSource) Prefetch(ids []object.ID) error {
	return s.store.Prefetch(slices.DeleteFunc(ids, isUnsaved))
}
