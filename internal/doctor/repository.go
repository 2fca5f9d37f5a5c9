package doctor

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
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

func (f *findings) checkRepository(ctx context.Context) Check {
	repo, err := git.Open(ctx, "")
	if err != nil {
		return fromError(Failed, err)
	}
	f.repo = repo
	branch, err := repo.CurrentBranch(ctx)
	if err != nil {
		return fromError(Warning, err)
	}
	return found(OK, "%s, on branch %s", repo.WorkTree, branch)
}

func (f *findings) checkIdentity(ctx context.Context) Check {
	committer, err := f.repo.Committer(ctx)
	if err != nil {
		return fromError(Failed, err)
	}
	return found(OK, "%s", committer.Person())
}

func (f *findings) checkBase(ctx context.Context) Check {
	refs, err := f.repo.Refs(ctx)
	if err == nil {
		f.base, err = f.repo.ResolveBase(ctx, refs, "")
	}
	if err != nil {
		return fromError(Failed, err)
	}
	snapshot, err := stack.Read(ctx, f.repo, refs, stack.Query{Branch: f.repo.Branch})
	if err != nil {
		return fromError(Failed, err)
	}
	b := snapshot.Subject
	if b == nil || b.Name == b.Trunk.Name {
		return found(OK, "%s", f.base.Name)
	}
	rng, err := f.repo.ReadRange(ctx, refs, snapshot.Range())
	if err != nil {
		return fromError(Failed, err)
	}
	check := found(OK, "%s; this branch is %d ahead", rng.Base.Name, len(rng.IDs))
	if b.Record.PullBase != "" {
		check.Detail += ", and its pull request is into " + b.Record.PullBase
	}
	return check
}

func (f *findings) scope(feature string) lock.Scope {
	return lock.Scope{CommonDir: f.repo.CommonDir, WorkTree: f.repo.WorkTree, Branch: f.repo.Branch, Feature: feature}
}

func (f *findings) checkFeature(context.Context) Check {
	var unreadable string
	var err error
	f.feature, err = lock.ResolveFeature(f.scope(f.givenFeature), func(warning string) { unreadable = warning })
	switch {
	case unreadable != "":
		return found(Unreadable, "%s", unreadable).fix("make it a readable text file that holds one name, or remove it")
	case err != nil:
		return fromError(Failed, err)
	}
	return found(OK, "%s", f.feature)
}

func (f *findings) checkLock(ctx context.Context) Check {
	if f.feature == "" {
		return found(Skipped, "needs a feature")
	}
	var unshared string
	status, err := lock.Inspect(ctx, f.scope(f.feature), func(warning string) { unshared = warning })
	breakIt := advice.Next("if nothing is working on it", advice.Zerg("lock", "break", "--feature="+f.feature))
	switch {
	case err != nil:
		return fromError(Unreadable, err)
	case status.State == lock.Unreadable:
		return found(Unreadable, "%s", status).with(breakIt)
	case status.State == lock.Foreign:
		return found(Warning, "%s", status).with(breakIt)
	case status.Locked:
		return found(Warning, "%s", status).fix("wait for that process, or queue behind it with --wait 5m")
	case unshared != "":
		return found(Warning, "%s", unshared).fix("if you run ZERG here, put a real folder in its place")
	}
	return found(OK, "%s", status)
}
