package history

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// fork is a branch that starts in the range and has commits of its own.
type fork struct {
	name string
	from object.ID
}

// findForks starts to look for forks, and returns a function that waits for them.
func (r *rewrite) findForks(ctx context.Context) func() ([]fork, error) {
	inRange := r.inRange()
	var names []string
	var tips []object.ID
	for _, name := range r.otherBranches() {
		if ref := r.refs[name]; !inRange[ref.ID] && !slices.Contains(r.base.Tips, ref.ID) {
			names, tips = append(names, shortName(name)), append(tips, ref.ID)
		}
	}
	if len(tips) == 0 || r.untouched() || r.opts.ToBranch != "" {
		return func() ([]fork, error) { return nil, nil }
	}
	oldest := slices.MinFunc(r.original, func(a, b *object.Commit) int { return a.Committer.Time().Compare(b.Committer.Time()) })
	return git.Go(func() (forks []fork, err error) {
		from, err := r.repo.Forks(ctx, tips, r.base, oldest.Committer.Time(), func(id object.ID) bool { return inRange[id] })
		for i, tip := range tips {
			if from[tip] != "" {
				forks = append(forks, fork{names[i], from[tip]})
			}
		}
		return forks, err
	})
}

func (r *rewrite) inRange() git.CommitSet {
	ids := git.CommitSet{}
	for _, c := range r.original {
		ids[c.ID] = true
	}
	return ids
}

// carryForks deals with the branches that have commits of their own on top of
// replaced ones. With --update-refs, those that stand on a branch that moves go along.
func (r *rewrite) carryForks(ctx context.Context, c *change) error {
	forks, err := r.forks()
	if forks = slices.DeleteFunc(forks, func(f fork) bool { return !c.replaced[f.from] }); err != nil || len(forks) == 0 {
		return err
	}
	trunk := ""
	if _, err := r.repo.ResolveBase(ctx, r.refs, ""); err != nil {
		trunk = r.base.Name
	}
	k, err := r.newRestacker(ctx, trunk, c)
	if err != nil {
		return err
	}
	above := k.above(c.Refs, r.inRange())
	var aside, names []string
	for _, f := range forks {
		if !slices.Contains(above, k.forest.Branch(f.name)) {
			aside = append(aside, f.name)
		}
	}
	if len(aside) > 0 {
		r.warnf("these branches fork from the old commits, and stay there: %s", phrase.Some(aside))
	}
	for _, b := range above {
		names = append(names, b.Name)
	}
	r.above = names
	if moving, err := r.movesStacked(); moving || err != nil {
		return cmp.Or(err, k.carry(ctx, above))
	}
	if len(names) > 0 {
		r.warnf("these branches have commits of their own on top of the old ones: %s; to move them afterwards: git zerg sync", phrase.Some(names))
	}
	return nil
}

// above lists the branches that stand on those which have moved, parents first.
// One that points into the range has been dealt with, and so have those on it.
func (k *restacker) above(moved []git.RefUpdate, inRange git.CommitSet) (above []*stack.Branch) {
	for _, u := range moved {
		if b := k.forest.Branch(shortName(u.Name)); b != nil {
			k.tips[b] = u.New
		}
	}
	for _, b := range k.forest.Branches {
		if !inRange[b.Tip] && !b.RemoteOnly && (k.tips[b.Parent] != "" || slices.Contains(above, b.Parent)) {
			above = append(above, b)
		}
	}
	return above
}

// carry puts branches on their parents' new tips. One that would conflict there stays.
func (k *restacker) carry(ctx context.Context, branches []*stack.Branch) error {
	for _, b := range branches {
		if k.tipOf(b.Parent) == b.Parent.Tip {
			continue
		}
		err := k.catchUp(ctx, b, false)
		if _, conflicts := errors.AsType[*merge.Unsettled](err); conflicts {
			k.warnf("%s stays on the old commits, because it conflicts with the new ones; to move it: git zerg sync", b.Name)
		} else if err != nil {
			return err
		}
	}
	k.result.Branches = k.reports
	return k.lockMoved(ctx)
}
