package planner

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// ties maps the path of a change that cannot stand alone to the one that it goes with.
type ties map[string]string

// partition sorts changes by a key of their path, or of the path that they are tied to.
func partition[K comparable](changes []object.Change, tied ties, key func(string) K) map[K][]object.Change {
	sets := map[K][]object.Change{}
	for _, c := range changes {
		k := key(cmp.Or(tied[c.Path], c.Path))
		sets[k] = append(sets[k], c)
	}
	return sets
}

// findTies ties a directory to the file whose name it takes or gives up, since the
// two cannot exist together. Of the rest, it ties a rename's old path to its new one.
func (p *Planner) findTies(changes []object.Change) (ties, error) {
	files, tied, taken := map[string]bool{}, ties{}, map[string]bool{}
	for _, c := range changes {
		files[c.Path] = true
	}
	for _, c := range changes {
		for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
			if files[dir] {
				tied[c.Path], taken[c.Path], taken[dir] = dir, true, true
			}
		}
	}
	for _, key := range []func(object.Change) string{
		func(c object.Change) string { return string(cmp.Or(c.Old.ID, c.New.ID)) },
		func(c object.Change) string { return path.Base(c.Path) },
	} {
		for from, to := range solePairs(changes, taken, key) {
			alike, err := p.alike(from.Old, to.New)
			if err != nil {
				return nil, err
			}
			if alike {
				tied[from.Path], taken[from.Path], taken[to.Path] = to.Path, true, true
			}
		}
	}
	edited, err := p.editedRenames(changes, taken)
	maps.Copy(tied, edited)
	return tied, err
}

// Renames maps the old path of each file that some changes rename to its new one.
func (p *Planner) Renames(changes []object.Change) (map[string]string, error) {
	tied, err := p.findTies(changes)
	maps.DeleteFunc(tied, func(from, to string) bool { return strings.HasPrefix(from, to+"/") })
	return tied, err
}

// solePairs maps a deletion to an addition where they are the only two with their key.
func solePairs(
	changes []object.Change, taken map[string]bool, key func(object.Change) string,
) map[object.Change]object.Change {
	deleted, added := map[string][]object.Change{}, map[string][]object.Change{}
	for _, c := range changes {
		switch k := key(c); {
		case taken[c.Path]:
		case !c.New.Exists():
			deleted[k] = append(deleted[k], c)
		case !c.Old.Exists():
			added[k] = append(added[k], c)
		}
	}
	pairs := map[object.Change]object.Change{}
	for k, from := range deleted {
		if len(from) == 1 && len(added[k]) == 1 {
			pairs[from[0]] = added[k][0]
		}
	}
	return pairs
}

// alike reports whether two files are not empty, and share half of their lines.
func (p *Planner) alike(a, b object.Entry) (bool, error) {
	if a.ID == b.ID {
		return a.ID != p.Store.EmptyBlob(), nil
	}
	texts, ok, err := p.Store.Texts(a, b)
	if !ok {
		return false, err
	}
	before, after, changed := texts[0], texts[1], 0
	for _, h := range linediff.Diff(before, after) {
		changed += h.Old.Len() + h.New.Len()
	}
	return 2*changed <= len(before)+len(after), nil
}
