// Package timeline follows each file through a line of commits. It tells which
// commit wrote a line, and moves hunks from one commit to another by editing the
// versions of the file in between.
//
// A slot is a commit's position in the line. Here "typo" corrects what slot 0
// wrote, so its hunk is applied to the versions of slots 0 and 1:
//
//	slot     0: add a   1: add b   2: typo
//	before   aa1        aa1 b      a1 b
//	after    a1         a1 b       a1 b     slot 2 now changes nothing
//
// No move changes what the last slot leaves, so none can change the final tree.
package timeline

import (
	"maps"
	"path"
	"slices"
	"sort"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/sound"
)

// None stands in for a slot where there is none: before the first, or no owner.
const None = -1

// Timeline is the versions of every file that some commits change.
type Timeline struct {
	Fences []Fence
	// Whole holds files that must not be cut into hunks. LFS pointers and the usual
	// lock and generated files are known without it.
	Whole map[string]bool

	contents
	files map[string][]version
	// paths holds, for each slot, the files that have a version there.
	paths []map[string]bool
	// revisions holds, for each file, the number of the last splice in it.
	revisions map[string]int
	splices   int
	// pinned files take turns with a directory of the same name, and never move.
	pinned map[string]bool
	// checker is made by the first move that needs it.
	checker *sound.Checker
}

// version is what a file is from one slot until its next version. Each differs
// from the one before, and the first has slot None.
type version struct {
	slot  int
	entry object.Entry
	// change is the diff from the version before, once it has been asked for.
	change *fileDiff
}

// New builds the timeline of commits, given what each one changes.
func New(store *odb.Store, changes [][]object.Change) *Timeline {
	t := &Timeline{
		contents:  contents{store: store, unsaved: map[object.ID]*unsavedText{}, diffs: map[[2]object.ID]*fileDiff{}},
		files:     map[string][]version{},
		pinned:    map[string]bool{},
		Whole:     map[string]bool{},
		revisions: map[string]int{},
	}
	for slot, diff := range changes {
		t.paths = append(t.paths, map[string]bool{})
		for _, c := range diff {
			if t.files[c.Path] == nil {
				t.files[c.Path] = []version{{slot: None, entry: c.Old}}
			}
			t.files[c.Path] = append(t.files[c.Path], version{slot: slot, entry: c.New})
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

// ChangesAnything reports whether a slot now changes a file.
func (t *Timeline) ChangesAnything(slot int) bool { return len(t.paths[slot]) > 0 }

// Changes lists what a slot now does, and puts the contents that it leaves in the store.
func (t *Timeline) Changes(slot int) []object.Change {
	changes := t.changes(slot)
	for i, c := range changes {
		changes[i].Old, changes[i].New = t.save(c.Old), t.save(c.New)
	}
	return changes
}

// changes is Changes with ids that may mean something only to the timeline.
func (t *Timeline) changes(slot int) []object.Change {
	var changes []object.Change
	for _, file := range t.Paths(slot) {
		changes = append(changes, object.Change{Path: file, Old: t.at(file, slot-1), New: t.at(file, slot)})
	}
	return changes
}

// Touchers lists the slots that now change a file.
func (t *Timeline) Touchers(file string) []int {
	slots := make([]int, 0, len(t.files[file]))
	for _, v := range t.files[file][1:] {
		slots = append(slots, v.slot)
	}
	return slots
}

// Revision returns a number that changes whenever a move touches one of a slot's files.
func (t *Timeline) Revision(slot int) (revision int) {
	for file := range t.paths[slot] {
		revision += t.revisions[file]
	}
	return revision
}

// ChangedAfter reports whether any later slot that counts changes a file.
func (t *Timeline) ChangedAfter(slot int, file string, counts func(slot int) bool) bool {
	return slices.ContainsFunc(t.files[file][t.index(file, slot)+1:], func(v version) bool { return counts(v.slot) })
}

// Prefetch reads, in one batch, every version of the files that these slots change.
func (t *Timeline) Prefetch(slots []int) error {
	var ids []object.ID
	seen := map[string]bool{}
	for _, slot := range slots {
		for _, c := range t.changes(slot) {
			if seen[c.Path] || !c.Old.IsFile() || !c.New.IsFile() {
				continue
			}
			seen[c.Path] = true
			for _, v := range t.files[c.Path] {
				if v.entry.IsFile() && !isUnsaved(v.entry.ID) {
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

// splice replaces some of a file's versions, of which the first stays the same.
func (t *Timeline) splice(file string, start, end int, versions []version) (undo func()) {
	old := slices.Clone(t.files[file][start:end])
	for _, v := range old[1:] {
		delete(t.paths[v.slot], file)
	}
	for _, v := range versions[1:] {
		t.paths[v.slot][file] = true
	}
	t.splices++
	t.revisions[file] = t.splices
	t.use(old, -1)
	t.use(versions, 1)
	t.files[file] = slices.Replace(t.files[file], start, end, versions...)
	return func() { t.splice(file, start, start+len(versions), old) }
}
