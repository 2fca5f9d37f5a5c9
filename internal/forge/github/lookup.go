package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func (a *adapter) Pull(ctx context.Context, repo forge.Name, number int) (*forge.Checkout, error) {
	var r struct {
		pullReply
		MaintainerCanModify bool `json:"maintainer_can_modify"`
	}
	if _, err := a.call(ctx, http.MethodGet, repoPath(repo, fmt.Sprint("/pulls/", number)), nil, &r); err != nil {
		return nil, err
	}
	c := &forge.Checkout{Pull: a.pull(repo, r.pullReply), Ref: fmt.Sprintf("refs/pull/%d/head", number)}
	var err error
	if c.CanPush, err = a.canPush(
		ctx,
		c.Head.Repo,
	); err == nil && !c.CanPush && r.MaintainerCanModify &&
		!c.Head.Repo.IsZero() {
		c.CanPush, err = a.canPush(ctx, repo)
	}
	return c, err
}

func (a *adapter) canPush(ctx context.Context, repo forge.Name) (bool, error) {
	if repo.IsZero() {
		return false, nil
	}
	var r repoReply
	_, err := a.call(ctx, http.MethodGet, repoPath(repo, ""), nil, &r)
	return r.Permissions.Push, forge.UnlessHidden(err)
}

func (a *adapter) Issue(ctx context.Context, repo forge.Name, number int) (forge.Issue, error) {
	var r struct {
		Title string
		URL   string    `json:"html_url"`
		Pull  *struct{} `json:"pull_request"`
	}
	_, err := a.call(ctx, http.MethodGet, repoPath(repo, fmt.Sprint("/issues/", number)), nil, &r)
	return forge.Issue{Title: r.Title, URL: r.URL, IsPull: r.Pull != nil}, err
}
