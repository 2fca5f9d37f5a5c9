package history

import (
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Drop removes commits, and their changes from the final tree and the work tree.
func Drop(ctx context.Context, opts Options, commits []string) (*Result, error) {
	op := newOperation(CommandDrop)
	op.Commits = commits
	return runDrop(ctx, op, opts)
}

func runDrop(ctx context.Context, op *operation, opts Options) (*Result, error) {
	if err := checkDropOptions(opts); err != nil {
		return nil, err
	}
	return runRewrite(ctx, op, opts, func(r *rewrite) error {
		named, err := r.resolveAll(ctx, op.Commits)
		if err != nil {
			return err
		}
		slices.SortFunc(named, r.planner.Order)
		named, op.Commits = slices.Compact(named), nil
		r.files, r.reasons = allFollows, restateReasons{named: map[object.ID]string{}, emptied: "nothing is left of it without the dropped commits"}
		for _, c := range named {
			if c.IsMerge() {
				return failure.Usage.Errorf("%s is a merge, and has no change of its own to drop", c.Label()).
					Hint("to be rid of the merges, run: git zerg rewrite --linear%s", r.baseFlag())
			}
			if len(c.Parents) == 0 {
				return failure.Usage.Errorf("%s is a root commit, and the merge that brought it needs it", c.Label()).
					Hint("to dissolve the merges too, run: %s", r.dropCommand(" --linear", named))
			}
			op.Commits, r.reasons.named[c.KnownAs()] = append(op.Commits, string(c.KnownAs())), "named to be dropped"
		}
		line, err := r.without(ctx, named)
		if err != nil {
			return err
		}
		return r.restate(line)
	})
}

// without restates the range without some commits, which come oldest first.
func (r *rewrite) without(ctx context.Context, dropped []*object.Commit) (*linear.Line, error) {
	maker, err := r.lineMaker()
	if err != nil {
		return nil, err
	}
	all := r.planner.Commits
	if r.hasMerges() {
		return r.withoutKeepingMerges(ctx, maker, dropped)
	}
	rest := slices.DeleteFunc(slices.Clone(all), func(c *object.Commit) bool { return slices.Contains(dropped, c) })
	final, err := r.takeBack(ctx, all[len(all)-1].Tree, dropped, r.repo.Branch, rest)
	if err != nil {
		return nil, err
	}
	onto, err := r.store.Commit(all[0].Parents[0])
	if err != nil {
		return nil, err
	}
	line, err := maker.Straighten(ctx, rest, onto, final)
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

// withoutKeepingMerges takes the changes back in each commit that has them.
func (r *rewrite) withoutKeepingMerges(ctx context.Context, maker linear.Maker, dropped []*object.Commit) (*linear.Line, error) {
	has := map[object.ID]git.CommitSet{}
	line, err := maker.Retree(r.planner.Commits, dropped, func(c *object.Commit) (object.ID, error) {
		has[c.ID] = git.CommitSet{}
		own := slices.DeleteFunc(slices.Clone(dropped), func(d *object.Commit) bool {
			has[c.ID][d.ID] = d == c || slices.ContainsFunc(c.Parents, func(parent object.ID) bool { return has[parent][d.ID] })
			return !has[c.ID][d.ID]
		})
		return r.takeBack(ctx, c.Tree, own, r.repo.Branch, nil)
	})
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
		return nil, failure.Conflict.Errorf("conflict in %s, which would have to be resolved again on each side of a merge", phrase.Some(conflict.Paths())).
			Hint("to meet it only once, dissolve the merges too: %s", r.dropCommand(" --linear", dropped))
	}
	return line, err
}

// takeBack returns a tree without the changes of some commits, which come oldest first. rest are those that stay.
func (s *session) takeBack(ctx context.Context, tree object.ID, commits []*object.Commit, branch string, rest []*object.Commit) (object.ID, error) {
	for _, c := range slices.Backward(commits) {
		before, err := s.store.ParentTree(c)
		if err == nil {
			tree, err = s.merger.SettleBetween(ctx, merge.Sides{Base: c.Tree, Ours: tree, Theirs: before}, branch,
				merge.Party{Name: branch, Commits: object.IDs(rest)}, merge.Party{Name: "the removal of " + c.Label(), Commits: []object.ID{c.ID}})
		}
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}

// dropCommand returns the command that drops commits, for a hint.
func (r *rewrite) dropCommand(flags string, commits []*object.Commit) string {
	command := "git zerg rewrite drop" + flags + r.baseFlag()
	for _, c := range commits {
		command += " " + c.KnownAs().Short()
	}
	return command
}
