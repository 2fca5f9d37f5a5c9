package odb

import (
	"cmp"
	"math"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
)

// quarantine is a pair of temporary object directories: git reads our fresh
// objects from one, and writes its own to the other.
type quarantine struct{ in, out string }

// Lend runs f with a view of the repository that has the fresh objects which
// roots need, and takes in the objects that git writes there. The repository
// itself gains nothing.
func (s *Store) Lend(roots []object.ID, f func(*git.Repo) error) error {
	if s.quarantine == nil {
		if err := s.openQuarantine(); err != nil {
			return err
		}
	}
	ids, err := s.reach(roots, func(o *freshObject) bool { return !o.quarantined })
	if err != nil {
		return err
	}
	for _, id := range ids {
		o, err := s.Get(id)
		if err != nil {
			return err
		}
		if err := writeNested(filepath.Join(s.quarantine.in, string(id[:2]), string(id[2:])), o.Loose()); err != nil {
			return err
		}
		s.fresh[id].quarantined = true
	}
	if err := f(s.repo.WithEnv("GIT_OBJECT_DIRECTORY=" + s.quarantine.out)); err != nil {
		return err
	}
	return s.collect()
}

func (s *Store) openQuarantine() error {
	dir, err := s.space.Dir("objects")
	if err != nil {
		return err
	}
	s.quarantine = &quarantine{filepath.Join(dir, "in"), filepath.Join(dir, "out")}
	if err := os.Mkdir(s.quarantine.in, 0o700); err != nil { // git complains of an alternate that does not exist
		return err
	}
	alternates := filepath.Join(s.quarantine.out, "info", "alternates")
	return writeNested(alternates, []byte(s.quarantine.in+"\n"+s.repo.ObjectDir+"\n"))
}

func (s *Store) collect() error {
	dirs, err := os.ReadDir(s.quarantine.out)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		if len(dir.Name()) == 2 {
			err = cmp.Or(err, s.collectDir(filepath.Join(s.quarantine.out, dir.Name())))
		}
	}
	return err
}

func (s *Store) collectDir(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		o, err := object.ParseLoose(data, math.MaxInt64)
		if err != nil {
			return err
		}
		s.Put(o)
	}
	return os.RemoveAll(dir)
}

func writeNested(path string, data []byte) error {
	return scratch.Unusable(cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)))
}
