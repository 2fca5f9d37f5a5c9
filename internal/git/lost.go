package git

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// HasLost reports whether a remote's branch had one of some commits at the tip that was fetched, and lacks it
// at the one that it has now. It downloads that tip if need be. A tip that is not known tells of no loss.
func (r *Repo) HasLost(ctx context.Context, remote string, fetched, now object.ID, commits ...object.ID) (bool, error) {
	if now == "" || fetched == "" || now == fetched {
		return false, nil
	}
	for _, commit := range commits {
		had, err := r.Contains(ctx, []object.ID{fetched}, commit)
		if err != nil {
			return false, err
		}
		if !had {
			continue
		}
		known, err := r.ResolveCommit(ctx, string(now))
		if known == "" && err == nil {
			err = r.Download(ctx, remote, string(now))
		}
		if err != nil {
			return false, err
		}
		if has, err := r.Contains(ctx, []object.ID{now}, commit); !has {
			return err == nil, err
		}
	}
	return false, nil
}
