// Package scratch owns an operation's temporary files, and clears away those of
// operations that were killed.
//
// Every temporary name carries the operation's random token. The token is
// journalled in the git directory before the first file exists, under a kernel
// lock, so a journal that can be locked belongs to a dead process.
package scratch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/flock"
	"github.com/git-zerg/git-zerg/internal/git"
)

const tokenLength = 10

// Space is one operation's temporary files.
type Space struct {
	repo    *git.Repo
	token   string
	tempDir string
	journal *os.File
	paths   []string
}

// New returns a space that is not journalled, for an operation that must write
// nothing to the repository.
func New(repo *git.Repo) *Space {
	// A relative TMPDIR would mean another place to a git that runs elsewhere.
	dir, _ := filepath.Abs(os.TempDir())
	return &Space{repo: repo, token: strings.ToLower(rand.Text()[:tokenLength]), tempDir: dir}
}

// Journal removes what killed operations left. It records this operation too, so
// that the next one cleans up if it is killed.
func (s *Space) Journal() (err error) {
	dir := filepath.Join(s.repo.CommonDir, "zerg", "scratch")
	journals, _ := os.ReadDir(dir)
	for _, journal := range journals {
		s.sweep(filepath.Join(dir, journal.Name()))
	}
	if err = git.MakeSharedDir(dir); err == nil {
		s.journal, err = os.OpenFile(filepath.Join(dir, s.token), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err == nil {
		git.Share(s.journal)
		err = lockNew(s.journal)
	}
	if err == nil {
		_, err = s.journal.WriteString(s.tempDir)
	}
	if err != nil {
		return failure.Failed.Errorf("cannot write to the git directory: %w; %w", err, failure.ErrUnchanged).
			Hint("check its permissions and free space")
	}
	return nil
}

// lockNew waits out a sweep that is looking at the new, empty journal.
func lockNew(journal *os.File) error {
	for range 100 {
		if locked, err := flock.TryLock(journal); locked || err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// sweep is best effort: whatever stays is tried again by the next operation.
func (s *Space) sweep(journal string) {
	token := filepath.Base(journal)
	f, err := os.OpenFile(journal, os.O_RDWR, 0)
	if err != nil {
		return
	}
	done := false
	if dead, _ := flock.TryLock(f); dead && len(token) == tokenLength {
		tempDir, _ := io.ReadAll(io.LimitReader(f, 4096))
		if len(tempDir) > 0 {
			done = s.removeAll(token, string(tempDir))
		} else if info, err := f.Stat(); err == nil {
			done = time.Since(info.ModTime()) > time.Minute // else its owner may be about to lock it
		}
		_ = flock.Unlock(f)
	}
	f.Close()
	if done {
		_ = os.Remove(journal)
	}
}

func (s *Space) removeAll(token, tempDir string) bool {
	done := true
	places := []string{tempDir, filepath.Join(s.repo.CommonDir, "worktrees"), filepath.Join(s.repo.ObjectDir, "pack")}
	for _, dir := range places {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			isNamed := strings.Contains(entry.Name(), "zerg_") && strings.Contains(entry.Name(), "_"+token+"_")
			if isNamed || isKeepFile(path, token) {
				done = remove(path) && done
			}
		}
	}
	return done
}

func isKeepFile(path, token string) bool {
	if name := filepath.Base(path); !strings.HasPrefix(name, "pack-") || !strings.HasSuffix(name, ".keep") {
		return false
	}
	reason, _ := os.ReadFile(path)
	return string(reason) == keepReason(token)
}

func keepReason(token string) string { return "git-zerg " + token + "\n" }

// Name returns a name of this space, to which a caller may add.
func (s *Space) Name(kind string) string { return "zerg_" + kind + "_" + s.token + "_" }

// Add has path, which bears a Name, removed at Close.
func (s *Space) Add(path string) { s.paths = append(s.paths, path) }

// File creates a file in the temp directory as mkstemp does: under a random name
// that did not exist, for our eyes only.
func (s *Space) File(kind string) (*os.File, error) {
	f, err := s.create(s.Name(kind) + "*")
	if err == nil {
		s.Add(f.Name())
	}
	return f, err
}

// KeptFile is File for one that outlives the operation.
func (s *Space) KeptFile(kind string) (*os.File, error) { return s.create("zerg_" + kind + "_*") }

func (s *Space) create(pattern string) (*os.File, error) {
	f, err := os.CreateTemp(s.tempDir, pattern)
	return f, Unusable(err)
}

// Dir creates a private directory in the temp directory.
func (s *Space) Dir(kind string) (string, error) {
	dir, err := os.MkdirTemp(s.tempDir, s.Name(kind))
	if err == nil {
		s.Add(dir)
	}
	return dir, Unusable(err)
}

// KeepPack protects a pack from `git gc` until Close. By then, refs reach its objects.
func (s *Space) KeepPack(pack string) error {
	// Written under one of our names first, so that no kill leaves a keep file that is nobody's.
	draft := filepath.Join(filepath.Dir(pack), s.Name("keep"))
	keep := strings.TrimSuffix(pack, ".pack") + ".keep"
	s.Add(draft)
	s.Add(keep)
	if err := os.WriteFile(draft, []byte(keepReason(s.token)), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, keep)
}

// Unusable explains a failure to write in the temp directory. It passes nil on.
func Unusable(err error) error {
	if err == nil {
		return nil
	}
	return failure.Failed.Errorf("cannot write to the temp directory: %w", err).
		Hint("free some space there, or point TMPDIR at a directory that you can write to")
}

// Close removes the space's files.
func (s *Space) Close() error {
	var stuck []string
	for _, path := range s.paths {
		if !remove(path) {
			stuck = append(stuck, path)
		}
	}
	if s.journal != nil {
		_ = flock.Unlock(s.journal)
		s.journal.Close()
		if len(stuck) == 0 {
			_ = os.Remove(s.journal.Name())
		}
	}
	if len(stuck) > 0 {
		return fmt.Errorf("could not remove %s", strings.Join(stuck, ", "))
	}
	return nil
}

func remove(path string) bool {
	// A pack whose index never came is nothing to git, not even garbage to collect.
	if pack, kept := strings.CutSuffix(path, ".keep"); kept {
		if _, err := os.Stat(pack + ".idx"); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(pack + ".pack")
		}
	}
	if os.RemoveAll(path) == nil {
		return true
	}
	// A command run by --exec may have left read-only directories.
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path) == nil
}
