package planner

import (
	"cmp"
	"path"

	"github.com/git-zerg/git-zerg/internal/object"
)

// partition sorts changes by a key of their path. A file and the directory that
// takes its name cannot exist together, so they go by the file's key; both halves
// of a rename go by the new path's.
func partition[K comparable](changes []object.Change, key func(string) K) map[K][]object.Change {
	files := map[string]bool{}
	for _, c := range changes {
		files[c.Path] = true
	}
	sets, renamed := map[K][]object.Change{}, renames(changes)
	for _, c := range changes {
		name := cmp.Or(renamed[c.Path], c.Path)
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if files[dir] {
				name = dir
			}
		}
		sets[key(name)] = append(sets[key(name)], c)
	}
	return sets
}

// renames maps deleted files to added ones: the only pair with the same contents
// or, for a file that was edited as it moved, the only pair with the same name.
func renames(changes []object.Change) map[string]string {
	found, taken := map[string]string{}, map[string]bool{}
	for _, likeness := range []func(object.Change) string{
		func(c object.Change) string { return string(cmp.Or(c.Old.ID, c.New.ID)) },
		func(c object.Change) string { return path.Base(c.Path) },
	} {
		deleted, added := map[string][]string{}, map[string][]string{}
		for _, c := range changes {
			switch key := likeness(c); {
			case taken[c.Path]:
			case !c.New.Exists():
				deleted[key] = append(deleted[key], c.Path)
			case !c.Old.Exists():
				added[key] = append(added[key], c.Path)
			}
		}
		for key, from := range deleted {
			if to := added[key]; len(from) == 1 && len(to) == 1 {
				found[from[0]], taken[from[0]], taken[to[0]] = to[0], true, true
			}
		}
	}
	return found
}
