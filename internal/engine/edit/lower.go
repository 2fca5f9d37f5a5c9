package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
)

// A range stops at the branch's parent. These functions find out when what the
// user is after lies in a branch below, so that a hint can name --update-refs.

// lowerCommits returns the commits that --update-refs would add to the range.
func lowerCommits(s subject) git.CommitSet {
	if !s.reachesBelow {
		return nil
	}
	lower := git.CommitSet{}
	for _, id := range s.snapshot.Graph.Between(s.snapshot.Subject.Tip, s.snapshot.Editable(true).Tips...) {
		if !s.inRange[id] {
			lower[id] = true
		}
	}
	return lower
}

// planWithLower returns the groups, led by a lower commit, that a planner makes of the longer range.
func planWithLower(
	store *odb.Store, s subject, r *ranges.Range, run func(*planner.Planner) error,
) ([]*plan.Group, error) {
	lower := lowerCommits(s)
	if len(lower) == 0 || len(r.Planner.Left) == 0 {
		return nil, nil
	}
	commits, err := store.Commits(slices.SortedFunc(maps.Keys(lower), s.snapshot.Graph.Compare))
	if err != nil {
		return nil, err
	}
	longer := ranges.New(r.Maker(), append(commits, r.Original...)).Planner
	if err := run(longer); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(plan.Groups(longer.Stretches), func(g *plan.Group) bool { return !lower[g.Lead.ID] }), nil
}

// changedBelow returns the oldest commit of the branches below that changes one of some paths, or nil.
func changedBelow(store *odb.Store, s subject, paths []string) (*object.Commit, error) {
	commits, err := store.Commits(slices.SortedFunc(maps.Keys(lowerCommits(s)), s.snapshot.Graph.Compare))
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, (*object.Commit).IsMerge)
	changes, err := store.Changes(commits)
	if err != nil {
		return nil, err
	}
	for i, c := range commits {
		if slices.ContainsFunc(paths, func(path string) bool { return len(planner.Select(changes[i], path)) > 0 }) {
			return c, nil
		}
	}
	return nil, nil
}

// pointNoiseBelow corrects what a tidy says of the commits that stay, where they belong to a branch below.
func pointNoiseBelow(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) error {
	groups, err := planWithLower(t.Store, s, r, func(p *planner.Planner) error {
		return tidy.Plan(ctx, p, tidy.Options{NoFollowUps: true})
	})
	homes := map[object.ID]*object.Commit{}
	for _, g := range groups {
		for _, f := range g.Folds {
			homes[f.Commit.ID] = g.Lead
		}
	}
	for i := range r.Planner.Left {
		left := &r.Planner.Left[i]
		if home := homes[left.Commit.KnownAs()]; home != nil {
			left.Reason, left.Next = "it belongs to "+home.Label()+", on a branch below", plan.Rewrite("--update-refs")
		}
	}
	return err
}

// pointHunksBelow corrects what an absorb says of the hunks that stay, where a branch below owns their lines.
func pointHunksBelow(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, staged []object.Change) error {
	groups, err := planWithLower(t.Store, s, r, func(p *planner.Planner) error { return p.Absorb(ctx, staged) })
	owners := map[string]*object.Commit{}
	for _, g := range groups {
		for _, path := range g.Absorbed {
			owners[path] = g.Lead
		}
	}
	if len(owners) > 0 {
		r.Planner.Left = withOwners(r.Planner.Left, owners, object.Paths(staged))
	}
	return err
}

// withOwners lists first the paths that stay because a commit below owns them.
func withOwners(all []plan.Left, owners map[string]*object.Commit, staged []string) []plan.Left {
	var below, rest []plan.Left
	again := plan.Rewrite("absorb --update-refs")
	for _, left := range all {
		if len(left.Paths) == 0 { // the branch has no commit of its own
			left.Paths = staged
		}
		for _, path := range left.Paths {
			if c := owners[path]; c != nil {
				reason := c.Label() + ", on a branch below, owns these lines"
				below = plan.AddLeft(below, plan.Left{Paths: []string{path}, Reason: reason, Next: again})
			} else {
				rest = plan.AddLeft(rest, plan.Left{Paths: []string{path}, Reason: left.Reason, Next: left.Next})
			}
		}
	}
	// An --into takes all that is staged, and names a commit that --update-refs replaces. The next run gives it.
	for i := 0; i < len(rest) && len(below) > 0; i++ {
		rest[i].Next = again
	}
	return append(below, rest...)
}
