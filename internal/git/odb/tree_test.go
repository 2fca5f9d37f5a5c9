package odb_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// newStore has no repository, so it holds only what is put in it.
func newStore(t testing.TB) *odb.Store {
	return odb.New(t.Context(), &git.Repo{Format: object.SHA1}, nil)
}

func additions(store *odb.Store, paths ...string) (changes []object.Change) {
	for _, path := range paths {
		changes = append(changes, object.Change{Path: path, New: object.Entry{Mode: filemode.Regular, ID: store.EmptyBlob()}})
	}
	return changes
}

func TestEditKeepsFilesAndDirectoriesApart(t *testing.T) {
	store := newStore(t)
	root, err := store.Edit("", additions(store, "a", "a.go", "b.go", "b/c"))
	if err != nil {
		t.Fatal(err)
	}
	for _, paths := range [][]string{{"z", "a/c"}, {"z", "b"}, {"b/c/d"}, {"n/c", "n.go", "n"}} {
		if _, err := store.Edit(root, additions(store, paths...)); err == nil || !strings.Contains(err.Error(), "both a file and a directory") {
			t.Errorf("adding %v: %v", paths, err)
		}
	}
	if _, err := store.Edit(root, append(additions(store, "a/c"), object.Change{Path: "a"})); err != nil {
		t.Errorf("a directory in a deleted file's place: %v", err)
	}
}

func BenchmarkEditWideTree(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			store := newStore(b)
			var changes []object.Change
			for i := range n {
				changes = append(changes, additions(store, fmt.Sprint("file", i), fmt.Sprint("dir", i, "/file"))...)
			}
			var root object.ID
			for b.Loop() {
				var err error
				if root, err = store.Edit(root, changes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
