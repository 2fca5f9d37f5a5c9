package odb_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
)

// writeVersions writes versions of a file of 256 KiB, and returns the one pack that the repository then has.
func writeVersions(t *testing.T, r *gittest.Repo, versions int) os.FileInfo {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	space := scratch.New(repo)
	store := odb.New(t.Context(), repo, space)
	defer store.Close()
	var ids []object.ID
	for i := range versions {
		data := make([]byte, 256<<10)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		data[i*1000]++
		ids = append(ids, store.PutBlob(data))
	}
	if err := store.Write(ids); err != nil || space.Close() != nil {
		t.Fatal(err)
	}
	r.Git("fsck", "--strict", string(ids[0]), string(ids[versions-1]))
	files, _ := filepath.Glob(filepath.Join(repo.ObjectDir, "pack", "*"))
	if len(files) != 2 {
		t.Fatalf("want a pack and its index, and found %v", files)
	}
	info, err := os.Stat(files[1])
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestManyVersionsOfALargeFileTakeLittleRoom(t *testing.T) {
	gittest.Isolate(t)
	for _, format := range []string{"sha1", "sha256"} {
		if size := writeVersions(t, gittest.New(t, "--object-format="+format), 20).Size(); size > 300<<10 {
			t.Errorf("%s: the pack has %d bytes", format, size)
		}
	}
}

func TestAnIdenticalPackIsLeftAlone(t *testing.T) {
	gittest.Isolate(t)
	r := gittest.New(t)
	first := writeVersions(t, r, 2)
	os.SameFile(first, first) // on Windows, this is when the file's identity is read
	if !os.SameFile(first, writeVersions(t, r, 2)) {
		t.Error("the pack was replaced")
	}
}
