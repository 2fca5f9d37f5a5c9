package lock_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/lock"
)

func onBranch(gitDir, branch string) lock.Scope { return lock.Scope{CommonDir: gitDir, Branch: branch} }

func TestBranchesAreLockedAllOrNone(t *testing.T) {
	dir := t.TempDir()
	other := acquire(t, onBranch(dir, "c"))
	_, err := lock.AcquireBranches(t.Context(), onBranch(dir, "b"), []string{"c", "a"}, lock.Options{})
	wantLocked(t, err)

	l := acquire(t, onBranch(dir, "b"))
	joining := l.Context(t.Context())
	wantLocked(t, l.Extend(t.Context(), []string{"a", "c"}, lock.Options{}))
	must(t, acquire(t, onBranch(dir, "a")).Release())
	must(t, l.Check())

	must(t, other.Release())
	must(t, l.Extend(t.Context(), []string{"a", "b", "c", "a"}, lock.Options{}))
	for _, branch := range []string{"a", "b", "c"} {
		_ = refused(t, onBranch(dir, branch))
		_, err := lock.Acquire(joining, onBranch(dir, branch), lock.Options{})
		must(t, err)
	}
	write(t, filepath.Join(dir, "zerg", "locks", "c.lock"), zergStamp(0))
	wantLocked(t, l.Check())
	must(t, l.Release())
	acquire(t, onBranch(dir, "a"))
}

func TestBranchOfAnotherWorkTreeHasItsFeature(t *testing.T) {
	gittest.Isolate(t)
	r, trees := gittest.New(t), t.TempDir()
	r.Git("commit", "--allow-empty", "-m", "start")
	for branch, feature := range map[string]string{"api": "auth", "ui": "auth", "docs": "auth", "cart": "shop"} {
		r.Git("worktree", "add", "-b", branch, filepath.Join(trees, branch))
		write(t, filepath.Join(trees, branch, ".gsd", ".current-feature"), feature)
	}
	write(t, filepath.Join(trees, "docs", ".gsd", "specs", "auth", ".lock"), zergStamp(0))
	cart, err := lock.ScopeAt(t.Context(), filepath.Join(trees, "cart"))
	must(t, err)
	acquire(t, cart)

	t.Setenv("ZERG_FEATURE", "mine")
	scope, err := lock.ScopeAt(t.Context(), r.Dir)
	must(t, err)
	l := acquire(t, scope)
	taken, err := l.TryExtend(t.Context(), []string{"api", "ui", "docs", "cart", "fix/idle"}, lock.Options{Wait: time.Hour})
	if got := slices.Sorted(maps.Keys(taken)); err != nil || !slices.Equal(got, []string{"cart", "docs"}) {
		t.Fatalf("taken: %v (%v)", taken, err)
	}
	wantLocked(t, taken["cart"])
	if hints := fmt.Sprint(failure.Hints(taken["docs"])); !strings.Contains(hints, "docs zerg lock break --feature=auth") {
		t.Errorf("the hint must name the work tree that has the marker: %s", hints)
	}
	must(t, l.Check())
	for _, feature := range []string{"mine", "auth", "fix%2Fidle"} {
		_ = refused(t, lock.Scope{CommonDir: scope.CommonDir, Feature: feature})
	}
}

func TestOverlappingSetsAllGetTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, branches := t.TempDir(), []string{"a", "b", "c", "d"}
		var wg sync.WaitGroup
		for i := range 16 {
			wg.Go(func() {
				l, err := lock.AcquireBranches(t.Context(), onBranch(dir, branches[i%4]), []string{branches[(i+3)%4], branches[i/4]}, lock.Options{Wait: time.Minute})
				if err != nil {
					t.Error(err)
					return
				}
				time.Sleep(time.Second)
				l.Release()
			})
		}
		wg.Wait()
	})
}

func TestHoldersThatWantEachOthersFeatureNeverDeadlock(t *testing.T) {
	patient := lock.Options{Wait: time.Minute}
	for name, want := range map[string]func(t *testing.T, held *lock.Lock, scope lock.Scope, branch string) error{
		"extending": func(t *testing.T, held *lock.Lock, _ lock.Scope, branch string) error {
			return held.Extend(t.Context(), []string{branch}, patient)
		},
		"under lock run": func(t *testing.T, held *lock.Lock, scope lock.Scope, branch string) error {
			l, err := lock.AcquireBranches(held.Context(t.Context()), scope, []string{branch}, patient)
			if err == nil {
				err = l.Release()
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir, start := t.TempDir(), time.Now()
				a, b := acquire(t, onBranch(dir, "a")), acquire(t, onBranch(dir, "b"))
				first := make(chan error)
				go func() { first <- want(t, a, onBranch(dir, "a"), "b") }()
				second := want(t, b, onBranch(dir, "b"), "a")
				b.Release()
				if err := <-first; err != nil || time.Since(start) > 3*time.Second {
					t.Errorf("waited %v, and got %v", time.Since(start), err)
				}
				wantLocked(t, second)
			})
		})
	}
}
