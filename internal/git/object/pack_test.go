package object_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestGitAcceptsOurPacks(t *testing.T) {
	for _, format := range []object.Format{object.SHA1, object.SHA256} {
		commit := object.Commit{Tree: format.EmptyTree(), Author: object.Nobody, Committer: object.Nobody}
		objects := []object.Raw{{Type: plumbing.TreeObject}, {Type: plumbing.CommitObject, Data: commit.Encode()}}
		// These are the sizes around which an entry's header grows by a byte.
		for _, size := range []int{0, 15, 16, 2047, 2048, 1<<18 - 1, 1 << 18} {
			objects = append(objects, object.Raw{Type: plumbing.BlobObject, Data: []byte(strings.Repeat("x", size))})
		}
		var packed []object.Packed
		for _, o := range objects {
			packed = append(packed, o.Pack(format.Hash(o)))
		}
		var pack strings.Builder
		name, index, err := format.WritePack(&pack, packed)
		if err != nil {
			t.Fatal(err)
		}

		repo := gittest.New(t, "--object-format="+string(format))
		repo.Write("ours.pack", pack.String())
		repo.Write("ours.idx", string(index))
		listing := repo.Git("verify-pack", "-v", "ours.idx")
		for _, o := range packed {
			if !strings.Contains(listing, string(o.ID)+" "+o.Type.String()) {
				t.Errorf("%s: git does not list %s:\n%s", format, o.ID, listing)
			}
		}
		gitsName := repo.Git("index-pack", "--strict", "-o", "gits.idx", "ours.pack")
		if gits, err := os.ReadFile(filepath.Join(repo.Dir, "gits.idx")); err != nil || string(gits) != string(index) || gitsName != name {
			t.Errorf("%s: git gives the pack another index or name: %s, not %s (%v)", format, gitsName, name, err)
		}
	}
}
