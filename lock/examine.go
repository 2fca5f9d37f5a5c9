package lock

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

const (
	staleAfter = 2 * time.Hour
	// ZERG creates its marker first and fills it afterwards.
	emptyGrace = 5 * time.Second
)

// finding is what one read of a marker's path showed. It keeps the descriptor,
// so that the file that was judged is the one that is overwritten.
type finding struct {
	path     string
	state    State // supposing that nobody else holds the guard
	text     string
	stamp    stamp // zero unless text is valid
	age      time.Duration
	err      error // why it is Unreadable
	file     *os.File
	writable bool
}

func examine(path string) *finding {
	m := &finding{path: path}
	modified, err := m.read()
	now := time.Now()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		m.state = Free
	case err != nil:
		m.state, m.err = Unreadable, cause(err)
		if info, statErr := os.Lstat(path); statErr == nil {
			m.age = now.Sub(info.ModTime())
			if info.Mode()&fs.ModeSymlink != 0 {
				m.err = errors.New("it is a symbolic link")
			}
		}
	default:
		m.judge(modified, now)
	}
	return m
}

func (m *finding) read() (modified time.Time, err error) {
	m.file, err = os.OpenFile(m.path, os.O_RDWR|noFollow|noBlock, 0)
	m.writable = err == nil
	if !m.writable && !errors.Is(err, fs.ErrNotExist) {
		// Another user's marker can still be judged.
		m.file, err = os.OpenFile(m.path, os.O_RDONLY|noFollow|noBlock, 0)
	}
	if err != nil {
		return time.Time{}, err
	}
	info, err := statRegular(m.file)
	if err != nil {
		return time.Time{}, err
	}
	data, err := io.ReadAll(io.LimitReader(m.file, maxStampBytes+1))
	m.text = string(data)
	return info.ModTime(), err
}

func (m *finding) judge(modified, now time.Time) {
	var valid bool
	if m.stamp, valid = parseStamp(m.text, now); !valid {
		m.state, m.age = Corrupt, now.Sub(modified)
		if m.text == "" && m.age.Abs() < emptyGrace {
			m.state = Foreign
		}
		return
	}
	m.state, m.age = Foreign, now.Sub(m.stamp.time)
	if m.stamp.ours || m.age > staleAfter {
		m.state = Stale
	}
}

func (m *finding) status(feature string) Status {
	return Status{
		Feature: feature,
		State:   m.state,
		Locked:  m.state == Foreign || m.state == Unreadable && m.age <= staleAfter,
		PID:     m.stamp.pid,
		Age:     max(m.age, 0),
		Marker:  m.path,
		Cause:   m.err,
	}
}

// notOurs says what became of a marker that was ours.
func (m *finding) notOurs() error {
	switch m.state {
	case Free:
		return fmt.Errorf("%s was removed", m.path)
	case Unreadable:
		return fmt.Errorf("%s cannot be read: %w", m.path, m.err)
	default:
		return fmt.Errorf("%s was overwritten", m.path)
	}
}

// overwrite truncates last, so that nobody sees the marker empty.
func (m *finding) overwrite(text string) error {
	if _, err := m.file.WriteAt([]byte(text), 0); err != nil {
		return err
	}
	return m.file.Truncate(int64(len(text)))
}

// remove closes first, because Windows cannot remove an open file.
func (m *finding) remove() error {
	m.close()
	if err := os.Remove(m.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (m *finding) close() {
	if m.file != nil {
		m.file.Close()
		m.file = nil
	}
}

func statRegular(f *os.File) (fs.FileInfo, error) {
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return info, err
}

// cause strips the path from an error, for a message that already names it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
