package remotecopy

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// This file tells whether two commits make the same change.

// SameChange reports whether two versions of a commit make the same change.
func SameChange(store *odb.Store, a, b *object.Commit) (bool, error) {
	m := matcher{store: store, patches: map[object.ID]patch{}}
	return m.isCopy(a, []*object.Commit{b})
}

// isCopy reports whether a commit makes the same change as one of some others.
// Empty commits are all alike, so one of those must also be the same commit by its author.
func (m *matcher) isCopy(c *object.Commit, others []*object.Commit) (bool, error) {
	if c.IsMerge() {
		return false, nil
	}
	changes, err := m.store.Changes(append([]*object.Commit{c}, others...))
	if err != nil {
		return false, err
	}
	for i, other := range others {
		samePaths := slices.EqualFunc(changes[0], changes[i+1],
			func(a, b object.Change) bool { return a.Path == b.Path })
		if !samePaths || other.IsMerge() || len(changes[0]) == 0 && other.Identity() != c.Identity() {
			continue
		}
		a, aErr := m.patch(c, changes[0])
		b, bErr := m.patch(other, changes[i+1])
		same, err := a == b, cmp.Or(aErr, bErr)
		if same && err == nil && other.Identity() != c.Identity() {
			same, err = m.inSamePlace(c, other)
		}
		if same || err != nil {
			return same && err == nil, err
		}
	}
	return false, nil
}

// inSamePlace tells a copy from a commit that makes the same edit elsewhere in the file.
func (m *matcher) inSamePlace(c, other *object.Commit) (bool, error) {
	from, fromErr := m.store.ParentTree(c)
	onto, ontoErr := m.store.ParentTree(other)
	if err := cmp.Or(fromErr, ontoErr); err != nil {
		return false, err
	}
	merged, err := m.store.MergeTrees(from, onto, c.Tree)
	return merged.Clean && merged.Tree == other.Tree, err
}

func (m *matcher) patch(c *object.Commit, changes []object.Change) (p patch, err error) {
	if p, known := m.patches[c.ID]; known {
		return p, nil
	}
	m.patches[c.ID], err = patchOf(m.store, changes)
	return m.patches[c.ID], err
}

// patch stands for a change: the same lines come and go in the same files, wherever they stand.
type patch [sha256.Size]byte

func patchOf(store *odb.Store, changes []object.Change) (patch, error) {
	h := sha256.New()
	for _, c := range changes {
		fmt.Fprintf(h, "%q %t\n", c.Path, c.Old.Mode != c.New.Mode)
		texts, ok, err := store.Texts(c.Old, c.New)
		if err != nil {
			return patch{}, err
		}
		if !ok {
			fmt.Fprintln(h, c.New.ID)
			continue
		}
		before, after := texts[0], texts[1]
		for _, hunk := range linediff.Diff(before, after) {
			fmt.Fprintf(h, "-%q +%q\n", before.Slice(hunk.Old).Bytes(), after.Slice(hunk.New).Bytes())
		}
	}
	return patch(h.Sum(nil)), nil
}
