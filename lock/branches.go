package lock

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
)

// Features are taken in the order of their names, so no two operations each
// wait for what the other has. One that already holds a feature, as under
// `lock run`, cannot always keep to that order:
//
//	A holds "auth", and wants "billing":  in order, so it waits in full
//	B holds "billing", and wants "auth":  out of order, so it soon gives up
//
// Every circle of waiters has one like B, whose failure frees the rest.
const outOfOrderWait = 2 * time.Second

// AcquireBranches is [Acquire] for an operation that also moves other branches,
// given by their short names. It locks all their features, or none.
//
// A branch that another work tree has checked out has that work tree's feature.
// Any other has the feature that is named after it. Scope.Feature and
// $ZERG_FEATURE speak only for Scope.Branch.
func AcquireBranches(ctx context.Context, scope Scope, branches []string, opts Options) (*Lock, error) {
	own, err := locate(scope, opts.tell)
	if err != nil {
		return nil, err
	}
	scope.Feature = own.feature
	l := newLock(ctx, scope)
	if err := l.addAll(ctx, []place{own}, branches, opts); err != nil {
		_ = l.Release() // it holds nothing
		return nil, err
	}
	return l, nil
}

// Extend adds the features of more branches to the lock: all of them, or none.
// What [Lock.Context] and [Lock.Env] have returned covers them too.
//
// So that two callers never wait for each other, it waits at most two seconds
// for a feature whose name sorts before one that the caller holds. Prefer
// [AcquireBranches] where the branches are known from the start.
func (l *Lock) Extend(ctx context.Context, branches []string, opts Options) error {
	return l.addAll(ctx, nil, branches, opts)
}

// TryExtend adds the features of those branches that are free, and never waits.
// For each of the others, taken says why it was left out.
func (l *Lock) TryExtend(ctx context.Context, branches []string, opts Options) (taken map[string]error, err error) {
	workTrees, err := l.workTrees(ctx, branches)
	if err != nil {
		return nil, err
	}
	taken, opts.Wait = map[string]error{}, 0
	for _, branch := range l.others(branches) {
		p, err := locateBranch(l.scope.CommonDir, workTrees[branch], branch, opts.tell)
		if err == nil {
			err = l.add(ctx, []place{p}, opts)
		}
		if err != nil {
			taken[branch] = err
		}
	}
	return taken, ctx.Err()
}

func (l *Lock) addAll(ctx context.Context, places []place, branches []string, opts Options) error {
	workTrees, err := l.workTrees(ctx, branches)
	if err != nil {
		return err
	}
	for _, branch := range l.others(branches) {
		p, err := locateBranch(l.scope.CommonDir, workTrees[branch], branch, opts.tell)
		if err != nil {
			return err
		}
		places = append(places, p)
	}
	slices.SortStableFunc(places, func(a, b place) int { return strings.Compare(a.feature, b.feature) })
	return l.add(ctx, places, opts)
}

// add takes places in the order given. A feature that comes twice joins itself.
func (l *Lock) add(ctx context.Context, places []place, opts Options) error {
	deadline := time.Now().Add(opts.Wait)
	var last string
	if opts.Wait > outOfOrderWait {
		last = l.lastHeld(ctx)
	}
	var added []*hold
	for _, p := range places {
		wait := time.Until(deadline)
		if p.feature < last {
			wait = min(wait, outOfOrderWait)
		}
		h, err := l.await(ctx, p, opts, wait)
		if err == nil {
			err = l.keep(h)
		}
		if err != nil {
			l.drop(added)
			return err
		}
		added = append(added, h)
	}
	return nil
}

func (l *Lock) keep(h *hold) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		_ = release([]*hold{h})
		return lost(l.Feature(), errReleased)
	}
	l.holds = append(l.holds, h)
	return nil
}

func (l *Lock) drop(holds []*hold) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.released {
		l.holds = slices.DeleteFunc(l.holds, func(h *hold) bool { return slices.Contains(holds, h) })
		_ = release(holds) // a marker of ours that stays behind locks nobody out
	}
}

// lastHeld returns the last by name of the features that this lock and those around it hold.
func (l *Lock) lastHeld(ctx context.Context) (last string) {
	l.mu.Lock()
	for _, h := range l.holds {
		last = max(last, h.place.feature)
	}
	l.mu.Unlock()
	if len(l.tokens) == 1 {
		return last
	}
	files, _ := os.ReadDir(locksDir(l.scope.CommonDir))
	for _, file := range files {
		feature, isGuard := strings.CutSuffix(file.Name(), guardSuffix)
		if !isGuard || feature <= last {
			continue
		}
		if g, err := openGuard(ctx, placeIn(l.scope.CommonDir, feature), 0); err == nil {
			if !g.ours && slices.Contains(l.tokens, g.holder().Token) {
				last = feature
			}
			g.close()
		}
	}
	return last
}

func (l *Lock) others(branches []string) []string {
	return slices.DeleteFunc(slices.Clone(branches), func(branch string) bool { return branch == l.scope.Branch })
}

// workTrees returns the top of the work tree of each branch that is checked out.
func (l *Lock) workTrees(ctx context.Context, branches []string) (map[string]string, error) {
	if len(l.others(branches)) == 0 {
		return nil, nil
	}
	if linked, _ := os.ReadDir(filepath.Join(l.scope.CommonDir, "worktrees")); len(linked) == 0 {
		return nil, nil // there is only our own, and git need not be asked
	}
	return git.WorkTreesByBranch(ctx, l.scope.CommonDir)
}
