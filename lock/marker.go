package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// marker is the marker of a hold. Only the holder of the guard has one.
type marker struct {
	path    string
	text    string
	madeDir bool // we made its folder, and so remove it
}

const markerPattern = "/.gsd/specs/*/.lock"

// placeMarker writes our marker, unless one that still counts is in the way.
func placeMarker(p place, warn func(Notice)) (*marker, error) {
	found := examine(p.marker)
	defer found.close()
	before := found.status(p.feature)
	if before.Locked {
		return nil, before.refusal(p)
	}

	if p.inWorkTree {
		// Otherwise a `git add -A` by the holder, or by a hook, would commit the marker.
		if err := git.ExcludeOnce(p.commonDir, "The lock markers of git-zerg", markerPattern); err != nil {
			warn(NoticeNotExcluded.Noticef("could not exclude %s, which a commit may take: %v", p.marker, cause(err)))
		}
	}
	m := &marker{path: p.marker, text: formatStamp(os.Getpid(), time.Now())}
	err := m.replace(found)
	if errors.Is(err, fs.ErrExist) || err == nil && m.check() != nil {
		// ZERG does not take the guard, and wrote its marker at the same moment.
		return nil, Status{Feature: p.feature, State: Foreign, Marker: p.marker}.refusal(p)
	}
	if err != nil {
		return nil, failure.Failed.Errorf("cannot lock feature %q: write %s: %w", p.feature, p.marker, cause(err)).
			Hint("check that you can write to its folder and that the disk has room")
	}
	if before.State != Free && !found.stamp.ours {
		warn(NoticeTakenOver.Noticef("took over the %s lock marker %s", before.State, p.marker))
	}
	return m, nil
}

func (m *marker) replace(found *finding) error {
	if found.state == Free {
		return m.create()
	}
	if found.state != Unreadable && found.writable {
		return found.overwrite(m.text)
	}
	if err := found.remove(); err != nil {
		return cause(err)
	}
	return m.create()
}

// create fails with [fs.ErrExist] if a marker has appeared meanwhile.
func (m *marker) create() error {
	// Under the guard a fixed name is safe, and a crash cannot pile up files.
	temp := m.path + ".new"
	_ = os.Remove(temp)
	err := writeNew(temp, m.text)
	if errors.Is(err, fs.ErrNotExist) {
		if err = git.MakeSharedDir(filepath.Dir(m.path)); err == nil {
			m.madeDir = true
			err = writeNew(temp, m.text)
		}
	}
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if err := os.Link(temp, m.path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return writeNew(m.path, m.text) // this file system has no hard links
}

func writeNew(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	git.Share(f)
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func (m *marker) owns(found *finding) bool { return found.text == m.text }

func (m *marker) check() error {
	found := examine(m.path)
	defer found.close()
	if !m.owns(found) {
		return found.notOurs()
	}
	return nil
}

func (m *marker) refresh() error {
	found := examine(m.path)
	defer found.close()
	if !m.owns(found) {
		return found.notOurs()
	}
	text := formatStamp(os.Getpid(), time.Now())
	if err := found.overwrite(text); err != nil {
		return err
	}
	m.text = text
	return nil
}

// remove leaves alone a marker that someone else has written since.
func (m *marker) remove() error {
	found := examine(m.path)
	defer found.close()
	if m.owns(found) || found.state == Corrupt {
		if err := found.remove(); err != nil {
			return fmt.Errorf("release the lock: %w", err)
		}
	}
	if m.madeDir {
		// ZERG lists each folder as a feature. This fails unless it is empty.
		_ = os.Remove(filepath.Dir(m.path))
	}
	return nil
}
