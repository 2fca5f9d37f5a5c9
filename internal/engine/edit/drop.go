package edit

import (
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// drop restates the range without some commits, and without their changes.
func drop(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, revisions []string) error {
	named, err := s.resolveAll(ctx, t, r, revisions)
	if err != nil {
		return err
	}
	slices.SortFunc(named, r.Planner.Order)
	named = slices.Compact(named)
	r.Reasons.Named, r.Reasons.Emptied = map[object.ID]string{}, "nothing is left of it without the dropped commits"
	var pinned request.Drop
	for _, c := range named {
		if c.IsMerge() {
			return failure.Usage.Errorf("%s is a merge, and has no change of its own to drop", c.Label()).
				Next("to be rid of the merges", advice.Zerg("rewrite", "--linear").With(r.Flags...))
		}
		if len(c.Parents) == 0 {
			return failure.Usage.Errorf("%s is a root commit, and the merge that brought it needs it", c.Label()).
				Next("to dissolve the merges too", dropAndDissolve(r, named))
		}
		pinned.Commits = append(pinned.Commits, string(c.KnownAs()))
		r.Reasons.Named[c.KnownAs()] = "named to be dropped"
	}
	t.Checkpoint.Request, r.Input.Lose = pinned, named
	without := lineWithout
	if r.HasMerges() {
		without = mergesWithout
	}
	line, err := without(ctx, t, r, named)
	if err == nil {
		r.Restate(line)
	}
	return err
}

// lineWithout restates a straight line without some commits, which come oldest first.
func lineWithout(ctx context.Context, t *txn.Txn, r *ranges.Range, dropped []*object.Commit) (*linear.Line, error) {
	all := r.Planner.Commits
	rest := slices.DeleteFunc(slices.Clone(all), func(c *object.Commit) bool { return slices.Contains(dropped, c) })
	final, err := t.Merger.TakeBack(ctx, t.Repo.Branch, all[len(all)-1].Tree, dropped, rest)
	if err != nil {
		return nil, err
	}
	onto, err := t.Store.Commit(all[0].Parents[0])
	if err != nil {
		return nil, err
	}
	line, err := r.Maker().Straighten(ctx, rest, onto, final)
	if err != nil {
		return nil, err
	}
	for _, c := range dropped {
		line.Places[c.ID] = onto.ID
		if place, inRange := line.Places[c.Parents[0]]; inRange {
			line.Places[c.ID] = place
		}
	}
	return line, nil
}

// mergesWithout keeps the merges, and takes the changes back in each commit that has them.
func mergesWithout(ctx context.Context, t *txn.Txn, r *ranges.Range, dropped []*object.Commit) (*linear.Line, error) {
	has := map[object.ID]git.CommitSet{}
	line, err := r.Maker().Retree(r.Planner.Commits, dropped, func(c *object.Commit) (object.ID, error) {
		has[c.ID] = git.CommitSet{}
		var own []*object.Commit
		for _, d := range dropped {
			if d == c || slices.ContainsFunc(c.Parents, func(parent object.ID) bool { return has[parent][d.ID] }) {
				has[c.ID][d.ID], own = true, append(own, d)
			}
		}
		return t.Merger.TakeBack(ctx, t.Repo.Branch, c.Tree, own, nil)
	})
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
		const problem = "conflict in %s, which would have to be resolved again on each side of a merge"
		return nil, failure.Conflict.Errorf(problem, phrase.Some(conflict.Paths())).
			Next("to meet it only once, dissolve the merges too", dropAndDissolve(r, dropped))
	}
	return line, err
}

func dropAndDissolve(r *ranges.Range, commits []*object.Commit) advice.Command {
	return ranges.DropCommand(commits, append([]string{"--linear"}, r.Flags...)...)
}
