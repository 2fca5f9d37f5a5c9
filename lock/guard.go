package lock

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/flock"
	"github.com/git-zerg/git-zerg/internal/git"
)

// guard is a feature's kernel lock, opened and tried.
//
// The only way to learn whether a kernel lock is held is to try to take it, and
// for that instant others would find it held. So every try happens behind a
// second kernel lock, the gate, which others wait for:
//
//	to look:  enter the gate, try the guard, unlock it,         leave the gate
//	to hold:  enter the gate, try the guard, record the holder, leave the gate
//
// Neither file is ever deleted: two processes could then each lock a different
// file of the same name.
type guard struct {
	gate, file *os.File
	ours       bool // nobody else held it, so now we do
}

// holder is what the guard file records. It means something only while the
// guard is held.
type holder struct {
	PID       int       `json:"pid"`
	Operation string    `json:"operation"`
	Since     time.Time `json:"since"`
	Marker    string    `json:"marker"`
	Token     string    `json:"token"`
}

const (
	gateTimeout   = 5 * time.Second // only a suspended process stays in the gate
	maxHolderSize = 64 << 10
)

// openGuard enters the gate and tries the guard. With create 0 rather than
// [os.O_CREATE], a feature that was never locked gives [fs.ErrNotExist].
func openGuard(ctx context.Context, p place, create int) (*guard, error) {
	g := &guard{}
	err := g.enterGate(ctx, p, create)
	if err == nil {
		g.file, err = openLockFile(ctx, p, p.guard, create)
	}
	if err == nil {
		g.ours, err = flock.TryLock(g.file)
	}
	if err == nil {
		return g, nil
	}
	g.close()
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Failed.Errorf("cannot lock feature %q: %w", p.feature, err).
			Hint("%s must be a folder that you can write to, on a file system with file locks", filepath.Dir(p.guard))
	}
	return nil, err
}

func (g *guard) enterGate(ctx context.Context, p place, create int) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if g.gate, err = openLockFile(ctx, p, p.gate, create); err != nil {
		return err
	}
	for deadline := time.Now().Add(gateTimeout); time.Now().Before(deadline); {
		if entered, err := flock.TryLock(g.gate); entered || err != nil {
			return err
		}
		if err := sleep(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	return failure.Locked.Errorf("feature %q is locked by a process that stopped while taking the lock", p.feature).
		Hint("resume or end the suspended git-zerg process, then try again")
}

func openLockFile(ctx context.Context, p place, path string, create int) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|noFollow, 0)
	switch {
	case err == nil:
		return f, nil
	case create == 0:
		// Looking needs no write access, except on NFS.
		return os.OpenFile(path, os.O_RDONLY|noFollow, 0)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if err := cmp.Or(git.MakeOwnDir(ctx, p.commonDir), git.MakeSharedDir(filepath.Dir(path))); err != nil {
		return nil, err
	}
	if f, err = os.OpenFile(path, os.O_RDWR|noFollow|create, 0o666); err == nil {
		git.Share(f)
	}
	return f, err
}

// record overwrites in place and leaves any longer tail, which holder never
// reads: truncating makes some file systems flush the file on close.
func (g *guard) record(h holder) error {
	if err := json.NewEncoder(io.NewOffsetWriter(g.file, 0)).Encode(h); err != nil {
		return failure.Failed.Errorf("cannot record the lock's holder: %w", err)
	}
	return nil
}

// holder returns the zero value if the record is damaged: the guard is held
// all the same.
func (g *guard) holder() holder {
	var h holder
	if json.NewDecoder(io.NewSectionReader(g.file, 0, maxHolderSize)).Decode(&h) != nil {
		return holder{}
	}
	return h
}

func (g *guard) leaveGate() {
	unlockAndClose(g.gate)
	g.gate = nil
}

func (g *guard) close() {
	unlockAndClose(g.file)
	g.leaveGate()
}

func unlockAndClose(f *os.File) {
	if f != nil {
		_ = flock.Unlock(f) // closing is the fallback
		f.Close()
	}
}
