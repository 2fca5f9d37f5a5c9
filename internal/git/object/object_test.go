package object_test

import (
	"bytes"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestAFileThatChangesSizeWhileItIsHashedGetsAnotherID(t *testing.T) {
	t.Parallel()
	data := bytes.Repeat([]byte("a line\n"), 10_000)
	for _, format := range []object.Format{object.SHA1, object.SHA256} {
		const size = 50_000
		want := format.Hash(object.Raw{Type: plumbing.BlobObject, Data: data[:size]})
		for _, read := range []int{size - 1, size, size + 1} {
			got, err := format.HashBlob(bytes.NewReader(data[:read]), size)
			if err != nil || (got == want) != (read == size) {
				t.Errorf("%s of %d bytes: got %s, %v; that of %d is %s", format, read, got, err, size, want)
			}
		}
	}
}
