package lock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// State says what was found at a feature's lock.
type State string

// The states of a lock.
const (
	Free       State = "free"       // no holder and no marker
	Held       State = "held"       // a live process holds the guard
	Foreign    State = "foreign"    // another program's marker, at most two hours old
	Stale      State = "stale"      // a marker that is older, or whose writer has died
	Corrupt    State = "corrupt"    // a marker that is not a plausible pid:timestamp
	Unreadable State = "unreadable" // a marker that cannot be read; it counts for two hours
)

// Status describes a feature's lock at one moment.
type Status struct {
	Feature string
	State   State
	// Locked reports whether [Acquire] would be refused.
	Locked bool
	// PID is the process that the holder or the marker names, or 0.
	PID int
	// Age is the time since the lock was taken or the marker was written.
	Age time.Duration
	// Operation is [Options.Operation] of the holder, if State is Held.
	Operation string
	// Marker is the path of the marker, whether or not it exists.
	Marker string
	// Cause says why the marker cannot be read, if State is Unreadable.
	Cause error
}

// Inspect returns the status of the feature's lock. It writes nothing, and
// never makes an [Acquire] fail. warn may be nil.
func Inspect(ctx context.Context, scope Scope, warn func(string)) (Status, error) {
	return InspectWith(ctx, scope, Options{Warn: warn})
}

// InspectWith is [Inspect] with the callbacks of opts.
func InspectWith(ctx context.Context, scope Scope, opts Options) (Status, error) {
	p, err := locate(scope, opts.tell)
	if err != nil {
		return Status{}, err
	}
	g, err := openGuard(ctx, p, 0)
	if err == nil {
		defer g.close()
		if !g.ours {
			return g.holder().status(p), nil
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Status{}, err
	}
	found := examine(p.marker)
	defer found.close()
	return found.status(p.feature), nil
}

// Break removes the feature's marker, whoever wrote it, and returns the status
// that it found. It fails with [ErrLocked] while a live process holds the
// guard. warn may be nil.
func Break(ctx context.Context, scope Scope, warn func(string)) (Status, error) {
	return BreakWith(ctx, scope, Options{Warn: warn})
}

// BreakWith is [Break] with the callbacks of opts.
func BreakWith(ctx context.Context, scope Scope, opts Options) (Status, error) {
	p, err := locate(scope, opts.tell)
	if err != nil {
		return Status{}, err
	}
	g, err := openGuard(ctx, p, os.O_CREATE)
	if err != nil {
		return Status{}, err
	}
	defer g.close()
	if !g.ours {
		held := g.holder().status(p)
		return held, failure.Locked.Errorf("cannot break a live lock: %s", held).
			Hint("wait for that process or end it; its lock ends with it")
	}
	found := examine(p.marker)
	status := found.status(p.feature)
	if status.State == Free {
		return status, nil
	}
	if err := found.remove(); err != nil {
		return status, failure.Failed.Errorf("cannot break the lock on feature %q: %w", p.feature, err).
			Hint("remove that path by hand")
	}
	return status, nil
}

func (h holder) status(p place) Status {
	s := Status{Feature: p.feature, State: Held, Locked: true, Marker: p.marker}
	if h.PID != 0 {
		s.PID, s.Operation, s.Marker, s.Age = h.PID, h.Operation, h.Marker, max(time.Since(h.Since), 0)
	}
	return s
}

// String describes the status in one line, without the marker's contents.
func (s Status) String() string {
	verdict := fmt.Sprintf("feature %q is not locked", s.Feature)
	if s.Locked {
		verdict = fmt.Sprintf("feature %q is locked", s.Feature)
	}
	since := fmt.Sprintf("%v ago", s.Age.Round(time.Second))
	if s.PID != 0 {
		since = fmt.Sprintf("pid %d, %s", s.PID, since)
	}
	switch {
	case s.State == Held && s.Operation != "":
		return fmt.Sprintf("%s by %q (%s)", verdict, s.Operation, since)
	case s.State == Held:
		return fmt.Sprintf("%s by a running process (%s)", verdict, since)
	case s.State == Foreign:
		return fmt.Sprintf("%s by another program, such as ZERG (%s), through %s", verdict, since, s.Marker)
	case s.State == Unreadable:
		return fmt.Sprintf("%s: its marker %s (%s) cannot be read: %v", verdict, s.Marker, since, s.Cause)
	case s.State == Stale, s.State == Corrupt:
		return fmt.Sprintf("%s: its marker %s (%s) is %s and will be replaced", verdict, s.Marker, since, s.State)
	}
	return verdict
}

// refusal is the error for an attempt to take a lock in this status.
func (s Status) refusal(p place) error {
	s.Locked = true
	err := failure.Locked.Errorf("%s", s).Hint("try again later, or queue behind it with --wait 5m")
	if s.State != Held {
		breakIt := advice.Zerg("lock", "break", "--feature="+s.Feature)
		if p.otherWorkTree != "" {
			breakIt = breakIt.In(p.otherWorkTree)
		}
		err = err.Hint("the marker expires after two hours").Next("if nothing is working on it", breakIt)
	}
	return err
}
