package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path in one step: a reader, or a crash, finds the
// old contents or the new. The file has mode perm before its first byte.
func Write(path, text string, perm fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A rename would put a file in the place of /dev/stdout or a pipe.
		return os.WriteFile(path, []byte(text), perm)
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".zerg-*")
	if err == nil {
		if err = fill(f, text, perm); err == nil {
			err = os.Rename(f.Name(), path)
		}
		if err != nil {
			_ = os.Remove(f.Name())
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the temporary name means nothing to the reader
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func fill(f *os.File, text string, perm fs.FileMode) error {
	err := f.Chmod(perm)
	if err == nil {
		_, err = f.WriteString(text)
	}
	if err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}
