package gitlab

import (
	"cmp"
	"context"
	"fmt"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func (a *adapter) Pull(ctx context.Context, repo forge.Name, number int) (*forge.Checkout, error) {
	target, err := a.project(ctx, repo)
	if err != nil {
		return nil, err
	}
	r, err := a.mergeRequest(ctx, target, number)
	if err != nil {
		return nil, err
	}
	source := target
	if r.SourceProjectID != target.ID {
		// The fork may be deleted, or private.
		if source, _, err = a.api.Projects.GetProject(
			r.SourceProjectID,
			nil,
			gl.WithContext(ctx),
		); forge.UnlessHidden(
			err,
		) != nil {
			return nil, err
		}
	}
	c := &forge.Checkout{Ref: fmt.Sprintf("refs/merge-requests/%d/head", number)}
	if source != nil {
		a.projects[forge.NameOrZero(source.PathWithNamespace)] = source
		c.CanPush = isDeveloper(source) || r.AllowCollaboration && isDeveloper(target)
	}
	c.Pull = a.pull(repo, &r.BasicMergeRequest)
	return c, nil
}

func (a *adapter) mergeRequest(ctx context.Context, project *gl.Project, number int) (*gl.MergeRequest, error) {
	r, _, err := a.api.MergeRequests.GetMergeRequest(project.ID, int64(number), nil, gl.WithContext(ctx))
	if err == nil && (r == nil || r.IID != int64(number)) {
		err = forge.Garbled("the reply names no merge request")
	}
	return r, err
}

// isDeveloper reports whether the token's user has at least that role.
func isDeveloper(p *gl.Project) bool {
	access := cmp.Or(p.Permissions, &gl.Permissions{})
	own, group := cmp.Or(access.ProjectAccess, &gl.ProjectAccess{}), cmp.Or(access.GroupAccess, &gl.GroupAccess{})
	return max(own.AccessLevel, group.AccessLevel) >= gl.DeveloperPermissions
}

func (a *adapter) Issue(ctx context.Context, repo forge.Name, number int) (forge.Issue, error) {
	r, _, err := a.api.Issues.GetIssue(repo.String(), int64(number), gl.WithContext(ctx))
	if r == nil {
		return forge.Issue{}, err
	}
	return forge.Issue{Title: r.Title, URL: r.WebURL}, err
}
