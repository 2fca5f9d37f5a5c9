package doctor

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/lock"
)

func checkGit(ctx context.Context) Check {
	version, err := git.InstalledVersion(ctx)
	switch {
	case err != nil:
		return fromError(Failed, err)
	case !version.AtLeast(2, 38):
		return found(Failed, "version %s is too old", version).fix("install git 2.38 or later")
	}
	return found(OK, "version %s", version)
}

func (e *exam) checkRepository(ctx context.Context) Check {
	repo, err := git.Open(ctx, "")
	if err != nil {
		return fromError(Failed, err)
	}
	e.repo = repo
	branch, err := repo.CurrentBranch(ctx)
	if err != nil {
		return fromError(Warning, err)
	}
	return found(OK, "%s, on branch %s", repo.WorkTree, branch)
}

func (e *exam) checkIdentity(ctx context.Context) Check {
	committer, err := e.repo.Committer(ctx)
	if err != nil {
		return fromError(Failed, err)
	}
	return found(OK, "%s", committer.Person())
}

func (e *exam) checkBase(ctx context.Context) Check {
	refs, err := e.repo.Refs(ctx)
	if err == nil {
		e.base, err = e.repo.ResolveBase(ctx, refs, "")
	}
	if err != nil {
		return fromError(Failed, err)
	}
	if e.repo.Branch == "" || e.repo.Branch == e.base.Branch {
		return found(OK, "%s", e.base.Name)
	}
	rng, err := e.repo.ReadRange(ctx, refs, e.base)
	if err != nil {
		return fromError(Failed, err)
	}
	check := found(OK, "%s; this branch is %d ahead", e.base.Name, len(rng.IDs))
	config := e.repo.Config
	if own := cmp.Or(stack.Recorded(config, e.repo.Branch).Base(), stack.ConfiguredBase(config, e.repo.Branch), e.base.Name); own != e.base.Name {
		check.Detail += ", and its pull request is into " + own
	}
	return check
}

func (e *exam) scope(feature string) lock.Scope {
	return lock.Scope{CommonDir: e.repo.CommonDir, WorkTree: e.repo.WorkTree, Branch: e.repo.Branch, Feature: feature}
}

func (e *exam) checkFeature(context.Context) Check {
	var unreadable string
	var err error
	e.feature, err = lock.ResolveFeature(e.scope(e.givenFeature), func(warning string) { unreadable = warning })
	switch {
	case unreadable != "":
		return found(Unreadable, "%s", unreadable).fix("make it a readable text file that holds one name, or remove it")
	case err != nil:
		return fromError(Failed, err)
	}
	return found(OK, "%s", e.feature)
}

func (e *exam) checkLock(ctx context.Context) Check {
	if e.feature == "" {
		return found(Skipped, "needs a feature")
	}
	var unshared string
	status, err := lock.Inspect(ctx, e.scope(e.feature), func(warning string) { unshared = warning })
	breakIt := fmt.Sprintf("if nothing is working on it, run `git zerg lock break --feature=%s`", phrase.Quote(e.feature))
	switch {
	case err != nil:
		return fromError(Unreadable, err)
	case status.State == lock.Unreadable:
		return found(Unreadable, "%s", status).fix(breakIt)
	case status.State == lock.Foreign:
		return found(Warning, "%s", status).fix(breakIt)
	case status.Locked:
		return found(Warning, "%s", status).fix("wait for that process, or queue behind it with --wait 5m")
	case unshared != "":
		return found(Warning, "%s", unshared).fix("if you run ZERG here, put a real folder in its place")
	}
	return found(OK, "%s", status)
}
