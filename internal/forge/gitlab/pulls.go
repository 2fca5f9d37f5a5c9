package gitlab

import (
	"cmp"
	"context"
	"slices"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// pull reads a merge request, and keeps the reply for later changes to it. Its head's
// repository is unknown if that is a fork which nobody has asked about.
func (a *adapter) pull(repo forge.Name, r *gl.BasicMergeRequest) *forge.Pull {
	p := &forge.Pull{
		Repo: repo, Number: int(r.IID), URL: r.WebURL, Body: forge.ReceivedBody(restoreCommands(r.Description)),
		Base: r.TargetBranch, Head: forge.Head{Branch: r.SourceBranch}, Tip: r.SHA,
		Draft: r.Draft, Author: cmp.Or(r.Author, &gl.BasicUser{}).Username,
		Labels: r.Labels, Assignees: usernames(r.Assignees), Reviewers: usernames(r.Reviewers),
		State: map[string]forge.State{"merged": forge.Merged, "closed": forge.Closed}[r.State],
	}
	p.Title, _ = a.dialect.CutDraft(r.Title)
	for _, project := range a.projects {
		if project.ID == r.SourceProjectID {
			p.Head.Repo = forge.NameOrZero(project.PathWithNamespace)
		}
	}
	a.seen[pullKey{repo, p.Number}] = r
	return p
}

func (a *adapter) RecentPulls(ctx context.Context, repo forge.Name, head forge.Head) ([]*forge.Pull, bool, error) {
	pulls, next, err := a.listPulls(ctx, repo, "all", forge.Filter{Head: head}, 1)
	return pulls, next <= 1, err
}

func (a *adapter) OpenPulls(ctx context.Context, repo forge.Name, filter forge.Filter) ([]*forge.Pull, error) {
	return forge.AllPages(func(page int) ([]*forge.Pull, int, error) {
		return a.listPulls(ctx, repo, "opened", filter, page)
	})
}

// listPulls reads one page, and the reviews of the open merge requests from the filter's head.
func (a *adapter) listPulls(
	ctx context.Context, repo forge.Name, state string, filter forge.Filter, number int,
) (pulls []*forge.Pull, next int, err error) {
	opts := &gl.ListProjectMergeRequestsOptions{ListOptions: page(number), State: &state}
	if filter.Base != "" {
		opts.TargetBranch = &filter.Base
	}
	if filter.Head.Branch != "" {
		opts.SourceBranch = &filter.Head.Branch
		if _, err := a.project(ctx, filter.Head.Repo); err != nil {
			return nil, 0, err
		}
	}
	target, err := a.project(ctx, repo)
	if err != nil {
		return nil, 0, err
	}
	replies, resp, err := a.api.MergeRequests.ListProjectMergeRequests(target.ID, opts, gl.WithContext(ctx))
	for _, r := range replies {
		p := a.pull(repo, r)
		if err == nil && p.State == forge.Open && opts.SourceBranch != nil && filter.Matches(p) {
			var reviews []forge.Review
			reviews, err = a.Reviews(ctx, p)
			hasReviewed := func(name string) bool {
				return slices.ContainsFunc(reviews, func(r forge.Review) bool { return r.Author == name })
			}
			p.Reviewers = slices.DeleteFunc(p.Reviewers, hasReviewed)
		}
		pulls = append(pulls, p)
	}
	return pulls, nextPage(resp, number), err
}

// Mergeability does not go by has_conflicts alone, which is also set while GitLab is checking.
func (a *adapter) Mergeability(ctx context.Context, p *forge.Pull) (forge.Mergeability, string, error) {
	opts := &gl.GetMergeRequestsOptions{IncludeDivergedCommitsCount: new(true)}
	project := a.lastSeen(p).ProjectID
	r, _, err := a.api.MergeRequests.GetMergeRequest(project, int64(p.Number), opts, gl.WithContext(ctx))
	switch {
	case r == nil || slices.Contains([]string{"", "unchecked", "checking", "preparing"}, r.DetailedMergeStatus):
		return forge.Unknown, "", err
	case r.DetailedMergeStatus == "conflict" || r.HasConflicts && r.DivergedCommitsCount > 0:
		return forge.Conflicts, r.SHA, nil
	case r.DetailedMergeStatus == "need_rebase" || r.DivergedCommitsCount > 0:
		return forge.Behind, r.SHA, nil
	}
	return forge.Clean, r.SHA, nil
}

// CreatePull posts to the project that has the branch, even if that is a fork.
func (a *adapter) CreatePull(ctx context.Context, n forge.NewPull) (*forge.Pull, error) {
	target, err := a.project(ctx, n.Repo)
	if err != nil {
		return nil, err
	}
	source, err := a.project(ctx, n.Head.Repo)
	if err != nil {
		return nil, err
	}
	in := &gl.CreateMergeRequestOptions{
		Title:        new(a.dialect.StoredTitle(n.Title.String(), n.Draft)),
		Description:  new(recordCommands(n.Body.String(), "")),
		SourceBranch: &n.Head.Branch, TargetBranch: &n.Base,
		// Only the web form applies the project's defaults. A stack's children move only if the branch is removed.
		RemoveSourceBranch: &target.RemoveSourceBranchAfterMerge,
		Squash: new(target.SquashOption == gl.SquashOptionAlways ||
			target.SquashOption == gl.SquashOptionDefaultOn),
	}
	if source.ID != target.ID {
		in.TargetProjectID, in.AllowCollaboration = &target.ID, new(true)
	}
	r, _, err := a.api.MergeRequests.CreateMergeRequest(source.ID, in, gl.WithContext(ctx))
	return a.pull(n.Repo, &cmp.Or(r, &gl.MergeRequest{}).BasicMergeRequest), err
}

func (a *adapter) EditPull(ctx context.Context, p *forge.Pull, e forge.Edit) error {
	var in gl.UpdateMergeRequestOptions
	if e.Title != nil {
		in.Title = new(a.dialect.StoredTitle(e.Title.String(), p.Draft))
	}
	if e.Body != nil {
		in.Description = new(recordCommands(e.Body.String(), a.lastSeen(p).Description))
	}
	if e.Base != "" {
		in.TargetBranch = &e.Base
	}
	if e.Close {
		in.StateEvent = new("close")
	}
	_, err := a.update(ctx, p, in)
	return err
}

func (a *adapter) SetDraft(ctx context.Context, p *forge.Pull, draft bool) error {
	_, err := a.update(ctx, p, gl.UpdateMergeRequestOptions{Title: new(a.dialect.StoredTitle(p.Title, draft))})
	return err
}

// update returns the merge request as it is afterwards.
func (a *adapter) update(ctx context.Context, p *forge.Pull, in gl.UpdateMergeRequestOptions) (*forge.Pull, error) {
	project := a.lastSeen(p).ProjectID
	r, _, err := a.api.MergeRequests.UpdateMergeRequest(project, int64(p.Number), &in, gl.WithContext(ctx))
	if r == nil {
		return p, err
	}
	return a.pull(p.Repo, &r.BasicMergeRequest), err
}
