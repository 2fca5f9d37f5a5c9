package gitea

import (
	"cmp"
	"context"
	"fmt"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func (a *adapter) Pull(ctx context.Context, repo forge.Name, number int) (*forge.Checkout, error) {
	r, _, err := a.api(ctx).GetPullRequest(repo.Owner(), repo.Repo(), int64(number))
	if err != nil {
		return nil, err
	}
	c := &forge.Checkout{Pull: a.pull(repo, r), Ref: fmt.Sprintf("refs/pull/%d/head", number)}
	if c.CanPush, err = a.canPush(
		ctx,
		c.Head.Repo,
	); err == nil && !c.CanPush && r.AllowMaintainerEdit &&
		!c.Head.Repo.IsZero() {
		c.CanPush, err = a.canPush(ctx, repo)
	}
	return c, err
}

func (a *adapter) canPush(ctx context.Context, name forge.Name) (bool, error) {
	if name.IsZero() {
		return false, nil
	}
	repo, err := a.repo(ctx, name)
	if err != nil {
		return false, forge.UnlessHidden(err)
	}
	return cmp.Or(repo.Permissions, &sdk.Permission{}).Push, nil
}

// repo asks for a repository unless it is known.
func (a *adapter) repo(ctx context.Context, name forge.Name) (*sdk.Repository, error) {
	if known := a.repos[name]; known != nil {
		return known, nil
	}
	r, _, err := a.api(ctx).GetRepo(name.Owner(), name.Repo())
	if err != nil {
		return nil, err
	}
	a.repos[name], a.repos[nameOf(r)] = r, r
	return r, nil
}

func (a *adapter) Issue(ctx context.Context, repo forge.Name, number int) (forge.Issue, error) {
	r, _, err := a.api(ctx).GetIssue(repo.Owner(), repo.Repo(), int64(number))
	if err != nil {
		return forge.Issue{}, err
	}
	return forge.Issue{Title: r.Title, URL: r.HTMLURL, IsPull: r.PullRequest != nil}, nil
}
