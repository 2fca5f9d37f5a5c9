package action

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// The one remote that actions/checkout sets up.
const (
	remote         = "origin"
	trackingPrefix = git.RemotePrefix + remote + "/"
)

// defaultBranch finds the remote's default branch and records it as origin/HEAD.
// The engines then see a default, and not a base that the user asked for.
func (c *Checkout) defaultBranch(ctx context.Context, e event) (name string, err error) {
	if c.isEventRepository() {
		name = e.Repository.DefaultBranch
	}
	if name == "" {
		if name, err = c.repo.AskDefaultBranch(ctx, remote); name == "" || err != nil {
			return "", fetchError("the name of the default branch", err) // with none, the engines try main and master
		}
	}
	return name, c.repo.SetDefaultBranch(ctx, remote, name)
}

// FetchBase fetches the named base and the history of HEAD back to it.
func (c *Checkout) FetchBase(ctx context.Context, name string) error {
	repo := c.repo
	if repo == nil {
		return nil
	}
	fetchErr := c.fetchBranch(ctx, strings.TrimPrefix(strings.TrimPrefix(name, git.BranchPrefix), remote+"/"))
	refs, err := repo.Refs(ctx)
	if err != nil {
		return err
	}
	c.base, err = repo.ResolveBase(ctx, refs, name)
	switch {
	case err == nil:
		// A full checkout needs neither the network nor credentials.
		return fetchError("the rest of the branch", repo.Deepen(ctx, remote, c.base.Tips))
	case fetchErr != nil:
		return fetchError("the base branch "+name, fetchErr)
	}
	return failure.WithHint(err,
		"in a workflow, a base that is not a branch of origin needs `fetch-depth: 0` on actions/checkout")
}

// fetchBranch brings a branch's remote-tracking ref up to date, if the remote has that branch.
func (c *Checkout) fetchBranch(ctx context.Context, branch string) error {
	tips, err := c.repo.RemoteTips(ctx, git.Remote{Name: remote}, branch)
	if err != nil || tips[branch] == "" || c.IsAsFetched(ctx, branch, string(tips[branch])) {
		return err
	}
	return c.repo.FetchTip(ctx, remote, "+"+git.BranchPrefix+branch+":"+trackingPrefix+branch)
}

// fetchCommit makes sure of a commit that the event names.
func (c *Checkout) fetchCommit(ctx context.Context, what, sha string) (object.ID, error) {
	id, err := object.ParseID(sha)
	if err != nil {
		return "", failure.Failed.Errorf("read %s from the event: %w", what, err)
	}
	if have, err := c.repo.ResolveCommit(ctx, sha); have != "" || err != nil {
		return id, err
	}
	return id, fetchError(what, c.repo.FetchTip(ctx, remote, sha))
}

// fetchError passes nil on.
func fetchError(what string, err error) error {
	if err == nil {
		return nil
	}
	return failure.Failed.Errorf("cannot fetch %s: %w", what, err).
		Hint("the job needs `contents: read` under `permissions:`; " +
			"or fetch everything with `fetch-depth: 0` on actions/checkout")
}
