// Package odb is the object database as one operation sees it: the
// repository's objects, read in batches, and new ones, which stay in memory
// until they are written as one pack.
package odb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

const (
	// One half of a cache holds this many bytes of objects, or lines of text.
	cachedBytes, cachedLines = 20 << 20, 150_000
	// batch is the most objects asked of a reader at once.
	batch = 256
)

// Store reads and makes objects. It serves one goroutine at a time.
type Store struct {
	ctx   context.Context // of the operation; it ends the readers
	repo  *git.Repo
	space *scratch.Space

	readers    []*git.Reader
	objects    cache[object.Raw]
	texts      cache[linediff.Text] // files that were split into lines
	stored     map[object.ID]bool   // known to be in the repository
	fresh      map[object.ID]*freshObject
	packer     chan *freshObject
	commits    map[object.ID]*object.Commit
	changes    map[object.ID][]object.Change // by commit
	checked    map[object.ID]bool            // the trees that are known to be well formed
	quarantine *quarantine
}

// New returns a store, which the caller closes.
func New(ctx context.Context, repo *git.Repo, space *scratch.Space) *Store {
	s := &Store{
		ctx: ctx, repo: repo, space: space,
		objects: cache[object.Raw]{limit: cachedBytes, sizeOf: func(o object.Raw) int { return len(o.Data) }},
		texts:   cache[linediff.Text]{limit: cachedLines, sizeOf: func(t linediff.Text) int { return len(t) }},
		stored:  map[object.ID]bool{},
		fresh:   map[object.ID]*freshObject{}, commits: map[object.ID]*object.Commit{},
		changes: map[object.ID][]object.Change{}, checked: map[object.ID]bool{},
	}
	s.Put(object.Raw{Type: plumbing.TreeObject})
	return s
}

// NewForReading returns a store that is never written to the repository, and a function
// that closes it and removes its temporary files.
func NewForReading(ctx context.Context, repo *git.Repo) (s *Store, done func()) {
	s = New(ctx, repo, scratch.New(repo))
	return s, func() {
		s.Close()
		_ = s.space.Close() // what stays is only in the temp directory
	}
}

// Start has git ready for the first read, which otherwise starts it.
func (s *Store) Start() error {
	if len(s.readers) > 0 {
		return nil
	}
	return s.addReader()
}

// Know adds objects of the repository that were read in some other way.
func (s *Store) Know(objects map[object.ID]object.Raw) {
	for id, o := range objects {
		s.stored[id] = true
		s.objects.put(id, o)
	}
}

func (s *Store) addReader() error {
	reader, err := s.repo.NewReader(s.ctx)
	if err == nil {
		s.readers = append(s.readers, reader)
	}
	return err
}

// Close ends the store's git processes.
func (s *Store) Close() {
	if s.packer != nil {
		close(s.packer)
		s.packer = nil
	}
	for _, reader := range s.readers {
		go reader.Close() //nolint:errcheck // every answer that we used was complete, so there is nothing to wait for
	}
}

// Prefetch reads objects in few round trips, as far as the cache has room.
func (s *Store) Prefetch(ids []object.ID) error {
	seen := map[object.ID]bool{"": true}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id object.ID) bool {
		_, cached := s.objects.get(id)
		skip := cached || seen[id] || s.fresh[id] != nil
		seen[id] = true
		return skip
	})
	total := 0
	for chunk := range slices.Chunk(ids, batch) {
		objects, err := s.read(chunk)
		if err != nil {
			return err
		}
		for i, o := range objects {
			s.stored[chunk[i]] = true
			s.objects.put(chunk[i], o)
			total += len(o.Data)
		}
		if total > cachedBytes {
			break
		}
	}
	return nil
}

// read shares a large batch between two gits, since inflating is most of the work.
func (s *Store) read(ids []object.ID) ([]object.Raw, error) {
	if err := s.Start(); err != nil {
		return nil, err
	}
	if len(ids) < 100 && len(s.readers) == 1 || len(ids) < 8 {
		return s.readers[0].Read(ids)
	}
	if len(s.readers) == 1 {
		if err := s.addReader(); err != nil {
			return nil, err
		}
	}
	half := len(ids) / 2
	rest := git.Go(func() ([]object.Raw, error) { return s.readers[1].Read(ids[half:]) })
	first, err := s.readers[0].Read(ids[:half])
	second, restErr := rest()
	return append(first, second...), cmp.Or(err, restErr)
}

// Get returns an object. A blob above git.MaxBlob may have nil Data.
func (s *Store) Get(id object.ID) (object.Raw, error) {
	if o, ok := s.objects.get(id); ok {
		return o, nil
	}
	fresh := s.fresh[id]
	if fresh == nil {
		err := s.Prefetch([]object.ID{id})
		return s.objects.newer[id], err
	}
	o, err := fresh.packed().Unpack()
	if err == nil {
		s.objects.put(id, o)
	}
	return o, err
}

// Put adds an object, in memory, and returns its id.
func (s *Store) Put(o object.Raw) object.ID {
	id := s.repo.Format.Hash(o)
	if !s.stored[id] && s.fresh[id] == nil {
		s.fresh[id] = newFreshObject(id, o)
		if len(o.Data) >= object.SmallObject {
			s.packSoon(s.fresh[id])
		}
		s.objects.put(id, o)
	}
	return id
}

// PutBlob adds a file's contents.
func (s *Store) PutBlob(data []byte) object.ID {
	return s.Put(object.Raw{Type: plumbing.BlobObject, Data: data})
}

// EmptyBlob returns the id of a file with nothing in it.
func (s *Store) EmptyBlob() object.ID {
	return s.repo.Format.Hash(object.Raw{Type: plumbing.BlobObject})
}

// PutCommit adds a commit, and returns it with its id.
func (s *Store) PutCommit(c object.Commit) *object.Commit {
	c.ID = s.Put(object.Raw{Type: plumbing.CommitObject, Data: c.Encode()})
	s.commits[c.ID] = &c
	return &c
}

// Commit returns a commit, the same pointer each time.
func (s *Store) Commit(id object.ID) (*object.Commit, error) {
	if c := s.commits[id]; c != nil {
		return c, nil
	}
	data, err := s.data(id, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	s.commits[id], err = object.ParseCommit(id, data)
	return s.commits[id], err
}

// Commits is Commit for many.
func (s *Store) Commits(ids []object.ID) ([]*object.Commit, error) {
	err := s.Prefetch(ids)
	commits := make([]*object.Commit, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		commits[i], err = s.Commit(ids[i])
	}
	return commits, err
}

func (s *Store) data(id object.ID, want plumbing.ObjectType) ([]byte, error) {
	o, err := s.Get(id)
	if err == nil && o.Type != want {
		err = fmt.Errorf("object %s is a %s, not a %s", id, o.Type, want)
	}
	return o.Data, err
}

// Throwaway adds a commit that only holds a tree in place for git, and is no part of any branch.
func (s *Store) Throwaway(tree object.ID, subject string, parents ...object.ID) *object.Commit {
	return s.PutCommit(object.Commit{
		Tree: tree, Parents: parents, Author: object.Nobody, Committer: object.Nobody, Message: subject + "\n",
	})
}

// TempDir makes a private directory that goes when the operation ends.
func (s *Store) TempDir(kind string) (string, error) { return s.space.Dir(kind) }
