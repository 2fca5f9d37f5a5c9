package odb

import (
	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Fresh lists the objects that roots need and the repository may lack.
func (s *Store) Fresh(roots []object.ID) ([]object.ID, error) {
	return s.reach(roots, func(*freshObject) bool { return true })
}

// reach walks from roots through the fresh objects that it is told to follow.
func (s *Store) reach(roots []object.ID, follow func(*freshObject) bool) ([]object.ID, error) {
	var found []object.ID
	seen := map[*freshObject]bool{nil: true}
	visit := func(o *freshObject) {
		if !seen[o] && follow(o) {
			seen[o] = true
			found = append(found, o.id)
		}
	}
	for _, id := range roots {
		visit(s.fresh[id])
	}
	for i := 0; i < len(found); i++ {
		switch s.fresh[found[i]].kind {
		case plumbing.CommitObject:
			c, err := s.Commit(found[i])
			if err != nil {
				return nil, err
			}
			for _, id := range append([]object.ID{c.Tree}, c.Parents...) {
				visit(s.fresh[id])
			}
		case plumbing.TreeObject:
			tree, err := s.Tree(found[i])
			if err != nil {
				return nil, err
			}
			for id := range tree.Children() {
				if child := s.fresh[object.ID(id)]; child != nil {
					visit(child)
				}
			}
		}
	}
	return found, nil
}

// Write adds to the repository, as one pack, the objects that roots need.
func (s *Store) Write(roots []object.ID) error {
	ids, err := s.Fresh(roots)
	if err != nil || len(ids) == 0 {
		return err
	}
	objects := make([]*freshObject, len(ids))
	for i, id := range ids {
		objects[i] = s.fresh[id]
	}
	if err := s.writePack(packAll(objects)); err != nil {
		return failure.Failed.Errorf("cannot write the new commits: %w", err).
			Hint("check the free space and the permissions of %s, then run the command again", s.repo.ObjectDir)
	}
	for _, id := range ids {
		delete(s.fresh, id)
		s.stored[id] = true
	}
	return nil
}
