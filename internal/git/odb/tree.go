package odb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Tree returns a tree. The empty id gives the empty tree.
func (s *Store) Tree(id object.ID) (object.Tree, error) {
	if id == "" {
		return object.Tree{}, nil
	}
	data, err := s.data(id, plumbing.TreeObject)
	if err != nil {
		return object.Tree{}, err
	}
	if s.checked[id] {
		return s.repo.Format.TrustedTree(data), nil
	}
	tree, err := s.repo.Format.ParseTree(data)
	s.checked[id] = err == nil
	if err != nil {
		return tree, fmt.Errorf("read tree %s: %w", id, err)
	}
	return tree, nil
}

// PutTree adds a tree with changes one level deep. It returns the absent entry
// if nothing is left, because a directory goes with its last file.
func (s *Store) PutTree(tree object.Tree, changes []object.Change) object.Entry {
	data := tree.With(changes)
	if len(data) == 0 {
		return object.Entry{}
	}
	id := s.Put(object.Raw{Type: plumbing.TreeObject, Data: data})
	s.checked[id] = true
	return object.Entry{Mode: filemode.Dir, ID: id}
}

// Root returns the id of a top-level tree, which exists even when it is empty.
func (s *Store) Root(tree object.Entry) object.ID {
	if !tree.Exists() {
		return s.repo.Format.EmptyTree()
	}
	return tree.ID
}

// Edit returns the tree with each change's New entry at its path.
func (s *Store) Edit(root object.ID, files []object.Change) (object.ID, error) {
	tree, err := s.edit(root, files)
	return s.Root(tree), err
}

func (s *Store) edit(id object.ID, files []object.Change) (object.Entry, error) {
	tree, err := s.Tree(id)
	if err != nil {
		return object.Entry{}, err
	}
	var here []object.Change
	below := map[string][]object.Change{}
	for _, file := range files {
		if dir, rest, nested := strings.Cut(file.Path, "/"); nested {
			below[dir+"/"] = append(below[dir+"/"], object.Change{Path: rest, New: file.New})
		} else {
			here = append(here, file)
		}
	}
	for dir, old := range tree.FindAll(maps.Keys(below)) {
		subtree, err := s.edit(old.ID, below[dir])
		if err != nil {
			return subtree, err
		}
		here = append(here, object.Change{Path: dir, New: subtree})
	}
	entry := s.PutTree(tree, here)
	return entry, s.checkNames(entry.ID, here)
}

// checkNames refuses a tree in which a change left a file and a directory with one name.
func (s *Store) checkNames(id object.ID, changes []object.Change) error {
	var rivals []string
	for _, c := range changes {
		if c.New.Exists() {
			rivals = append(rivals, c.OtherKind())
		}
	}
	tree, err := s.Tree(id)
	for name, entry := range tree.FindAll(slices.Values(rivals)) {
		if entry.Exists() {
			return fmt.Errorf("a commit would hold both a file and a directory named %q", strings.TrimSuffix(name, "/"))
		}
	}
	return err
}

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
