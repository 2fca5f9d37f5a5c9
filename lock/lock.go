// Package lock lets one operation at a time work on a feature, across the work
// trees of a repository, and never leaves a feature locked after a crash.
//
// A lock has two parts. The guard is a kernel lock on a file in the git
// directory: it decides among the users of this package, and dies with its
// process. The marker is a "pid:timestamp" file, the only part that the ZERG
// orchestrator reads and writes.
package lock

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Errors to test for with [errors.Is].
var (
	// ErrLocked means that someone else has the feature.
	ErrLocked error = failure.Locked
	// ErrUsage means that there is no valid feature name.
	ErrUsage error = failure.Usage
)

// Scope says which feature of which repository is meant.
type Scope struct {
	// CommonDir is what `git rev-parse --git-common-dir` names. It is required.
	CommonDir string
	// WorkTree is the top of the work tree, or empty in a bare repository.
	WorkTree string
	// Branch is the short name of the branch, or empty on a detached HEAD.
	Branch string
	// Feature names the feature. If it is empty, [ResolveFeature] detects one.
	Feature string
}

// Options tune [Acquire]. The zero value fails at once on a locked feature.
type Options struct {
	// Operation is what others are told that the holder is doing, such as "pr".
	Operation string
	// Wait is how long to keep trying while the feature is locked.
	Wait time.Duration
	// Warn, if set, is told what the user should know but need not act on.
	Warn func(string)
}

// Lock is a hold on a feature. Its methods are safe for concurrent use.
type Lock struct {
	place  place
	holder holder
	tokens []string // of this hold and of those around it

	mu       sync.Mutex
	guard    *guard  // nil if this hold joined another
	marker   *marker // likewise
	refresh  *time.Timer
	released bool
}

const (
	refreshEvery = time.Minute
	longestPause = 100 * time.Millisecond
)

// Acquire locks the feature, or fails with [ErrLocked]. If ctx comes from
// [Lock.Context], or the environment from [Lock.Env], of a live hold on the
// same feature, it joins that hold instead.
func Acquire(ctx context.Context, scope Scope, opts Options) (*Lock, error) {
	warn := orDiscard(opts.Warn)
	p, err := locate(scope, warn)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(opts.Wait)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		l, err := try(ctx, p, opts.Operation, warn)
		if !errors.Is(err, ErrLocked) {
			return l, err
		}
		if pause == time.Millisecond && opts.Wait > 0 {
			warn(fmt.Sprintf("%v; waiting up to %v", err, opts.Wait))
		}
		left := time.Until(deadline)
		if left <= 0 {
			return nil, err
		}
		if err := sleep(ctx, min(pause, left)); err != nil {
			return nil, err
		}
	}
}

// try makes one attempt to take or to join the lock.
func try(ctx context.Context, p place, operation string, warn func(string)) (*Lock, error) {
	g, err := openGuard(ctx, p, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	l := &Lock{place: p, tokens: heldTokens(ctx)}
	if !g.ours {
		defer g.close()
		if l.holder = g.holder(); !slices.Contains(l.tokens, l.holder.Token) {
			return nil, l.holder.status(p).refusal()
		}
		return l, nil
	}

	l.holder = holder{PID: os.Getpid(), Operation: operation, Since: time.Now(), Marker: p.marker, Token: rand.Text()}
	if err = g.record(l.holder); err == nil {
		l.marker, err = placeMarker(p, warn)
	}
	if err != nil {
		g.close()
		return nil, err
	}
	g.leaveGate()

	l.mu.Lock()
	defer l.mu.Unlock()
	l.guard, l.tokens = g, append(l.tokens, l.holder.Token)
	// The timer also keeps the guard's file from the garbage collector.
	l.refresh = time.AfterFunc(refreshEvery, l.keepFresh)
	return l, nil
}

// keepFresh stops ZERG from taking a long hold for an abandoned one.
func (l *Lock) keepFresh() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.released {
		_ = l.marker.refresh() // a lost marker is for Check to report
		l.refresh.Reset(refreshEvery)
	}
}

// Feature returns the name of the locked feature.
func (l *Lock) Feature() string { return l.place.feature }

// Check fails with [ErrLocked] if the lock has been lost. Call it just before
// a step that cannot be taken back, such as moving a ref or pushing.
func (l *Lock) Check() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	switch {
	case l.released:
		err = errors.New("it was released")
	case l.marker == nil:
		err = checkJoined(l.place, l.holder)
	default:
		err = l.marker.check()
	}
	if err != nil {
		return failure.Locked.Errorf("lost the lock on feature %q: %w", l.Feature(), err).
			Hint("run `git zerg lock status` to see who has it, then try again")
	}
	return nil
}

// Release gives up the lock. It does nothing to a hold that it only joined,
// and nothing the second time. The feature is free even if it fails.
func (l *Lock) Release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	owned := !l.released && l.guard != nil
	l.released = true
	if !owned {
		return nil
	}
	l.refresh.Stop()
	defer l.guard.close()
	return l.marker.remove()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func orDiscard(warn func(string)) func(string) {
	if warn == nil {
		return func(string) {}
	}
	return warn
}
