package gitea

import (
	"context"
	"slices"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (a *adapter) Labels(ctx context.Context, repo forge.Name) ([]string, error) {
	labels, err := a.labels(ctx, repo)
	return labelNames(labels), err
}

// labels returns the repository's labels and its organisation's. They are read once for a whole stack.
func (a *adapter) labels(ctx context.Context, repo forge.Name) ([]*sdk.Label, error) {
	if known, ok := a.labelsOf[repo]; ok {
		return known, nil
	}
	own, err := forge.AllPages(func(number int) ([]*sdk.Label, int, error) {
		opts := sdk.ListLabelsOptions{ListOptions: page(number)}
		labels, resp, err := a.api(ctx).ListRepoLabels(repo.Owner(), repo.Repo(), opts)
		return labels, nextByCount(resp, number, len(labels)), err
	})
	if err != nil {
		return nil, err
	}
	// The owner may be a user, or closed to the token.
	shared, _ := forge.AllPages(func(number int) ([]*sdk.Label, int, error) {
		labels, resp, err := a.api(ctx).ListOrgLabels(repo.Owner(), sdk.ListOrgLabelsOptions{ListOptions: page(number)})
		return labels, nextByCount(resp, number, len(labels)), err
	})
	a.labelsOf[repo] = slices.DeleteFunc(append(own, shared...), func(l *sdk.Label) bool { return l == nil })
	return a.labelsOf[repo], nil
}

// nextByCount finds the next page of a list that has no Link header, but only a total.
// It may name one page too many, which is then empty.
func nextByCount(resp *sdk.Response, number, items int) int {
	if resp == nil || items == 0 {
		return 0
	}
	if total, _ := strconv.Atoi(resp.Header.Get("X-Total-Count")); number*items >= total {
		return 0
	}
	return number + 1
}

func (a *adapter) AddLabels(ctx context.Context, p *forge.Pull, names []string) ([]string, error) {
	labels, err := a.labels(ctx, p.Repo)
	var ids []int64
	for _, name := range names {
		if i := slices.IndexFunc(labels, func(l *sdk.Label) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
			ids = append(ids, labels[i].ID)
		}
	}
	if len(ids) == 0 {
		return nil, err
	}
	opts := sdk.IssueLabelsOption{Labels: ids}
	labels, _, err = a.api(ctx).AddIssueLabels(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), opts)
	return labelNames(labels), err
}

// AddAssignees sends the whole list, which is all that the server takes.
func (a *adapter) AddAssignees(ctx context.Context, p *forge.Pull, people []string) ([]string, error) {
	now, err := a.edit(ctx, p, sdk.EditPullRequestOption{Assignees: slices.Concat(p.Assignees, people)})
	return now.Assignees, err
}

func (a *adapter) RequestReviews(ctx context.Context, p *forge.Pull, reviewers []string) ([]string, error) {
	var in sdk.PullReviewRequestOptions
	for _, name := range reviewers {
		if _, team, isTeam := strings.Cut(name, "/"); isTeam {
			in.TeamReviewers = append(in.TeamReviewers, team)
		} else {
			in.Reviewers = append(in.Reviewers, name)
		}
	}
	delete(a.listed.awaited, pullKey{p.Repo, p.Number})
	_, err := a.api(ctx).CreateReviewRequests(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), in)
	return reviewers, err
}

func (a *adapter) Reviews(ctx context.Context, p *forge.Pull) (given []forge.Review, err error) {
	reviews, err := a.reviews(ctx, p)
	for _, r := range reviews {
		if r.State != sdk.ReviewStateRequestReview {
			given = append(given, forge.Review{
				Author: login(r.Reviewer), Commit: r.CommitID,
				Decides: isVerdict(r), Approves: r.State == sdk.ReviewStateApproved && !r.Dismissed,
			})
		}
	}
	return given, err
}

// awaited returns those whose review of p is asked for and not yet given. The lists in a
// pull request will not do: they keep those who have answered, and may lack the teams.
func (a *adapter) awaited(ctx context.Context, p *forge.Pull) (names []string, err error) {
	reviews, err := a.reviews(ctx, p)
	for _, review := range reviews {
		name := login(review.Reviewer)
		if review.ReviewerTeam != nil {
			name = p.Repo.Owner() + "/" + review.ReviewerTeam.Name
		}
		names = slices.DeleteFunc(names, func(earlier string) bool { return earlier == name })
		if review.State == sdk.ReviewStateRequestReview {
			names = append(names, name)
		}
	}
	return names, err
}

// reviews returns the reviews that were asked for or given, oldest first.
func (a *adapter) reviews(ctx context.Context, p *forge.Pull) ([]*sdk.PullReview, error) {
	reviews, err := a.allReviews(ctx, p)
	isUnsent := func(r *sdk.PullReview) bool { return r.State == sdk.ReviewStatePending }
	return slices.DeleteFunc(reviews, isUnsent), err
}

func (a *adapter) AddComment(ctx context.Context, p *forge.Pull, text sanitize.Body) error {
	opts := sdk.CreateIssueCommentOption{Body: text.String()}
	_, _, err := a.api(ctx).CreateIssueComment(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), opts)
	return err
}

// Comments come in one reply, however many they are.
func (a *adapter) Comments(ctx context.Context, p *forge.Pull) (texts []string, err error) {
	comments, _, err := a.api(ctx).ListIssueComments(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number),
		sdk.ListIssueCommentOptions{})
	for _, comment := range comments {
		if comment != nil {
			texts = append(texts, comment.Body)
		}
	}
	return texts, err
}

func labelNames(labels []*sdk.Label) (names []string) {
	for _, label := range labels {
		if label != nil {
			names = append(names, label.Name)
		}
	}
	return names
}
