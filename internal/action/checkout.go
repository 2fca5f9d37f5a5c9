package action

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Branches that start workflows, and are nobody's work.
const (
	queuePrefix = "gh-readonly-queue/"
	pagesBranch = "gh-pages"
)

// Plan says what a command is about to do with the checkout.
type Plan struct {
	// Base is the base that the user named, if any.
	Base string
	// Preview means that nothing will be changed, so [Checkout.Close] can put HEAD back.
	Preview bool
	// Publish means that the branch will be pushed or its pull request written.
	Publish bool
	// MaySkip means that the caller heeds [Checkout.Skip].
	MaySkip bool
	// Token, if set, lets git fetch and push where the checkout kept no credentials.
	Token string
}

// Checkout is a checkout that is ready for the engines.
type Checkout struct {
	// Skip, if set, says why the branch is not one to propose. Only [Plan.MaySkip] allows it.
	Skip string

	repo  *git.Repo // nil if there was nothing to prepare
	base  git.Base
	leave func(context.Context) error // set if a preview has switched branches
}

// Prepare turns what actions/checkout leaves by default (one commit, no base
// branch, on pull_request a detached merge commit) into the real branch with
// as much history as its range needs. What the engines must know besides goes
// into this process's environment. It does nothing outside a workflow.
func Prepare(ctx context.Context, plan Plan) (*Checkout, error) {
	c := &Checkout{}
	if !running() {
		return c, nil
	}
	repo, err := openWorkspace(ctx)
	if err != nil {
		return nil, err
	}
	if !isCheckout(repo) {
		return c, nil
	}
	c.repo = repo
	e, err := readEvent()
	if err == nil {
		err = c.prepare(ctx, e, plan)
	}
	if err != nil {
		_ = c.Close(ctx) // the first error says more
		return nil, err
	}
	return c, nil
}

func (c *Checkout) prepare(ctx context.Context, e event, plan Plan) (err error) {
	supplyIdentity(ctx, c.repo)
	c.repo = c.repo.WithEnv(supplyCredentials(c.repo, plan.Token)...)
	queued := strings.HasPrefix(c.repo.Branch, queuePrefix) || e.MergeGroup != nil && c.repo.Branch == ""
	switch {
	case e.PullRequest != nil:
		err = c.enterPullRequest(ctx, e.PullRequest, plan)
	case e.MergeGroup != nil && plan.Preview:
		err = c.enterMergeGroup(ctx, e.MergeGroup, plan)
	case queued && plan.MaySkip:
		c.Skip = "this run is for a merge queue's own branch, whose pull request is already open"
	case queued && plan.Publish:
		err = failure.Usage.Errorf("this run is for a merge queue's own branch, which gets no pull request; %w",
			failure.ErrUnchanged).
			Hint("add '%s**' to the workflow's branches-ignore", queuePrefix)
	}
	if err != nil || c.Skip != "" || c.repo.Branch == "" {
		return err // the engines explain a detached HEAD
	}
	if name := cmp.Or(plan.Base, c.repo.Config.Setting("base")); name != "" {
		return c.FetchBase(ctx, name)
	}
	return c.fetchDefaultBase(ctx, e, plan)
}

// fetchDefaultBase is for a branch that nobody has named a base for, and that may need none.
func (c *Checkout) fetchDefaultBase(ctx context.Context, e event, plan Plan) error {
	if plan.MaySkip && c.repo.Branch == pagesBranch {
		c.Skip = pagesBranch + " holds a published site; to propose it all the same, set the input `base`"
		return nil
	}
	name, err := c.defaultBranch(ctx, e)
	if err == nil {
		err = c.FetchBase(ctx, name)
	}
	if err != nil || !plan.MaySkip {
		return err
	}
	if _, err := c.repo.MergeBase(ctx, "HEAD", c.base.Tips); git.ExitCode(err) == 1 {
		c.Skip = c.repo.Branch + " has no history in common with " + c.base.Name
	}
	return nil
}

// IsAsFetched reports whether this is a workflow's checkout, and tip the commit that it
// fetched for branch. The workflow then has nothing of its own to push.
func (c *Checkout) IsAsFetched(ctx context.Context, branch, tip string) bool {
	if c.repo == nil {
		return false
	}
	fetched, err := c.repo.ResolveCommit(ctx, trackingPrefix+branch)
	return err == nil && fetched != "" && string(fetched) == tip
}

// Close puts HEAD back on the test merge after a preview, so that later steps
// run on the code that the workflow checked out.
func (c *Checkout) Close(ctx context.Context) error {
	if c.leave == nil {
		return nil
	}
	return c.leave(context.WithoutCancel(ctx))
}

// InWorkflow reports whether this is the checkout of a workflow's job.
func (c *Checkout) InWorkflow() bool { return c.repo != nil }
