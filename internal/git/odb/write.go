package odb

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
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

// writePack puts the index in place last: git does not see a pack without one.
func (s *Store) writePack(objects []object.Packed) error {
	dir := filepath.Join(s.repo.ObjectDir, "pack")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(dir, s.space.Name("pack")) // not tmp_*, which `git prune` would take for garbage
	var name string
	var index []byte
	packSynced, err := s.writeFile(draft+"pack", func(w io.Writer) (err error) {
		name, index, err = s.repo.Format.WritePack(w, objects)
		return err
	})
	if err != nil {
		return err
	}
	indexSynced, err := s.writeFile(draft+"idx", func(w io.Writer) error {
		_, err := w.Write(index)
		return err
	})
	final := filepath.Join(dir, "pack-"+name)
	if err == nil {
		err = cmp.Or(s.space.KeepPack(final+".pack"), indexSynced())
	}
	if err = cmp.Or(err, packSynced()); err == nil {
		err = os.Rename(draft+"pack", final+".pack")
	}
	if err == nil {
		err = os.Rename(draft+"idx", final+".idx")
	}
	return err
}

// writeFile fills a read-only file, and returns a wait for its reaching the disk.
func (s *Store) writeFile(path string, fill func(io.Writer) error) (synced func() error, err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return nil, err
	}
	s.space.Add(path)
	if shared, notBool := s.repo.Config.Bool("core.sharedRepository", false); shared || notBool != nil {
		err = f.Chmod(0o444) // the directory decides who gets in
	}
	if err = cmp.Or(err, fill(f)); err != nil {
		f.Close()
		return nil, err
	}
	wait := git.Go(func() (struct{}, error) { return struct{}{}, cmp.Or(f.Sync(), f.Close()) })
	return func() error {
		_, err := wait()
		return err
	}, nil
}
