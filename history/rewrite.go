package history

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
)

// rewrite is one pass through the pipeline that all rewrites share.
type rewrite struct {
	*session
	base    git.Base
	fork    object.ID
	planner *planner.Planner
	stacked []stacked
	// These are asked of git early, and waited for late.
	committer func() (object.Ident, error)
	unpushed  func() (map[object.ID]bool, error)
	tags      func() (map[object.ID][]string, error)
	forks     func() ([]fork, error)
}

// run is the pipeline: read the range, plan, run the script, check the tree,
// write the commits, move the refs.
func run(ctx context.Context, command Command, opts Options, makePlan func(*rewrite) error) (*Result, error) {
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

// carryOut does what the plan says.
func (r *rewrite) carryOut(ctx context.Context) error {
	for _, g := range plan.Groups(r.planner.OwnStretches()) {
		g.Exec = append(g.Exec, r.opts.Exec...)
	}
	if r.planner.Untouched() {
		r.committer = nobody
	} else {
		r.tags = git.Go(func() (map[object.ID][]string, error) { return r.repo.Tags(ctx) })
		if err := r.warnIfPushed(); err != nil {
			return err
		}
		if err := r.verify(ctx); err != nil {
			return err
		}
	}
	r.forks = r.findForks(ctx)
	if err := r.saveScript(); err != nil {
		return err
	}
	trees, err := r.replay(ctx)
	if err != nil {
		return err
	}
	return r.publish(ctx, trees)
}

// notChanged adds the state of things to an error that does not give it.
func notChanged(err error, branch string) error {
	if errors.Is(err, git.ErrMidCommit) || errors.Is(err, failure.ErrUnchanged) {
		return err
	}
	return failure.WithHint(err, "nothing was changed: %s, the index and the work tree are as they were", branch)
}

func (r *rewrite) checkOptions(context.Context) error {
	opts := r.opts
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
	return r.checkToBranch()
}

func (r *rewrite) checkToBranch() error {
	opts := &r.opts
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
	return git.CheckBranchName(opts.ToBranch)
}
