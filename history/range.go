package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// readRange reads the commits, and starts a plan that leaves them as they are.
func (r *rewrite) readRange(ctx context.Context) (err error) {
	r.progress("reading commits", 0, 0)
	if r.base, err = r.findBase(ctx); err != nil {
		return err
	}
	r.result.Base = r.base.Name
	reading := git.Go(func() (*git.Range, error) { return r.lister.Range(r.repo.Branch, r.tip, r.base) })
	r.askForCommitter(ctx)
	if r.opts.ToBranch == "" && !r.opts.WillPush && len(r.refs.Under(git.RemotePrefix)) > 0 {
		r.unpushed = git.Go(func() (git.CommitSet, error) { return r.repo.Unpushed(ctx, r.tip, r.base) })
	}
	if r.result.Command != CommandReword { // which seldom reads more than the range brings along
		err = r.store.Start()
	}
	err = cmp.Or(err, r.begin(ctx, r.reason()))
	rng, readErr := reading()
	if err := cmp.Or(readErr, err); err != nil {
		return err
	}
	r.store.Know(rng.Objects)
	commits, err := r.store.Commits(append(rng.IDs, rng.Fork))
	if err != nil {
		return err
	}
	r.fork, r.merged, r.original = rng.Fork, newestMerged(commits, rng.Fork), commits[:len(rng.IDs)]
	if r.planner, err = r.newPlanner(r.original); err != nil {
		return err
	}
	r.progress("planning", 0, 0)
	return r.findStacked(ctx)
}

// findBase stops at the recorded parent, unless the branches below are to move along.
func (r *rewrite) findBase(ctx context.Context) (git.Base, error) {
	if r.opts.UpdateRefs == On && r.opts.Base == "" {
		return stack.TrunkBelow(ctx, r.repo, r.refs, r.repo.Branch)
	}
	base, err := stack.BaseOf(ctx, r.repo, r.refs, r.repo.Branch, r.opts.Base)
	return base.Base, err
}

func (s *session) newPlanner(commits []*object.Commit) (*planner.Planner, error) {
	maker, err := s.lineMaker()
	return &planner.Planner{Plan: plan.New(commits), Repo: s.repo, Store: s.store, Merger: s.merger, Noise: maker.Noise}, err
}

// newestMerged returns the newest commit of the base that the branch has.
func newestMerged(commits []*object.Commit, fork object.ID) object.ID {
	newest, inRange := fork, map[object.ID]bool{}
	for _, c := range commits {
		inRange[c.ID] = true
		if c.ID != fork && c.IsMerge() && !inRange[c.Parents[1]] {
			newest = c.Parents[1]
		}
	}
	return newest
}

// baseRevision names the base in commands that the user is to run. Its own name
// will not do if that is relative to HEAD, or if its local branch is stale or missing.
func (r *rewrite) baseRevision() string {
	if len(r.base.Tips) == 1 && (r.base.Remote != "" || r.refs[git.BranchPrefix+r.base.Name].ID != "") {
		return r.base.Name
	}
	return fmt.Sprintf("%.12s", r.merged)
}

// baseFlag is what a later command needs to see the same range.
func (r *rewrite) baseFlag() string {
	if r.opts.Base == "" {
		return ""
	}
	return " --base " + phrase.Quote(r.baseRevision())
}

// listHint says how to see the range.
func (r *rewrite) listHint() string {
	return "list the branch's commits with: git log --oneline " + phrase.Quote(r.baseRevision()+"..")
}

// resolve returns the commit of the range that a revision names.
func (r *rewrite) resolve(ctx context.Context, rev string) (*object.Commit, error) {
	c, err := r.lookUp(ctx, rev)
	switch {
	case err != nil || r.planner.Commit(c.ID) != nil:
		return c, err
	case r.inRange()[c.ID]:
		return nil, failure.Usage.Errorf("%s is gone once the branch is a straight line", c.Label()).Hint("name another commit, or pass --no-linear")
	}
	return nil, failure.Usage.Errorf("%s is not among the commits that %s has and %s lacks", c.Label(), r.repo.Branch, r.base.Name).
		Hint("%s", r.listHint()).Hint("to reach further back, name an earlier base with --base REF")
}

func (r *rewrite) resolveAll(ctx context.Context, revs []string) ([]*object.Commit, error) {
	if len(revs) == 0 {
		return nil, failure.Usage.Errorf("no commit is named").Hint("see: git zerg help rewrite")
	}
	commits := make([]*object.Commit, len(revs))
	for i, rev := range revs {
		var err error
		if commits[i], err = r.resolve(ctx, rev); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// lookUp returns the commit that a revision names, in the range or not.
func (r *rewrite) lookUp(ctx context.Context, rev string) (*object.Commit, error) {
	if c := r.planner.Abbreviated(rev); c != nil {
		return c, nil
	}
	c, err := r.commitNamed(ctx, rev, r.listHint())
	if err != nil {
		return nil, err
	}
	return cmp.Or(r.inPlan(c.ID), c), nil
}

// commitNamed returns the commit that a revision names. listHint says where to find the right one.
func (s *session) commitNamed(ctx context.Context, rev, listHint string) (*object.Commit, error) {
	if id, err := object.ParseID(rev); err == nil {
		if c, err := s.store.Commit(id); err == nil {
			return c, nil
		}
	}
	id, err := s.repo.ResolveCommit(ctx, rev)
	if err != nil {
		return nil, err
	}
	if id == "" && strings.Contains(rev, "..") {
		return nil, failure.Usage.Errorf("%.70q is a range, and commits are named one by one", rev).
			Hint("have the shell list them, with: $(git rev-list --reverse %s)", phrase.Quote(rev))
	}
	if id == "" {
		return nil, failure.Usage.Errorf("unknown commit %.70q", rev).Hint("%s", listHint)
	}
	return s.store.Commit(id)
}
