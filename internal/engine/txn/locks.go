package txn

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// Locks are the features that an operation holds. A dry run holds none, and is never refused one.
type Locks struct {
	repo    *git.Repo
	feature string
	held    *lock.Lock // nil in a dry run
	options lock.Options
	// refused are the branches that [Locks.Extend] could not get.
	refused []string
}

// takeLock locks the feature of a branch, and those of some others. A dry run only checks its name.
func takeLock(
	ctx context.Context, repo *git.Repo, branch string, others []string, command report.Command, user *User,
) (*Locks, error) {
	l := &Locks{repo: repo, options: lock.Options{Operation: "rewrite", Wait: user.caller.Wait}}
	l.options.Notify = func(n advice.Notice) { user.Notify(n) }
	if command == report.CommandSync {
		l.options.Operation = string(command)
	}
	scope := lock.Scope{
		CommonDir: repo.CommonDir, WorkTree: repo.WorkTree, Branch: branch, Feature: user.caller.Feature,
	}
	var err error
	if user.caller.DryRun {
		l.feature, err = lock.ResolveFeature(scope, nil)
		return l, err
	}
	if l.held, err = lock.AcquireBranches(ctx, scope, others, l.options); err != nil {
		return nil, err
	}
	l.feature, l.repo = l.held.Feature(), repo.WithEnv(l.held.Env()...)
	return l, nil
}

// Extend locks other branches that are to move, and refuses those that a pause holds.
func (l *Locks) Extend(ctx context.Context, branches []string) error {
	if len(branches) == 0 {
		return nil
	}
	if l.held != nil {
		if err := l.held.Extend(ctx, branches, l.options); err != nil {
			l.refused = branches
			return err
		}
	}
	return l.repo.RefusePaused("", branches...)
}

// Try locks another branch if it is free, and reports whether it was.
func (l *Locks) Try(ctx context.Context, branch string) (bool, error) {
	if l.held == nil {
		return true, nil
	}
	taken, err := l.held.TryExtend(ctx, []string{branch}, l.options)
	return err == nil && taken[branch] == nil, err
}

// Context passes the locks on to an operation that runs within this one.
func (l *Locks) Context(ctx context.Context) context.Context { return l.held.Context(ctx) }
