package history

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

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
