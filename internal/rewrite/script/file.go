package script

import (
	"cmp"
	"crypto/sha256"
	"io"
	"os"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
)

// Mode lets only its owner read, change or run a script.
const Mode = 0o700

// File is a script on disk, with the digest of what we wrote there.
type File struct {
	Path   string
	size   int64
	digest [sha256.Size]byte
}

// Write fills and closes a file that was just created as mkstemp creates it.
// The mode is set on the descriptor, before the first byte: a path could by then
// name another file.
func Write(f *os.File, s Script) (*File, error) {
	text, err := s.Render()
	if err == nil {
		err = f.Chmod(Mode)
	}
	if err == nil {
		_, err = f.WriteString(text)
	}
	if err = cmp.Or(err, f.Close()); err != nil {
		_ = os.Remove(f.Name())
		return nil, scratch.Unusable(err)
	}
	return &File{f.Name(), int64(len(text)), sha256.Sum256([]byte(text))}, nil
}

// Read returns the script, if the bytes read are those that were written. Inode,
// size and modification time all survive a swap; the digest does not.
func (f *File) Read() (Script, error) {
	handle, err := os.Open(f.Path)
	if err != nil {
		return Script{}, scratch.Unusable(err)
	}
	defer handle.Close()
	data, err := io.ReadAll(io.LimitReader(handle, f.size+1))
	if err != nil {
		return Script{}, scratch.Unusable(err)
	}
	if sha256.Sum256(data) != f.digest {
		return Script{}, failure.Failed.Errorf("the rebase script %s was changed after it was written, "+
			"so it was not run", f.Path).
			Hint("find out what else writes to the temp directory, or point TMPDIR at a private one")
	}
	return Parse(string(data), "")
}
