package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/merge"
	"github.com/git-zerg/git-zerg/internal/message"
	"github.com/git-zerg/git-zerg/internal/object"
	"github.com/git-zerg/git-zerg/internal/plan"
	"github.com/git-zerg/git-zerg/internal/planner"
)

// rewrite is one pass through the pipeline that all rewrites share.
type rewrite struct {
	*session
	base    git.Base
	fork    object.ID
	planner *planner.Planner
	stacked []string // other branches that point into the range
	// These are asked of git early, and waited for late.
	committer func() (object.Ident, error)
	unpushed  func() (map[object.ID]bool, error)
}

// run is the pipeline: read the range, plan, run the script, check the tree,
// write the commits, move the refs.
func run(ctx context.Context, command string, opts Options, makePlan func(*rewrite) error) (*Result, error) {
	return withSession(ctx, command, opts, func(s *session) error {
		r := &rewrite{session: s}
		for _, step := range []func(context.Context) error{
			r.checkOptions,
			r.readRange,
			func(context.Context) error { return makePlan(r) },
			r.editPlan,
			r.editMessages,
			r.carryOut,
		} {
			if err := step(ctx); err != nil {
				return notChanged(err, r.repo.Branch)
			}
		}
		return nil
	})
}

// notChanged adds the state of things to an error that does not give it.
func notChanged(err error, branch string) error {
	if errors.Is(err, git.ErrMidCommit) || errors.Is(err, failure.ErrUnchanged) {
		return err
	}
	return failure.WithHint(err, "nothing was changed: %s, the index and the work tree are as they were", branch)
}

func (r *rewrite) checkOptions(ctx context.Context) error {
	opts := &r.opts
	for _, engine := range []Engine{opts.Engine, Engine(r.repo.Config.Setting("engine"))} {
		if engine != "" && engine != EngineMemory && engine != EngineGit {
			return failure.Usage.Errorf("there is no engine %q", engine).Hint("--engine and zerg.engine take memory or git")
		}
	}
	if slices.ContainsFunc(opts.Exec, func(c string) bool { return strings.TrimSpace(c) == "" || strings.ContainsAny(c, "\r\n") }) {
		return failure.Usage.Errorf("a command for --exec must be one line, and not empty").Hint("join commands with &&, or put them in a script")
	}
	if opts.ToBranch == "" {
		return nil
	}
	if opts.UpdateRefs == On {
		return failure.Usage.Errorf("--to-branch leaves all other branches alone, so it cannot go with --update-refs").Hint("drop one of the two")
	}
	for name := range r.refs {
		// A ref is a path, so a and a/b cannot both be branches.
		if have, want := name+"/", git.BranchPrefix+opts.ToBranch+"/"; strings.HasPrefix(have, want) || strings.HasPrefix(want, have) {
			return failure.Usage.Errorf("cannot create %s: a branch named %s already exists", opts.ToBranch, shortName(name)).
				Hint("choose another name for --to-branch")
		}
	}
	opts.UpdateRefs = Off
	return r.repo.CheckBranchName(ctx, opts.ToBranch)
}

func (r *rewrite) readRange(ctx context.Context) (err error) {
	r.progress("reading commits", 0, 0)
	if r.base, err = r.repo.ResolveBase(ctx, r.refs, r.opts.Base); err != nil {
		return err
	}
	r.result.Base = r.base.Name
	reading := git.Go(func() (*git.Range, error) { return r.repo.ReadRange(ctx, r.refs, r.base) })
	r.askAhead(ctx)
	if err := r.begin(ctx); err != nil {
		return err
	}
	rng, err := reading()
	if err != nil {
		return err
	}
	commits, err := r.store.Commits(append(rng.IDs, rng.Fork))
	if err != nil {
		return err
	}
	noise, err := message.NewNoise(r.repo.Config.Settings("noisePattern"))
	if err != nil {
		return err
	}
	r.fork = rng.Fork
	r.planner = &planner.Planner{
		Plan: plan.New(commits[:len(rng.IDs)]), Base: r.baseRevision(commits), Store: r.store, Merger: merge.New(r.repo, r.store), Noise: noise,
	}
	r.progress("planning", 0, 0)
	return r.findStacked()
}

// baseRevision names the base in commands that the user is to run. Its own name
// will not do if that is relative to HEAD, or if its local branch is stale or missing.
func (r *rewrite) baseRevision(commits []*object.Commit) string {
	if len(r.base.Tips) == 1 && (r.base.Remote != "" || r.refs[git.BranchPrefix+r.base.Name].ID != "") {
		return r.base.Name
	}
	newest, inRange := r.fork, map[object.ID]bool{}
	for _, c := range commits {
		if inRange[c.ID] = true; c.ID != r.fork && c.IsMerge() && !inRange[c.Parents[1]] {
			newest = c.Parents[1]
		}
	}
	return fmt.Sprintf("%.12s", newest)
}

// baseFlag is what a later command needs to see the same range.
func (r *rewrite) baseFlag() string {
	if r.opts.Base == "" {
		return ""
	}
	return " --base " + git.ShellQuote(r.planner.Base)
}

// listHint says how to see the range.
func (r *rewrite) listHint() string {
	return "list the branch's commits with: git log --oneline " + git.ShellQuote(r.planner.Base+"..")
}

func (r *rewrite) askAhead(ctx context.Context) {
	r.committer = func() (object.Ident, error) { return object.Nobody, nil }
	if !r.opts.DryRun {
		r.committer = git.Go(func() (object.Ident, error) { return r.repo.Committer(ctx) })
	}
	if r.opts.ToBranch == "" && len(r.refs.Under(git.RemotePrefix)) > 0 {
		r.unpushed = git.Go(func() (map[object.ID]bool, error) { return r.repo.Unpushed(ctx, r.tip, r.base) })
	}
}

func (r *rewrite) carryOut(ctx context.Context) error {
	p := r.planner.Plan
	for _, s := range p.OwnStretches() {
		for _, g := range s.Groups {
			g.Exec = append(g.Exec, r.opts.Exec...)
		}
	}
	if slices.ContainsFunc(p.Stretches, func(s *plan.Stretch) bool { return !s.Untouched() }) {
		if err := r.warnIfPushed(); err != nil {
			return err
		}
		if err := r.verify(ctx); err != nil {
			return err
		}
	} else {
		r.committer = func() (object.Ident, error) { return object.Nobody, nil } // nobody needs to have a name
	}
	if err := r.saveScript(); err != nil {
		return err
	}
	trees, err := r.replay(ctx)
	if err != nil {
		return err
	}
	return r.publish(ctx, trees)
}

// lookUp returns the commit that a revision names, in the range or not.
func (r *rewrite) lookUp(ctx context.Context, rev string) (*object.Commit, error) {
	if c := r.planner.Abbreviated(rev); c != nil {
		return c, nil
	}
	if id, err := object.ParseID(rev); err == nil {
		if c, err := r.store.Commit(id); err == nil {
			return c, nil
		}
	}
	id, err := r.repo.ResolveCommit(ctx, rev)
	if err != nil {
		return nil, err
	}
	if id == "" && strings.Contains(rev, "..") {
		return nil, failure.Usage.Errorf("%.70q is a range, and commits are named one by one", rev).
			Hint("have the shell list them, with: $(git rev-list --reverse %s)", git.ShellQuote(rev))
	}
	if id == "" {
		return nil, failure.Usage.Errorf("unknown commit %.70q", rev).Hint("%s", r.listHint())
	}
	return r.store.Commit(id)
}
