package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

func straightenIfAsked(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) error {
	if asked, err := t.Options.Linear.IsOnBySetting(t.Repo.Config, "linear", false); !asked || err != nil {
		return err
	}
	return straighten(ctx, t, s, r)
}

// straighten dissolves the range's merges, if it has any.
func straighten(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) error {
	if !r.HasMerges() {
		return nil
	}
	t.Options.Linear = request.On // for going on after a conflict
	below, err := newestBelow(ctx, t, s, r)
	if err != nil {
		return err
	}
	if len(below) > 1 {
		const problem = "%s has merged commits that %s lacks, so no one commit can be the base of a straight line"
		return failure.Failed.Errorf(problem, t.Repo.Branch, s.base.Name).
			Next("bring the whole stack up to date instead", advice.Zerg("sync"))
	}
	ends, err := t.Store.Commits([]object.ID{below[0], t.Tip})
	if err != nil {
		return err
	}
	line, err := r.Maker().Straighten(ctx, r.Planner.Commits, ends[0], ends[1].Tree)
	if err == nil {
		r.Restate(line)
	}
	return err
}

// newestBelow returns the newest of the commits outside a range that it stands on. If the start of the
// branch has landed, a merge of the base from after that holds it already.
func newestBelow(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) ([]object.ID, error) {
	below, err := t.Repo.Newest(ctx, parentsOutside(r.Planner.Plan))
	through := s.snapshot.Subject.Landed.Through
	at, landing := slices.Index(below, through), s.snapshot.LandedBy(through)
	if err != nil || len(below) != 2 || at < 0 || landing == "" {
		return below, err
	}
	merged := below[1-at : 2-at]
	if landing == merged[0] {
		return merged, nil
	}
	newest, err := t.Repo.Newest(ctx, []object.ID{merged[0], landing})
	if slices.Equal(newest, merged) {
		return merged, err
	}
	return below, err
}

// parentsOutside lists the commits of the base that a range stands on, or has merged.
func parentsOutside(p *plan.Plan) (ids []object.ID) {
	for _, c := range p.Commits {
		for _, parent := range c.Parents {
			if p.Commit(parent) == nil && !slices.Contains(ids, parent) {
				ids = append(ids, parent)
			}
		}
	}
	return ids
}
