// Package timeline follows each file through a stretch of commits. It tells
// which commit owns a line, and moves hunks from one commit to another by
// editing the versions of the file in between.
//
// A slot is a commit's position in the stretch. Moves never change what the
// last slot leaves, so they cannot change the final tree.
package timeline

import (
	"maps"
	"path"
	"slices"
	"sort"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// None stands in for a slot where there is none: before the stretch, or no owner.
const None = -1

// Timeline is the versions of every file that a stretch changes.
type Timeline struct {
	store *odb.Store
	files map[string][]version
	// paths holds, for each slot, the files that have a version there.
	paths []map[string]bool
	// pinned files take turns with a directory of the same name, and never move.
	pinned map[string]bool

	diffs map[[2]object.ID][]linediff.Hunk
}

// version is what a file is from one slot until its next version. Each differs
// from the one before, and the first has slot None.
type version struct {
	slot  int
	entry object.Entry
}

// New builds the timeline of commits, given what each one changes.
func New(store *odb.Store, changes [][]object.Change) *Timeline {
	t := &Timeline{
		store: store, files: map[string][]version{}, pinned: map[string]bool{},
		diffs: map[[2]object.ID][]linediff.Hunk{},
	}
	for slot, diff := range changes {
		t.paths = append(t.paths, map[string]bool{})
		for _, c := range diff {
			if t.files[c.Path] == nil {
				t.files[c.Path] = []version{{None, c.Old}}
			}
			t.files[c.Path] = append(t.files[c.Path], version{slot, c.New})
			t.paths[slot][c.Path] = true
		}
	}
	for file := range t.files {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if t.files[dir] != nil {
				t.pinned[file], t.pinned[dir] = true, true
			}
		}
	}
	return t
}

// Paths lists the files that a slot now changes.
func (t *Timeline) Paths(slot int) []string { return slices.Sorted(maps.Keys(t.paths[slot])) }

// Changes lists what a slot now does.
func (t *Timeline) Changes(slot int) []object.Change {
	var changes []object.Change
	for _, file := range t.Paths(slot) {
		changes = append(changes, object.Change{Path: file, Old: t.at(file, slot-1), New: t.at(file, slot)})
	}
	return changes
}

// Touchers lists the slots that now change a file.
func (t *Timeline) Touchers(file string) []int {
	var slots []int
	for _, v := range t.files[file][1:] {
		slots = append(slots, v.slot)
	}
	return slots
}

// Prefetch reads, in one batch, every version of the files that these slots change.
func (t *Timeline) Prefetch(slots []int) error {
	var ids []object.ID
	seen := map[string]bool{}
	for _, slot := range slots {
		for _, c := range t.Changes(slot) {
			if seen[c.Path] || !c.Old.IsFile() || !c.New.IsFile() {
				continue
			}
			seen[c.Path] = true
			for _, v := range t.files[c.Path] {
				if v.entry.IsFile() {
					ids = append(ids, v.entry.ID)
				}
			}
		}
	}
	return t.store.Prefetch(ids)
}

// index returns which version of a file holds at a slot.
func (t *Timeline) index(file string, slot int) int {
	versions := t.files[file]
	return sort.Search(len(versions), func(i int) bool { return versions[i].slot > slot }) - 1
}

func (t *Timeline) at(file string, slot int) object.Entry {
	return t.files[file][t.index(file, slot)].entry
}

// splice replaces some of a file's versions, of which the first stays the same,
// and leaves out any that changes nothing.
func (t *Timeline) splice(file string, start, end int, versions []version) (undo func()) {
	old := slices.Clone(t.files[file][start:end])
	for _, v := range old[1:] {
		delete(t.paths[v.slot], file)
	}
	versions = slices.CompactFunc(versions, func(a, b version) bool { return a.entry == b.entry })
	for _, v := range versions[1:] {
		t.paths[v.slot][file] = true
	}
	t.files[file] = slices.Replace(t.files[file], start, end, versions...)
	return func() { t.splice(file, start, start+len(versions), old) }
}

// diff compares two versions by lines, and reports false unless both are text.
func (t *Timeline) diff(from, to object.Entry) ([]linediff.Hunk, bool, error) {
	if !from.IsFile() || !to.IsFile() {
		return nil, false, nil
	}
	key := [2]object.ID{from.ID, to.ID}
	if hunks, ok := t.diffs[key]; ok {
		return hunks, true, nil
	}
	a, ok, err := t.store.Text(from)
	if !ok {
		return nil, false, err
	}
	b, ok, err := t.store.Text(to)
	if !ok {
		return nil, false, err
	}
	t.diffs[key] = linediff.Diff(a, b)
	return t.diffs[key], true, nil
}
