package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// fork is a branch that starts in the range and has commits of its own.
type fork struct {
	name string
	from object.ID
}

// findForks starts to look for forks, and returns a function that waits for them.
func (r *rewrite) findForks(ctx context.Context) func() ([]fork, error) {
	p := r.planner.Plan
	var names []string
	var tips []object.ID
	for _, name := range r.otherBranches() {
		if ref := r.refs[name]; p.Commit(ref.ID) == nil && !slices.Contains(r.base.Tips, ref.ID) {
			names, tips = append(names, shortName(name)), append(tips, ref.ID)
		}
	}
	if len(tips) == 0 || p.Untouched() || r.opts.ToBranch != "" {
		return func() ([]fork, error) { return nil, nil }
	}
	oldest := slices.MinFunc(p.Commits, func(a, b *object.Commit) int { return a.Committer.Time().Compare(b.Committer.Time()) })
	return git.Go(func() (forks []fork, err error) {
		from, err := r.repo.Forks(ctx, tips, r.base, oldest.Committer.Time(), func(id object.ID) bool { return p.Commit(id) != nil })
		for i, tip := range tips {
			if from[tip] != "" {
				forks = append(forks, fork{names[i], from[tip]})
			}
		}
		return forks, err
	})
}

// warnOfForks names the forks whose starting commit is replaced. Only one from
// the tip gets a command: below it, work may have been folded upwards or dropped.
func (r *rewrite) warnOfForks() error {
	forks, err := r.forks()
	if err != nil || len(forks) == 0 {
		return err
	}
	var below []string
	replaced := r.planner.Replaced()
	for _, f := range forks {
		switch {
		case !replaced[f.from]:
		case f.from == r.tip:
			r.warnf("%s has commits of its own on top of the old ones; to move it afterwards: git rebase --onto %s %.12s %s",
				f.name, phrase.Quote(r.repo.Branch), f.from, phrase.Quote(f.name))
		default:
			below = append(below, f.name)
		}
	}
	if len(below) > 0 {
		r.warnf("these branches fork from the old commits, and stay there: %s", phrase.Some(below))
	}
	return nil
}
