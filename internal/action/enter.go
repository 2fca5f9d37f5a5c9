package action

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// enterPullRequest leaves the test merge, which GitHub made of the pull request
// and its base, for the pull request's own branch.
func (c *Checkout) enterPullRequest(ctx context.Context, pr *pullRequest, plan Plan) error {
	branch := pr.Head.Ref
	if pr.fromFork() {
		// A fork's branch may have any name, even the base's.
		branch = fmt.Sprintf("pull/%d", pr.Number)
	}
	detached, err := c.isDetachedOn(ctx, pr)
	if onBranch := c.repo.Branch == branch && c.isEventRepository(); err != nil || !detached && !onBranch {
		return err // the workflow chose to check out something else
	}
	if pr.fromFork() && plan.Publish {
		return failure.Auth.Errorf("pull request #%d comes from a fork, where this workflow's token is read-only; %w",
			pr.Number, failure.ErrUnchanged).
			Hint("use `command: check` for forks, or skip them with " +
				"`if: github.event.pull_request.head.repo.full_name == github.repository`")
	}
	suggestBase(pr.Base.Ref)
	if !detached {
		return nil
	}
	head, err := c.visit(ctx, branch, pr.Head.SHA, plan)
	if err != nil || pr.fromFork() {
		return err
	}
	// The push leases on this, so a commit pushed since the event is safe.
	return c.repo.SetRef(ctx, trackingPrefix+branch, head)
}

// isDetachedOn reports whether HEAD is detached on the pull request's head or on
// its test merge. Under pull_request_target it is neither, and a fork's code
// must stay out of the workspace.
func (c *Checkout) isDetachedOn(ctx context.Context, pr *pullRequest) (bool, error) {
	if c.repo.Branch != "" {
		return false, nil
	}
	at, err := c.head(ctx)
	if err != nil {
		return false, err
	}
	head := object.ID(pr.Head.SHA)
	testMerge := at.IsMerge() && (slices.Contains(at.Parents, head) ||
		string(at.ID) == os.Getenv("GITHUB_SHA") && strings.HasPrefix(os.Getenv("GITHUB_REF"), "refs/pull/"))
	return at.ID == head || testMerge, nil
}

// enterMergeGroup goes to the commits that a merge queue's entry would land. Its
// base holds the entries ahead of it, which have been checked by themselves.
func (c *Checkout) enterMergeGroup(ctx context.Context, group *mergeGroup, plan Plan) error {
	at, err := c.head(ctx)
	if err != nil || string(at.ID) != group.HeadSHA {
		return err // the workflow chose to check out something else
	}
	base, err := c.fetchCommit(ctx, "the merge group's base", group.BaseSHA)
	if err != nil {
		return err
	}
	suggestBase(string(base))
	tip := at.ID
	if at.IsMerge() && at.Parents[0] == base { // the queue makes merge commits
		tip = at.Parents[1]
	}
	_, err = c.visit(ctx, "merge-group", string(tip), plan)
	return err
}

// suggestBase gives the base as a setting and not as --base, which would move
// the pull request back to it when an old run is repeated.
func suggestBase(name string) { os.Setenv("ZERG_BASE", cmp.Or(os.Getenv("ZERG_BASE"), name)) }

func (c *Checkout) head(ctx context.Context) (*object.Commit, error) {
	at, err := c.repo.ResolveCommit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	commits, err := c.repo.Commits(ctx, []object.ID{at})
	if err != nil {
		return nil, err
	}
	return commits[0], nil
}

// visit switches to a new branch at the pull request's head. After a preview, [Checkout.Close] switches back.
func (c *Checkout) visit(ctx context.Context, branch, sha string, plan Plan) (object.ID, error) {
	head, err := c.fetchCommit(ctx, "the pull request's head", sha)
	if err != nil {
		return "", err
	}
	leave, err := c.repo.Visit(ctx, branch, head)
	if err != nil {
		return "", failure.Failed.Errorf("cannot leave the test merge for the pull request's branch: %w", err).
			Hint("run this step before any that changes files, or give actions/checkout `ref: ${{ github.head_ref }}`")
	}
	if plan.Preview {
		c.leave = leave
	}
	return head, nil
}
