package flock_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-zerg/git-zerg/internal/flock"
)

func TestOneOpenFileHoldsTheLockAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "guard")
	open := func() *os.File {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { f.Close() })
		return f
	}
	try := func(f *os.File, want bool) {
		t.Helper()
		if got, err := flock.TryLock(f); got != want || err != nil {
			t.Fatalf("TryLock = %v, %v; want %v", got, err, want)
		}
	}
	first, second := open(), open()
	try(first, true)
	try(second, false)
	if err := flock.Unlock(first); err != nil {
		t.Fatal(err)
	}
	try(second, true)

	first.Close()
	if got, err := flock.TryLock(first); got || err == nil {
		t.Fatalf("TryLock on a closed file = %v, %v; want an error", got, err)
	}
}
