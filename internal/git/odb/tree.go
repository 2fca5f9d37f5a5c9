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

// Find returns the file at a path in a tree (the folder, if it ends in a slash), or the absent entry.
func (s *Store) Find(root object.ID, path string) (object.Entry, error) {
	entry := object.Entry{ID: root}
	for name := range strings.SplitAfterSeq(path, "/") {
		if name == "" && path != "" { // the path names a folder
			break
		}
		tree, err := s.Tree(entry.ID)
		if err != nil {
			return object.Entry{}, err
		}
		entry = tree.Find(name)
	}
	return entry, nil
}
