package odb

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Our packs have no deltas, which makes them quick to write and, where commits
// change a large file again and again, large. One above largePack is packed anew
// by git if it is also above hugePack or half the size of the repository's packs.
const (
	largePack = 2 << 20
	hugePack  = 32 << 20
)

// draftPack is a pack and its index, under names that git does not look for.
type draftPack struct {
	name       string // the pack's checksum
	pack, idx  string
	waitSynced func() error
}

// writePack puts the index in place last: git does not see a pack without one.
func (s *Store) writePack(objects []object.Packed) error {
	dir := filepath.Join(s.repo.ObjectDir, "pack")
	if err := git.MakeSharedDir(dir); err != nil {
		return err
	}
	write := s.writeWhole
	if isBulky(objects, dir) {
		write = s.writeWithDeltas
	}
	// The name is not tmp_*, which `git prune` would take for garbage.
	draft, err := write(filepath.Join(dir, s.space.Name("pack")), objects)
	if err != nil {
		return err
	}
	final := filepath.Join(dir, "pack-"+draft.name)
	if err := cmp.Or(s.space.KeepPack(final+".pack"), draft.waitSynced()); err != nil {
		return err
	}
	if err := install(draft.pack, final+".pack"); err != nil {
		return err
	}
	return install(draft.idx, final+".idx")
}

// install only freshens a file that is already there. Its name is its checksum,
// and Windows refuses to rename over a read-only file.
func install(draft, final string) error {
	if now := time.Now(); os.Chtimes(final, now, now) == nil {
		return os.Remove(draft)
	}
	return os.Rename(draft, final)
}

func isBulky(objects []object.Packed, packDir string) bool {
	var size, existing int64
	for _, o := range objects {
		size += int64(len(o.Deflated))
	}
	if size <= largePack {
		return false
	}
	files, _ := os.ReadDir(packDir)
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			existing += info.Size()
		}
	}
	return size > min(hugePack, existing/2)
}

func (s *Store) writeWhole(stem string, objects []object.Packed) (draftPack, error) {
	draft := draftPack{pack: stem + "pack", idx: stem + "idx"}
	var index []byte
	packSynced, err := s.writeFile(draft.pack, func(w io.Writer) (err error) {
		draft.name, index, err = s.repo.Format.WritePack(w, objects)
		return err
	})
	if err != nil {
		return draft, err
	}
	indexSynced, err := s.writeFile(draft.idx, func(w io.Writer) error {
		_, err := w.Write(index)
		return err
	})
	draft.waitSynced = func() error { return cmp.Or(indexSynced(), packSynced()) }
	return draft, err
}

// writeWithDeltas gives git the objects in an object directory of their own.
func (s *Store) writeWithDeltas(stem string, objects []object.Packed) (draftPack, error) {
	objectDir := stem + string(objects[0].ID)
	s.space.Add(objectDir)
	if err := git.MakeSharedDir(filepath.Join(objectDir, "pack")); err != nil {
		return draftPack{}, err
	}
	source := filepath.Join(objectDir, "pack", "pack-whole")
	whole, err := s.writeWhole(source, objects)
	if err != nil {
		return draftPack{}, err
	}
	if err := cmp.Or(
		whole.waitSynced(),
		os.Rename(whole.pack, source+".pack"),
		os.Rename(whole.idx, source+".idx"),
	); err != nil {
		return draftPack{}, err
	}
	ids := make([]object.ID, len(objects))
	for i, o := range objects {
		ids[i] = o.ID
	}
	name, packed, err := s.repo.PackWithDeltas(s.ctx, objectDir, ids)
	return draftPack{name, packed + ".pack", packed + ".idx", func() error { return nil }}, err
}

// writeFile fills a read-only file, and returns a wait for its reaching the disk.
func (s *Store) writeFile(path string, fill func(io.Writer) error) (synced func() error, err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return nil, err
	}
	s.space.Add(path)
	git.Share(f)
	if err = fill(f); err != nil {
		f.Close()
		return nil, err
	}
	wait := git.Go(func() (struct{}, error) { return struct{}{}, cmp.Or(f.Sync(), f.Close()) })
	return func() error {
		_, err := wait()
		return err
	}, nil
}
