package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// current is [lookup.Current] for the range and the branches below it.
func (s *subject) current(revision string) string {
	if s.Planner.Abbreviated(revision) != nil {
		return revision
	}
	return lookup.Current(s.snapshot, append(s.snapshot.Subject.Lower(), s.snapshot.Subject), revision, s.IDs())
}

// distinctCommits leaves out a commit that an earlier revision names under another id, as after a squash.
func distinctCommits(named []*object.Commit, revisions []string) (distinct []*object.Commit) {
	for i, c := range named {
		first := slices.Index(named, c)
		byOldID := lookup.IsFormerID(revisions[i], c) || lookup.IsFormerID(revisions[first], c)
		if !byOldID || revisions[first] == revisions[i] {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// refuseGrown refuses to remove a commit by an old id, unless it still holds just the work that the id named.
func refuseGrown(ctx context.Context, t *txn.Txn, s *subject, revisions []string) error {
	for _, revision := range revisions {
		if s.current(revision) == revision {
			continue
		}
		now, err := s.resolve(ctx, t, revision)
		if err != nil {
			return err
		}
		if grown, err := lookup.HasGrown(ctx, t, s.snapshot.Past(s.snapshot.Subject), revision, now); err != nil {
			return err
		} else if !grown {
			continue
		}
		return lookup.Regrouped(revision, now).
			Next("to drop all of that commit", ranges.DropCommand([]*object.Commit{now}, s.Flags...))
	}
	return nil
}
