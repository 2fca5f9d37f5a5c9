// Package lock lets one operation at a time work on a feature, across the work
// trees of a repository, and never leaves a feature locked after a crash.
//
// A lock has two parts. The guard is a kernel lock on a file in the git
// directory: it decides among the users of this package, and dies with its
// process. The marker is a "pid:timestamp" file, the only part that the ZERG
// orchestrator reads and writes. ZERG runs coding agents side by side, and a
// feature is its name for one piece of work. Without ZERG, it is a branch.
package lock

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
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
	// Notify, if set, is told the same, with a code.
	Notify func(Notice)
}

// Lock is a hold on a feature, and on any that were added to it. Its methods
// are safe for concurrent use.
type Lock struct {
	scope  Scope    // with its feature resolved
	token  string   // recorded in every guard that this lock takes
	tokens []string // that one, and those of the locks around it

	mu       sync.Mutex
	holds    []*hold
	refresh  *time.Timer
	released bool
}

const refreshEvery = time.Minute

// ScopeAt returns the scope of the work tree that holds dir, or the current
// directory if dir is empty, with the branch that is checked out there.
func ScopeAt(ctx context.Context, dir string) (Scope, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Scope{}, err
	}
	scope := Scope{CommonDir: repo.CommonDir, WorkTree: repo.WorkTree, Branch: repo.Branch}
	// A paused operation has detached HEAD, and the work tree is still that of its branch and its feature.
	if p, ok := repo.Pauses()[filepath.Clean(repo.GitDir)]; ok && repo.Branch == "" {
		if scope.Branch = string(p.Branches[0]); os.Getenv("ZERG_FEATURE") == "" {
			scope.Feature = p.Feature
		}
	}
	return scope, nil
}

// Acquire locks the feature, or fails with [ErrLocked]. If ctx comes from
// [Lock.Context], or the environment from [Lock.Env], of a live hold on the
// same feature, it joins that hold instead.
func Acquire(ctx context.Context, scope Scope, opts Options) (*Lock, error) {
	return AcquireBranches(ctx, scope, nil, opts)
}

func newLock(ctx context.Context, scope Scope) *Lock {
	l := &Lock{scope: scope, token: rand.Text()}
	l.tokens = append(heldTokens(ctx), l.token)
	l.mu.Lock()
	defer l.mu.Unlock()
	// The timer also keeps the guards' files from the garbage collector.
	l.refresh = time.AfterFunc(refreshEvery, l.keepFresh)
	return l
}

// keepFresh stops ZERG from taking a long hold for an abandoned one.
func (l *Lock) keepFresh() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		return
	}
	for _, h := range l.holds {
		h.refresh()
	}
	l.refresh.Reset(refreshEvery)
}

// Feature returns the name of the feature that the lock was acquired for.
func (l *Lock) Feature() string { return l.scope.Feature }

// Check fails with [ErrLocked] if any of the lock's features has been lost. Call
// it just before a step that cannot be taken back, such as moving a ref or pushing.
func (l *Lock) Check() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		return lost(l.Feature(), errReleased)
	}
	for _, h := range l.holds {
		if err := h.check(); err != nil {
			return lost(h.place.feature, err)
		}
	}
	return nil
}

var errReleased = errors.New("it was released")

func lost(feature string, cause error) error {
	return failure.Locked.Errorf("lost the lock on feature %q: %w", feature, cause).
		Next("to see who has it before you try again", advice.Zerg("lock", "status", "--feature="+feature))
}

// Release gives up the lock. It does nothing to a hold that it only joined,
// and nothing the second time. The features are free even if it fails.
func (l *Lock) Release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refresh.Stop()
	holds := l.holds
	l.holds, l.released = nil, true
	return release(holds)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
