package github

import (
	"context"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (a *adapter) Labels(ctx context.Context, repo forge.Name) ([]string, error) {
	return forge.AllPages(func(number int) ([]string, int, error) {
		labels, resp, err := a.api.Issues.ListLabels(ctx, repo.Owner(), repo.Repo(), page(number))
		return labelNames(labels), nextPage(resp), err
	})
}

// AddLabels sends an object: the bare array of go-github's own call does not fit GitHub's schema.
func (a *adapter) AddLabels(ctx context.Context, p *forge.Pull, labels []string) ([]string, error) {
	var reply []*gh.Label
	in := map[string][]string{"labels": labels}
	_, err := a.call(ctx, http.MethodPost, pullPath(p, "issues", "/labels"), in, &reply)
	return labelNames(reply), err
}

func (a *adapter) AddAssignees(ctx context.Context, p *forge.Pull, people []string) ([]string, error) {
	var reply struct{ Assignees []*gh.User }
	in := map[string][]string{"assignees": people}
	_, err := a.call(ctx, http.MethodPost, pullPath(p, "issues", "/assignees"), in, &reply)
	return logins(reply.Assignees), err
}

func (a *adapter) RequestReviews(ctx context.Context, p *forge.Pull, reviewers []string) ([]string, error) {
	var in gh.ReviewersRequest
	for _, name := range reviewers {
		if _, slug, isTeam := strings.Cut(name, "/"); isTeam {
			in.TeamReviewers = append(in.TeamReviewers, slug)
		} else {
			in.Reviewers = append(in.Reviewers, name)
		}
	}
	_, err := a.call(ctx, http.MethodPost, pullPath(p, "pulls", "/requested_reviewers"), in, nil)
	return reviewers, err
}

// Reviewed leaves out apps, which cannot be asked for a review.
func (a *adapter) Reviews(ctx context.Context, p *forge.Pull) ([]forge.Review, error) {
	return forge.AllPages(func(number int) (given []forge.Review, _ int, _ error) {
		reviews, resp, err := a.api.PullRequests.ListReviews(ctx, p.Repo.Owner(), p.Repo.Repo(), p.Number, page(number))
		for _, r := range reviews {
			if state := r.GetState(); r.GetUser().GetType() != "Bot" {
				given = append(given, forge.Review{
					Author: r.GetUser().GetLogin(), Commit: r.GetCommitID(),
					Decides: state != "COMMENTED" && state != "PENDING", Approves: state == "APPROVED",
				})
			}
		}
		return given, nextPage(resp), err
	})
}

func (a *adapter) AddComment(ctx context.Context, p *forge.Pull, text sanitize.Body) error {
	in := &gh.IssueComment{Body: new(text.String())}
	_, _, err := a.api.Issues.CreateComment(ctx, p.Repo.Owner(), p.Repo.Repo(), p.Number, in)
	return err
}

func (a *adapter) Comments(ctx context.Context, p *forge.Pull) ([]string, error) {
	return forge.AllPages(func(number int) (texts []string, _ int, _ error) {
		opts := &gh.IssueListCommentsOptions{ListOptions: *page(number)}
		comments, resp, err := a.api.Issues.ListComments(ctx, p.Repo.Owner(), p.Repo.Repo(), p.Number, opts)
		for _, comment := range comments {
			texts = append(texts, comment.GetBody())
		}
		return texts, nextPage(resp), err
	})
}

func logins(users []*gh.User) (names []string) {
	for _, user := range users {
		names = append(names, user.GetLogin())
	}
	return names
}

func labelNames(labels []*gh.Label) (names []string) {
	for _, label := range labels {
		names = append(names, label.GetName())
	}
	return names
}
