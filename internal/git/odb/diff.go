package odb

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Diff lists the files that differ between two trees, by path.
func (s *Store) Diff(from, to object.ID) ([]object.Change, error) {
	diffs, err := s.diff([]treePair{{from: from, to: to}})
	return diffs[0], err
}

// Changes lists, for each commit, the files that differ from its first parent.
// It reads only the trees on changed paths, one round trip for each level.
func (s *Store) Changes(commits []*object.Commit) ([][]object.Change, error) {
	unknown := slices.DeleteFunc(slices.Clone(commits), func(c *object.Commit) bool { return s.changes[c.ID] != nil })
	for chunk := range slices.Chunk(unknown, batch) {
		pairs := make([]treePair, len(chunk))
		for i, c := range chunk {
			before, err := s.ParentTree(c)
			if err != nil {
				return nil, err
			}
			pairs[i] = treePair{index: i, from: before, to: c.Tree}
		}
		diffs, err := s.diff(pairs)
		if err != nil {
			return nil, err
		}
		for i, c := range chunk {
			s.changes[c.ID] = diffs[i]
		}
	}
	all := make([][]object.Change, len(commits))
	for i, c := range commits {
		all[i] = slices.Clone(s.changes[c.ID])
	}
	return all, nil
}

// Reread brings back into the cache the trees that commits changed, in few round trips.
func (s *Store) Reread(commits []*object.Commit) error {
	for _, c := range commits {
		delete(s.changes, c.ID)
	}
	_, err := s.Changes(commits)
	return err
}

// ParentTree returns the tree to which a commit's change was made.
func (s *Store) ParentTree(c *object.Commit) (object.ID, error) {
	if len(c.Parents) == 0 {
		return s.repo.Format.EmptyTree(), nil
	}
	parent, err := s.Commit(c.Parents[0])
	if err != nil {
		return "", err
	}
	return parent.Tree, nil
}

type treePair struct {
	index    int // of the diff that the pair is part of
	dir      string
	from, to object.ID
}

func (s *Store) diff(pairs []treePair) ([][]object.Change, error) {
	diffs := make([][]object.Change, len(pairs))
	for len(pairs) > 0 {
		var ids []object.ID
		for _, pair := range pairs {
			ids = append(ids, pair.from, pair.to)
		}
		if err := s.Prefetch(ids); err != nil {
			return diffs, err
		}
		var deeper []treePair
		for _, pair := range pairs {
			changes, err := s.Compare(pair.from, pair.to)
			if err != nil {
				return diffs, err
			}
			for _, change := range changes {
				change.Path = pair.dir + change.Path
				if change.IsDir() {
					deeper = append(deeper, treePair{pair.index, change.Path, change.Old.ID, change.New.ID})
				} else {
					diffs[pair.index] = append(diffs[pair.index], change)
				}
			}
		}
		pairs = deeper
	}
	for _, diff := range diffs {
		slices.SortFunc(diff, func(a, b object.Change) int { return strings.Compare(a.Path, b.Path) })
	}
	return diffs, nil
}

// Compare lists the entries that differ between two trees, one level deep.
func (s *Store) Compare(from, to object.ID) ([]object.Change, error) {
	before, err := s.Tree(from)
	if err != nil {
		return nil, err
	}
	after, err := s.Tree(to)
	return before.Diff(after), err
}
