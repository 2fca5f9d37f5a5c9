package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A range stops at the branch's parent. This file finds out when what the user
// is after lies in a branch below, so that a message can name --update-refs.

// widerRange returns the range that --update-refs would give, or nil if that would reach no branch below.
func (r *rewrite) widerRange(ctx context.Context) ([]*object.Commit, error) {
	if r.opts.Base != "" || r.opts.ToBranch != "" {
		return nil, nil
	}
	trunk, noTrunk := stack.TrunkBelow(ctx, r.repo, r.refs, r.repo.Branch)
	if noTrunk != nil || trunk.Name == r.base.Name {
		return nil, nil //nolint:nilerr // without a trunk there is no wider range
	}
	graph, err := r.repo.ReadGraph(ctx, []object.ID{r.tip}, trunk.Tips)
	if err != nil || !graph.Has(r.refs[git.BranchPrefix+r.base.Branch].ID) {
		return nil, err
	}
	return r.store.Commits(graph.Between(r.tip))
}

// changedBelow returns the oldest commit of the branches below that changes one of some paths, or nil.
func (r *rewrite) changedBelow(ctx context.Context, paths []string) (*object.Commit, error) {
	commits, err := r.widerRange(ctx)
	if err != nil {
		return nil, err
	}
	own := r.inRange()
	commits = slices.DeleteFunc(commits, func(c *object.Commit) bool { return own[c.ID] || c.IsMerge() })
	changes, err := r.store.Changes(commits)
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
func (r *rewrite) pointNoiseBelow(ctx context.Context) error {
	if len(r.planner.Left) == 0 {
		return nil
	}
	commits, err := r.widerRange(ctx)
	if err != nil || len(commits) == 0 {
		return err
	}
	wider, err := r.newPlanner(commits)
	if err == nil {
		err = tidy.Plan(ctx, wider, tidy.Options{NoFollowUps: true})
	}
	if err != nil {
		return err
	}
	own, homes := r.inRange(), map[object.ID]*object.Commit{}
	for _, g := range plan.Groups(wider.Stretches) {
		for _, f := range g.Folds {
			if !own[g.Lead.ID] {
				homes[f.Commit.ID] = g.Lead
			}
		}
	}
	for i, left := range r.planner.Left {
		if home := homes[left.Commit.KnownAs()]; home != nil {
			r.planner.Left[i].Reason, r.planner.Left[i].Next = "it belongs to "+home.Label()+", on a branch below", plan.Rewrite("--update-refs")
		}
	}
	return nil
}

// pointBelow corrects what an absorb says of the hunks that stay, where a branch below owns their lines.
func (r *rewrite) pointBelow(ctx context.Context, staged []object.Change) error {
	if len(r.planner.Left) == 0 {
		return nil
	}
	commits, err := r.widerRange(ctx)
	if err != nil || len(commits) == 0 {
		return err
	}
	wider, err := r.newPlanner(commits)
	if err == nil {
		err = wider.Absorb(ctx, staged)
	}
	if err != nil {
		return err
	}
	own, owner := r.inRange(), map[string]*object.Commit{}
	for _, g := range plan.Groups(wider.Stretches) {
		for _, path := range g.Absorbed {
			if !own[g.Lead.ID] {
				owner[path] = g.Lead
			}
		}
	}
	var below, rest []plan.Left
	for _, left := range r.planner.Left {
		if len(left.Paths) == 0 && len(owner) > 0 { // the branch has no commit of its own
			left.Paths = object.Paths(staged)
		} else if len(left.Paths) == 0 {
			rest = append(rest, left)
		}
		for _, path := range left.Paths {
			if c := owner[path]; c != nil {
				reason := c.Label() + ", on a branch below, owns these lines"
				below = plan.AddLeft(below, plan.Left{Paths: []string{path}, Reason: reason, Next: plan.Rewrite("absorb --update-refs")})
			} else {
				rest = plan.AddLeft(rest, plan.Left{Paths: []string{path}, Reason: left.Reason, Next: left.Next})
			}
		}
	}
	// An --into takes all that is staged, and names a commit that --update-refs replaces. The next run gives it.
	if len(below) > 0 {
		for i := range rest {
			rest[i].Next = below[0].Next
		}
	}
	r.planner.Left = append(below, rest...)
	return nil
}
