package action

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Plan says what a command is about to do with the checkout.
type Plan struct {
	// Base is the base that the user named, if any.
	Base string
	// Preview means that nothing will be changed, so [Checkout.Close] can put HEAD back.
	Preview bool
	// Publish means that the branch will be pushed or its pull request written.
	Publish bool
	// Token, if set, lets git fetch and push where the checkout kept no credentials.
	Token string
}

// Checkout is a checkout that is ready for the engines.
type Checkout struct {
	repo     *git.Repo // nil if there was nothing to prepare
	returnTo object.ID // the detached commit that a preview has left
	made     string    // the branch that was created
}

// Prepare turns what actions/checkout leaves by default (one commit, no base
// branch, on pull_request a detached merge commit) into the real branch with
// as much history as its range needs. What the engines must know besides goes
// into this process's environment. It does nothing outside a workflow.
func Prepare(ctx context.Context, plan Plan) (*Checkout, error) {
	c := &Checkout{}
	if !Running() {
		return c, nil
	}
	repo, err := git.Open(ctx, "")
	if err != nil {
		return nil, failure.WithHint(err, "in a workflow, run actions/checkout before this step")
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

// isCheckout tells the workflow's checkout from another repository on the
// runner, such as one that a test suite has made.
func isCheckout(repo *git.Repo) bool {
	if repo.Config.Get("remote."+remote+".url") == "" {
		return false
	}
	workspace, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if err != nil || !filepath.IsAbs(workspace) {
		return true
	}
	below, err := filepath.Rel(workspace, repo.WorkTree)
	return err == nil && filepath.IsLocal(below)
}

func (c *Checkout) prepare(ctx context.Context, e event, plan Plan) error {
	supplyIdentity(ctx, c.repo)
	c.repo = c.repo.WithEnv(supplyCredentials(c.repo, plan.Token)...)
	if pr := e.PullRequest; pr != nil {
		if err := c.enterPullRequest(ctx, pr, plan); err != nil {
			return err
		}
	}
	if c.repo.Branch == "" {
		return nil // the engines explain a detached HEAD
	}
	name := cmp.Or(plan.Base, c.repo.Config.Setting("base"))
	if name == "" {
		var err error
		if name, err = defaultBranch(ctx, c.repo, e); err != nil {
			return err
		}
	}
	return c.FetchBase(ctx, name)
}

func (c *Checkout) enterPullRequest(ctx context.Context, pr *pullRequest, plan Plan) error {
	branch := pr.Head.Ref
	if pr.fromFork() {
		// A fork's branch may have any name, even the base's.
		branch = fmt.Sprintf("pull/%d", pr.Number)
	}
	at, err := c.detachedOn(ctx, pr)
	if err != nil || at == "" && c.repo.Branch != branch {
		return err // the workflow chose to check out something else
	}
	if pr.fromFork() && plan.Publish {
		return failure.Auth.Errorf("pull request #%d comes from a fork, where this workflow's token is read-only; %w", pr.Number, failure.ErrUnchanged).
			Hint("use `command: check` for forks, or skip them with `if: github.event.pull_request.head.repo.full_name == github.repository`")
	}
	// As a setting and not as --base, which would move the pull request back to
	// this base when an old run is repeated.
	os.Setenv("ZERG_BASE", cmp.Or(os.Getenv("ZERG_BASE"), pr.Base.Ref))
	if at == "" {
		return nil
	}
	if err := c.switchTo(ctx, branch, pr); err != nil {
		return err
	}
	if plan.Preview {
		c.returnTo = at
	}
	return nil
}

// detachedOn returns HEAD if it is detached on the pull request's head or on
// its test merge. Under pull_request_target it is neither, and a fork's code
// must stay out of the workspace.
func (c *Checkout) detachedOn(ctx context.Context, pr *pullRequest) (object.ID, error) {
	if c.repo.Branch != "" {
		return "", nil
	}
	at, err := c.repo.ResolveCommit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	commits, err := c.repo.Commits(ctx, []object.ID{at})
	if err != nil {
		return "", err
	}
	head := object.ID(pr.Head.SHA)
	testMerge := commits[0].IsMerge() && (slices.Contains(commits[0].Parents, head) ||
		string(at) == os.Getenv("GITHUB_SHA") && strings.HasPrefix(os.Getenv("GITHUB_REF"), "refs/pull/"))
	if at != head && !testMerge {
		return "", nil
	}
	return at, nil
}

func (c *Checkout) switchTo(ctx context.Context, branch string, pr *pullRequest) error {
	head, err := object.ParseID(pr.Head.SHA)
	if err != nil {
		return fmt.Errorf("read the pull request's head from the event: %w", err)
	}
	if err := fetchCommit(ctx, c.repo, head); err != nil {
		return err
	}
	if _, err := c.repo.Output(ctx, "switch", "--quiet", "--no-track", "--create="+branch, string(head)); err != nil {
		return failure.Failed.Errorf("cannot leave the test merge for the pull request's branch: %w", err).
			Hint("run this step before any that changes files, or give actions/checkout `ref: ${{ github.head_ref }}`")
	}
	c.repo.Branch, c.made = branch, branch
	if pr.fromFork() {
		return nil
	}
	// The push leases on this, so a commit pushed since the event is safe.
	_, err = c.repo.Output(ctx, "update-ref", trackingPrefix+branch, string(head))
	return err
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
	if c.returnTo == "" {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if _, err := c.repo.Output(ctx, "switch", "--quiet", "--detach", string(c.returnTo)); err != nil {
		return err
	}
	_, err := c.repo.Output(ctx, "update-ref", "-d", git.BranchPrefix+c.made)
	return err
}
