package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// The most names that one request may hold.
const (
	maxReviewers = 15
	maxAssignees = 10
)

// Labels returns the names of all labels that the repository has.
func (c *Client) Labels(ctx context.Context, repo Name) ([]string, error) {
	var names []string
	err := eachPage(ctx, c, "list the labels of "+repo.String(), repo.path("/labels?per_page=100"), func(page []named) bool {
		names = append(names, labelNames(page)...)
		return true
	})
	return names, err
}

// AddLabels gives p those of the labels that it lacks. It returns an error for
// each that was refused; the others are added all the same.
func (c *Client) AddLabels(ctx context.Context, p *Pull, labels []string) []error {
	labels = without(labels, p.Labels)
	return eachAccepted(labels, len(labels), func(batch []string) ([]string, error) {
		var reply []named
		// The object form: go-github's bare array fails GitHub's schema, and Gitea.
		err := c.call(ctx, request{
			doing: "add the label " + list(batch), method: http.MethodPost, path: p.path("issues", "/labels"),
			in: map[string][]string{"labels": batch}, out: &reply,
		})
		return settle(&p.Labels, batch, labelNames(reply), err)
	}, "the server left out the label %s; does the repository have it?")
}

// AddAssignees is like [Client.AddLabels] for the people assigned to p.
func (c *Client) AddAssignees(ctx context.Context, p *Pull, people []string) []error {
	return eachAccepted(without(people, p.Assignees), maxAssignees, func(batch []string) ([]string, error) {
		var reply struct{ Assignees []named }
		r := request{
			doing: "assign " + list(batch), method: http.MethodPost, path: p.path("issues", "/assignees"),
			in: map[string][]string{"assignees": batch}, out: &reply,
		}
		err := c.call(ctx, r)
		if asAPIError(err).reason == notFound { // Gitea can only replace the whole list
			r.method, r.path = http.MethodPatch, p.path("issues", "")
			r.in = map[string][]string{"assignees": slices.Concat(p.Assignees, batch)}
			err = c.call(ctx, r)
		}
		return settle(&p.Assignees, batch, logins(reply.Assignees), err)
	}, "the server did not assign %s; that takes push access for you, and access to the repository for them")
}

// RequestReviews is like [Client.AddLabels] for reviewers, each a login or
// ORG/TEAM. It never asks the author.
func (c *Client) RequestReviews(ctx context.Context, p *Pull, reviewers []string) []error {
	reviewers = without(reviewers, append([]string{p.Author}, p.Reviewers...))
	// Only a team's slug is sent, so the server would ask its own team of that name.
	var problems []error
	reviewers = slices.DeleteFunc(reviewers, func(name string) bool {
		org, _, isTeam := strings.Cut(name, "/")
		foreign := isTeam && !strings.EqualFold(org, p.Repo.Owner())
		if foreign {
			problems = append(problems, failure.Failed.Errorf("%q is not asked for a review: only teams of %s can be", name, p.Repo.Owner()))
		}
		return foreign
	})
	return append(problems, eachAccepted(reviewers, maxReviewers, func(batch []string) ([]string, error) {
		var in github.ReviewersRequest
		for _, name := range batch {
			if _, slug, isTeam := strings.Cut(name, "/"); isTeam {
				in.TeamReviewers = append(in.TeamReviewers, slug)
			} else {
				in.Reviewers = append(in.Reviewers, name)
			}
		}
		// The reply is not read: GitHub sends an object, and Gitea a list.
		err := c.call(ctx, request{doing: "request a review from " + list(batch), method: http.MethodPost, path: p.path("pulls", "/requested_reviewers"), in: in})
		return settle(&p.Reviewers, batch, batch, err)
	}, "the server did not ask %s for a review")...)
}

// YetToReview leaves out those who have been asked for a review of p, or have
// given one. A review ends its request, so asking again would notify again.
func (c *Client) YetToReview(ctx context.Context, p *Pull, reviewers []string) ([]string, error) {
	reviewers = without(reviewers, append([]string{p.Author}, p.Reviewers...))
	if len(reviewers) == 0 {
		return nil, nil
	}
	type review struct{ User named }
	err := eachPage(ctx, c, "list the reviews", p.path("pulls", "/reviews?per_page=100"), func(page []review) bool {
		for _, r := range page {
			reviewers = without(reviewers, []string{r.User.Login})
		}
		return len(reviewers) > 0
	})
	if asAPIError(err).reason == notFound {
		err = nil
	}
	return reviewers, err
}

// eachAccepted adds names in batches. One bad name makes the server refuse its
// whole batch, so a refused batch is sent again one name at a time. add returns
// the names that the server dropped silently, which the format then describes.
func eachAccepted(names []string, size int, add func([]string) (dropped []string, err error), format string) []error {
	var problems []error
	for batch := range slices.Chunk(names, max(size, 1)) {
		dropped, err := add(batch)
		switch {
		case len(batch) > 1 && blamesAName(asAPIError(err)):
			problems = append(problems, eachAccepted(batch, 1, add, format)...)
		case err != nil:
			problems = append(problems, err)
		case len(dropped) > 0:
			problems = append(problems, failure.Failed.Errorf(format, list(dropped)))
		}
	}
	return problems
}

func blamesAName(e *apiError) bool {
	return e.status == http.StatusUnprocessableEntity || e.reason == notFound || e.reason == noNewLabels
}

// settle records which of the sent names the server has now, and returns the rest.
func settle(have *[]string, sent, confirmed []string, err error) (dropped []string, _ error) {
	if err != nil {
		return nil, err
	}
	dropped = without(sent, confirmed)
	*have = append(*have, without(sent, dropped)...)
	return dropped, nil
}

// without returns names once each, less those in drop. GitHub ignores case.
func without(names, drop []string) []string {
	var kept []string
	for _, name := range names {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		if !slices.ContainsFunc(drop, same) && !slices.ContainsFunc(kept, same) {
			kept = append(kept, name)
		}
	}
	return kept
}

func list(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

func logins(users []named) (names []string) {
	for _, user := range users {
		names = append(names, user.Login)
	}
	return names
}

func labelNames(labels []named) (names []string) {
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return names
}
