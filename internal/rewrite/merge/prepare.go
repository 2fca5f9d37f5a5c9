package merge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// window is how many picks are read ahead. The objects of many more would push
// each other out of the store's cache, and be read again one by one.
const window = 128

// Prepare plans the reading for picking these commits in turn onto a tree. Call
// ready before each pick: it reads in batches, and no file that merely comes along.
func (m *Merger) Prepare(
	ctx context.Context, onto object.ID, commits []*object.Commit,
) (ready func(pick int) error, err error) {
	inPlace, err := m.countInPlace(onto, commits)
	if err != nil {
		return nil, err
	}
	commits = commits[inPlace:]
	diffs, err := m.store.Changes(commits)
	blobs, paths := contested(diffs)
	return func(pick int) error {
		start := pick - inPlace
		if start < 0 || start%window != 0 {
			return nil
		}
		end := min(start+window, len(commits))
		if len(commits) > window {
			if err := m.store.Reread(commits[start:end]); err != nil {
				return err
			}
		}
		return m.prefetch(ctx, slices.Concat(blobs[start:end]...), paths)
	}, err
}

// countInPlace counts the first commits, which land on the trees that they were made on.
func (m *Merger) countInPlace(onto object.ID, commits []*object.Commit) (int, error) {
	for i, c := range commits {
		base, err := m.store.ParentTree(c)
		if err != nil || base != onto && base != c.Tree {
			return i, err
		}
		if base == onto {
			onto = c.Tree
		}
	}
	return len(commits), nil
}

// PrepareFiles reads at once the files that applying these changes in turn will merge.
func (m *Merger) PrepareFiles(ctx context.Context, diffs [][]object.Change) error {
	blobs, paths := contested(diffs)
	return m.prefetch(ctx, slices.Concat(blobs...), paths)
}

// contested finds the files whose changes do not simply follow one another, and
// for each diff the blobs that merging those takes.
func contested(diffs [][]object.Change) (blobs [][]object.ID, paths []string) {
	byPath := map[string][]object.Change{}
	for _, c := range slices.Concat(diffs...) {
		byPath[c.Path] = append(byPath[c.Path], c)
	}
	tangled, seen := map[string]bool{}, map[string]bool{}
	blobs = make([][]object.ID, len(diffs))
	for i, diff := range diffs {
		for _, c := range diff {
			entries := []object.Entry{c.Old, c.New}
			if !seen[c.Path] && !follow(byPath[c.Path]) {
				tangled[c.Path], paths = true, append(paths, c.Path)
				entries = append(entries, origin(byPath[c.Path]))
			}
			seen[c.Path] = true
			for _, entry := range entries {
				if tangled[c.Path] && c.Old.IsFile() && c.New.IsFile() && entry.IsFile() {
					blobs[i] = append(blobs[i], entry.ID)
				}
			}
		}
	}
	return blobs, paths
}

// follow reports whether each of a file's changes starts where the one before it ends.
func follow(changes []object.Change) bool {
	for i := 1; i < len(changes); i++ {
		if changes[i].Old != changes[i-1].New {
			return false
		}
	}
	return true
}

// origin returns what a file was before all of its changes, which is the version that none of them makes.
func origin(changes []object.Change) object.Entry {
	made := map[object.Entry]bool{}
	for _, c := range changes {
		made[c.New] = true
	}
	return changes[max(0, slices.IndexFunc(changes, func(c object.Change) bool { return !made[c.Old] }))].Old
}

// prefetch reads blobs and, meanwhile, the merge attributes of paths.
func (m *Merger) prefetch(ctx context.Context, blobs []object.ID, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, known := m.custom[path]
		return known
	})
	if len(paths) == 0 {
		return m.store.Prefetch(blobs)
	}
	attributes := git.Go(func() (map[string]bool, error) { return m.repo.CustomMerges(ctx, paths) })
	err := m.store.Prefetch(blobs)
	custom, attributesErr := attributes()
	maps.Copy(m.custom, custom)
	return cmp.Or(err, attributesErr)
}

// Expect reads at once some versions of files that are to be merged, and how git
// merges those files, which would otherwise cost a process each.
func (m *Merger) Expect(ctx context.Context, changes []object.Change) error {
	var blobs []object.ID
	var paths []string
	for _, c := range changes {
		if c.Old.IsFile() && c.New.IsFile() {
			blobs, paths = append(blobs, c.Old.ID, c.New.ID), append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return m.prefetch(ctx, blobs, slices.Compact(paths))
}
