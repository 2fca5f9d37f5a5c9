package review

import (
	"context"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
)

const (
	// The pause between two looks grows by half each time.
	firstPause, longestPause = time.Second, 20 * time.Second
	// maxMisses is how many looks in a row may fail before a watch gives up.
	maxMisses = 5
)

// Watch reads the status until no check is pending, and shows each but the last. With no server to
// follow, it fails, and returns the last status that it has.
func Watch(ctx context.Context, opts StatusOptions, show func(*Status)) (last *Status, _ error) {
	misses := 0
	opts.watching = true
	for pause := firstPause; ; pause = min(pause+pause/2, longestPause) {
		s, err := readStatus(ctx, opts)
		switch {
		case err != nil:
			return last, err
		case !s.Online && last == nil:
			return s, cannotFollow(s.unreachable)
		case !s.Online:
			if misses++; misses == maxMisses {
				return last, cannotFollow(s.unreachable)
			}
		case !slices.ContainsFunc(s.Branches, Branch.isChanging):
			return s, nil
		default:
			last, misses = s, 0
			show(s)
		}
		if err := forge.Sleep(ctx, pause); err != nil {
			return last, err
		}
	}
}

// isChanging reports whether a machine is at work on the pull request.
func (b Branch) isChanging() bool {
	return len(b.Pending) > 0 || b.awaitsChecks || b.Has(BlockedByUnjudged, BlockedByQueue)
}

func cannotFollow(cause error) error {
	return failure.KindOf(cause).Errorf("cannot follow the checks: %s", cause.Error()).
		With(withoutPRFlags(failure.Advice(cause))...)
}
