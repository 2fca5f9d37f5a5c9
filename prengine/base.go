package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/route"
)

// composeOnLikelyBase composes the text on the base that the server is expected to confirm.
func (j *job) composeOnLikelyBase(ctx context.Context) error {
	if j.opts.Base != "" {
		return j.composeOn(ctx, j.opts.Base)
	}
	// The last base may have been merged and deleted since.
	if last := route.LastBase(j.repo.Config, j.branch); last != "" && j.composeOn(ctx, last) == nil {
		j.onLastBase = true
		return nil
	}
	return j.composeOn(ctx, j.configuredBase())
}

func (j *job) configuredBase() string { return route.ConfiguredBase(j.repo.Config, j.branch) }

// rememberBase records a base that the settings would not give, for runs that
// cannot ask the server.
func (j *job) rememberBase(ctx context.Context) {
	base := j.base.Branch
	if usual, err := j.repo.ResolveBase(ctx, j.refs, j.configuredBase()); err == nil && usual.Branch == base {
		base = ""
	}
	_ = route.SetLastBase(ctx, j.repo, j.branch, base) // the next run tries again
}

// resolveBase is the repository's own rule, plus what is known of the route.
func (j *job) resolveBase(ctx context.Context, name string) (git.Base, error) {
	base, err := j.repo.ResolveBase(ctx, j.refs, name)
	theirs := j.serverCopy(base)
	switch {
	case err != nil || theirs == "":
	case base.Branch == j.branch && j.route.IsFork(): // a fork's main, offered to its parent's
		base.Name, base.Remote, base.Tips = j.route.BaseRemote+"/"+base.Branch, j.route.BaseRemote, []object.ID{theirs}
	case !slices.Contains(base.Tips, theirs):
		base.Tips = append(base.Tips, theirs)
	}
	return base, err
}

// serverCopy returns the base's tip in the receiving repository, as last fetched.
func (j *job) serverCopy(base git.Base) object.ID {
	return j.refs[git.RemotePrefix+j.route.BaseRemote+"/"+base.Branch].ID
}

// settleBase lets the server correct a base that was only assumed: an open pull
// request keeps the base that it has, and a new one goes to the default branch.
func (j *job) settleBase(ctx context.Context, s *server) error {
	want := j.base.Branch
	switch {
	case s.pull != nil && j.opts.Base == "":
		want = s.pull.Base
	case j.opts.Base != "":
	case j.configuredBase() == "":
		want = cmp.Or(s.repo.DefaultBranch, want)
	case j.onLastBase:
		want = j.configuredBase()
	}
	if want != j.base.Branch {
		if err := j.switchBase(ctx, want); err != nil {
			return fmt.Errorf("on the server, the base is %s: %w", want, err)
		}
	}
	switch {
	case j.base.Branch == "":
		return failure.Usage.Errorf("the base of a pull request must be a branch, and %q is not one", j.base.Name).Hint("name one with --base BRANCH")
	case j.base.Branch == s.head.Branch && s.head.Repo.Equal(s.repo.Name):
		return failure.Usage.Errorf("%s is the base branch, and cannot be merged into itself", s.head.Branch).
			Hint("move your commits to a new branch with `git switch -c NAME`")
	}
	return nil
}

// switchBase composes the text again, on a base that this clone may lack.
func (j *job) switchBase(ctx context.Context, base string) (err error) {
	if j.opts.FetchBase != nil {
		if err := j.opts.FetchBase(ctx, base); err != nil {
			return err
		}
		if j.refs, err = j.repo.Refs(ctx); err != nil {
			return err
		}
	}
	return j.composeOn(ctx, base)
}
