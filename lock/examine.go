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
	f := &finding{path: path}
	modified, err := f.read()
	now := time.Now()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.state = Free
	case err != nil:
		f.state, f.err = Unreadable, cause(err)
		if info, statErr := os.Lstat(path); statErr == nil {
			f.age = now.Sub(info.ModTime())
			if info.Mode()&fs.ModeSymlink != 0 {
				f.err = errors.New("it is a symbolic link")
			}
		}
	default:
		f.judge(modified, now)
	}
	return f
}

func (f *finding) read() (modified time.Time, err error) {
	f.file, err = os.OpenFile(f.path, os.O_RDWR|noFollow|noBlock, 0)
	f.writable = err == nil
	if !f.writable && !errors.Is(err, fs.ErrNotExist) {
		// Another user's marker can still be judged.
		f.file, err = os.OpenFile(f.path, os.O_RDONLY|noFollow|noBlock, 0)
	}
	if err != nil {
		return time.Time{}, err
	}
	info, err := statRegular(f.file)
	if err != nil {
		return time.Time{}, err
	}
	data, err := io.ReadAll(io.LimitReader(f.file, maxStampBytes+1))
	f.text = string(data)
	return info.ModTime(), err
}

func (f *finding) judge(modified, now time.Time) {
	var valid bool
	if f.stamp, valid = parseStamp(f.text, now); !valid {
		f.state, f.age = Corrupt, now.Sub(modified)
		if f.text == "" && f.age.Abs() < emptyGrace {
			f.state = Foreign
		}
		return
	}
	f.state, f.age = Foreign, now.Sub(f.stamp.time)
	if f.stamp.ours || f.age > staleAfter {
		f.state = Stale
	}
}

func (f *finding) status(feature string) Status {
	return Status{
		Feature: feature,
		State:   f.state,
		Locked:  f.state == Foreign || f.state == Unreadable && f.age <= staleAfter,
		PID:     f.stamp.pid,
		Age:     max(f.age, 0),
		Marker:  f.path,
		Cause:   f.err,
	}
}

// notOurs says what became of a marker that was ours.
func (f *finding) notOurs() error {
	switch f.state {
	case Free:
		return fmt.Errorf("%s was removed", f.path)
	case Unreadable:
		return fmt.Errorf("%s cannot be read: %w", f.path, f.err)
	default:
		return fmt.Errorf("%s was overwritten", f.path)
	}
}

// overwrite truncates last, so that nobody sees the marker empty.
func (f *finding) overwrite(text string) error {
	if _, err := f.file.WriteAt([]byte(text), 0); err != nil {
		return err
	}
	return f.file.Truncate(int64(len(text)))
}

// remove closes first, because Windows cannot remove an open file.
func (f *finding) remove() error {
	f.close()
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f *finding) close() {
	if f.file != nil {
		f.file.Close()
		f.file = nil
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
