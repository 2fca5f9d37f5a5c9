//go:build unix

package textfile_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

func TestWriteGoesThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	for _, err := range []error{textfile.Write(target, "old", 0o600), os.Symlink(target, link), textfile.Write(link, "new", 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(target); string(got) != "new" {
		t.Errorf("the link's target holds %q, %v", got, err)
	}
}

func TestWriteDoesNotWaitForAReader(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := textfile.Write(pipe, "text", 0o600); err == nil {
		t.Error("wrote to a pipe that nobody reads")
	}
}
