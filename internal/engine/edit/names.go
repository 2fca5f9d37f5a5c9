package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// resolve returns the commit of the range that a revision names.
func (s subject) resolve(ctx context.Context, t *txn.Txn, r *ranges.Range, rev string) (*object.Commit, error) {
	c, err := s.lookUp(ctx, t, r, s.current(r, rev))
	switch {
	case err != nil || r.Planner.Commit(c.ID) != nil:
		return c, err
	case s.inRange[c.ID]:
		return nil, failure.Usage.Errorf("%s is gone once the branch is a straight line", c.Label()).
			With(advice.Again{With: "--no-linear", Without: []string{"linear"}}.Hint(ctx, "to keep the merges"))
	}
	if s.keepsPublished(t) {
		return nil, failure.Usage.Errorf("%s is out of reach: "+trunkPublished, c.Label(), t.Repo.Branch).
			With(offTheTrunk())
	}
	outside := lookup.NotAmong(c, t.Repo.Branch, s.base.Name).With(lookup.ListHint(s.baseRevision))
	if lowerCommits(s)[c.ID] {
		return nil, outside.Hint("it is on a branch below").
			With(withUpdateRefs().Hint(ctx, "to reach it, and move that branch along"))
	}
	return nil, outside.With(advice.Again{With: "--base", Needs: "REF"}.Hint(ctx, "to reach further back"))
}

func (s subject) resolveAll(ctx context.Context, t *txn.Txn, r *ranges.Range, revs []string) ([]*object.Commit, error) {
	if len(revs) == 0 {
		return nil, failure.Usage.Errorf("no commit is named").With(advice.SeeHelp("rewrite"))
	}
	commits := make([]*object.Commit, len(revs))
	for i, rev := range revs {
		var err error
		if commits[i], err = s.resolve(ctx, t, r, rev); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// lookUp returns the commit that a revision names, in the range or not.
func (s subject) lookUp(ctx context.Context, t *txn.Txn, r *ranges.Range, rev string) (*object.Commit, error) {
	if c := r.Planner.Abbreviated(rev); c != nil {
		return c, nil
	}
	c, err := lookup.Commit(ctx, t, rev, lookup.ListHint(s.baseRevision))
	if err != nil {
		return nil, err
	}
	return cmp.Or(r.InPlan(c.ID), r.InPlan(c.KnownAs()), c), nil
}

// current is [lookup.Current] for the range and the branches below it.
func (s subject) current(r *ranges.Range, revision string) string {
	if r.Planner.Abbreviated(revision) != nil {
		return revision
	}
	return lookup.Current(s.snapshot, append(s.snapshot.Subject.Lower(), s.snapshot.Subject), revision, s.inRange)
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
func refuseGrown(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, revisions []string) error {
	for _, revision := range revisions {
		if s.current(r, revision) == revision {
			continue
		}
		now, err := s.resolve(ctx, t, r, revision)
		if err != nil {
			return err
		}
		if grown, err := lookup.HasGrown(ctx, t, s.snapshot.Past(s.snapshot.Subject), revision, now); err != nil {
			return err
		} else if !grown {
			continue
		}
		return lookup.Regrouped(revision, now).
			Next("to drop all of that commit", ranges.DropCommand([]*object.Commit{now}, r.Flags...))
	}
	return nil
}
