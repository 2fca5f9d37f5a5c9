package gitlab

import (
	"context"
	"slices"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (a *adapter) Labels(ctx context.Context, repo forge.Name) ([]string, error) {
	project, err := a.project(ctx, repo)
	if err != nil {
		return nil, err
	}
	return forge.AllPages(func(number int) (names []string, _ int, _ error) {
		opts := &gl.ListLabelsOptions{ListOptions: page(number)}
		labels, resp, err := a.api.Labels.ListLabels(project.ID, opts, gl.WithContext(ctx))
		for _, label := range labels {
			names = append(names, label.Name)
		}
		return names, nextPage(resp, number), err
	})
}

// AddLabels spells each label as the project does: GitLab would create one that differs in case.
func (a *adapter) AddLabels(ctx context.Context, p *forge.Pull, names []string) ([]string, error) {
	existing, err := a.Labels(ctx, p.Repo)
	if err != nil {
		return nil, err
	}
	add := gl.LabelOptions(slices.Clone(names))
	for i, name := range add {
		j := slices.IndexFunc(existing, func(label string) bool { return strings.EqualFold(label, name) })
		if j >= 0 && !slices.Contains(existing, name) {
			add[i] = existing[j]
		}
	}
	now, err := a.update(ctx, p, gl.UpdateMergeRequestOptions{AddLabels: &add})
	return now.Labels, err
}

func (a *adapter) AddAssignees(ctx context.Context, p *forge.Pull, people []string) ([]string, error) {
	ids, err := a.userIDs(ctx, a.lastSeen(p).Assignees, people)
	if ids == nil {
		return nil, err
	}
	now, err := a.update(ctx, p, gl.UpdateMergeRequestOptions{AssigneeIDs: &ids})
	return now.Assignees, err
}

// RequestReviews asks those who are reviewers already by a quick action, as REST has no call for it.
func (a *adapter) RequestReviews(ctx context.Context, p *forge.Pull, people []string) ([]string, error) {
	current := a.lastSeen(p).Reviewers
	again := slices.DeleteFunc(usernames(current), func(name string) bool { return !containsFold(people, name) })
	if len(again) > 0 {
		if err := a.addNote(ctx, p, "/request_review @"+strings.Join(again, " @")); err != nil {
			return nil, err
		}
	}
	ids, err := a.userIDs(ctx, current, people)
	if ids == nil {
		return again, err
	}
	now, err := a.update(ctx, p, gl.UpdateMergeRequestOptions{ReviewerIDs: &ids})
	return now.Reviewers, err
}

// userIDs returns the ids of the current users and then of the named ones, or nil if that adds
// nobody. An update replaces the list, and a server that allows only one user keeps the first.
func (a *adapter) userIDs(ctx context.Context, current []*gl.BasicUser, names []string) ([]int64, error) {
	var ids []int64
	for _, user := range current {
		ids = append(ids, user.ID)
	}
	for _, name := range names {
		if containsFold(usernames(current), name) {
			continue
		}
		users, _, err := a.api.Users.ListUsers(&gl.ListUsersOptions{Username: &name}, gl.WithContext(ctx))
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(users, func(u *gl.User) bool { return strings.EqualFold(u.Username, name) }); i >= 0 {
			ids = append(ids, users[i].ID)
		}
	}
	if len(ids) == len(current) {
		return nil, nil
	}
	return ids, nil
}

// Reviews knows only the merge request's reviewers, and not others who approved it.
func (a *adapter) Reviews(ctx context.Context, p *forge.Pull) (given []forge.Review, err error) {
	if len(a.lastSeen(p).Reviewers) == 0 {
		return nil, nil
	}
	project := a.lastSeen(p).ProjectID
	reviewers, _, err := a.api.MergeRequests.GetMergeRequestReviewers(project, int64(p.Number), gl.WithContext(ctx))
	for _, r := range reviewers {
		if r.User != nil && slices.Contains([]string{"reviewed", "requested_changes", "approved"}, r.State) {
			given = append(given, forge.Review{
				Author: r.User.Username, Decides: r.State != "reviewed", Approves: r.State == "approved",
			})
		}
	}
	return given, err
}

func (a *adapter) AddComment(ctx context.Context, p *forge.Pull, text sanitize.Body) error {
	return a.addNote(ctx, p, text.String())
}

func (a *adapter) addNote(ctx context.Context, p *forge.Pull, text string) error {
	in := &gl.CreateMergeRequestNoteOptions{Body: &text}
	_, _, err := a.api.Notes.CreateMergeRequestNote(a.lastSeen(p).ProjectID, int64(p.Number), in, gl.WithContext(ctx))
	return err
}

func (a *adapter) Comments(ctx context.Context, p *forge.Pull) ([]string, error) {
	return forge.AllPages(func(number int) (texts []string, _ int, _ error) {
		opts := &gl.ListMergeRequestNotesOptions{ListOptions: page(number)}
		project := a.lastSeen(p).ProjectID
		notes, resp, err := a.api.Notes.ListMergeRequestNotes(project, int64(p.Number), opts, gl.WithContext(ctx))
		for _, note := range notes {
			texts = append(texts, note.Body)
		}
		return texts, nextPage(resp, number), err
	})
}

func usernames(users []*gl.BasicUser) (names []string) {
	for _, user := range users {
		names = append(names, user.Username)
	}
	return names
}

func containsFold(names []string, want string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, want) })
}
