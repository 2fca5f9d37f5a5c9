package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// maxNames is how many names every forge takes in one request.
const maxNames = 10

// Labels returns the names of all labels that the repository has.
func (c *Client) Labels(ctx context.Context, repo Name) ([]string, error) {
	names, err := c.forge.Labels(ctx, repo)
	return names, c.explain("list the labels of "+repo.String(), err)
}

// AddLabels gives p those of the labels that it lacks. It returns an error for
// each that was refused; the others are added all the same.
func (c *Client) AddLabels(ctx context.Context, p *Pull, labels []string) []error {
	return c.addNames(ctx, p, labels, maxNames, addition{
		send: c.forge.AddLabels, to: &p.Labels, doing: "add the label ",
		dropped: "the server left out the label %s; does the repository have it?",
	})
}

// AddAssignees is like [Client.AddLabels] for the people assigned to p.
func (c *Client) AddAssignees(ctx context.Context, p *Pull, people []string) []error {
	return c.addNames(ctx, p, people, maxNames, addition{
		send: c.forge.AddAssignees, to: &p.Assignees, doing: "assign ",
		dropped: "the server did not assign %s; that takes push access for you, and access to the repository for them",
	})
}

// RequestReviews is like [Client.AddLabels] for reviewers, each a login or ORG/TEAM.
// It never asks the author. One who has given a review is asked again.
func (c *Client) RequestReviews(ctx context.Context, p *Pull, reviewers []string) []error {
	// Only a team's own name is sent, so the server would ask its own team of that name.
	var problems []error
	reviewers = slices.DeleteFunc(without(reviewers, p.Author), func(name string) bool {
		org, _, isTeam := strings.Cut(name, "/")
		foreign := isTeam && !strings.EqualFold(org, p.Repo.Owner())
		if foreign {
			problems = append(problems,
				failure.Failed.Errorf("%q is not asked for a review: only teams of %s can be", name, p.Repo.Owner()))
		}
		return foreign
	})
	return append(problems, c.addNames(ctx, p, reviewers, maxNames, addition{
		send: c.forge.RequestReviews, to: &p.Reviewers, doing: "request a review from ",
		dropped: "the server did not ask %s for a review",
	})...)
}

// Review is one that someone has given.
type Review struct {
	Author string
	// Decides is false for a mere comment. Approves is false for an approval that was dismissed.
	Decides, Approves bool
	// Commit is the head that was reviewed, if the server says.
	Commit string
}

// Reviewed returns the logins of those who have given a review of p, but for its author.
// Approving are those of them whose last verdict approves its present head.
func (c *Client) Reviewed(ctx context.Context, p *Pull) (all, approving []string, err error) {
	reviews, err := c.forge.Reviews(ctx, p)
	if ReasonOf(err) == NotFound {
		return nil, nil, nil
	}
	for _, r := range reviews {
		if all = append(all, r.Author); r.Decides {
			approving = without(approving, r.Author)
		}
		if r.Approves && (r.Commit == "" || r.Commit == p.Tip) {
			approving = append(approving, r.Author)
		}
	}
	return without(all, p.Author, ""), approving, c.explain("list the reviews", err)
}

// YetToReview leaves out those who have been asked for a review of p, or have
// given one. A review ends its request, so asking again would notify again.
func (c *Client) YetToReview(ctx context.Context, p *Pull, reviewers []string) ([]string, error) {
	if reviewers = without(without(reviewers, p.Author), p.Reviewers...); len(reviewers) == 0 {
		return nil, nil
	}
	reviewed, _, err := c.Reviewed(ctx, p)
	return without(reviewers, reviewed...), err
}

// An addition is a way to add names to one of a pull request's lists.
type addition struct {
	send    func(context.Context, *Pull, []string) (confirmed []string, err error)
	to      *[]string
	doing   string // completes "could not ..."
	dropped string // describes the names that the server ignored
}

// addNames adds names in batches. One bad name makes the server refuse its whole
// batch, so a refused batch is sent again one name at a time.
func (c *Client) addNames(ctx context.Context, p *Pull, names []string, size int, a addition) (problems []error) {
	for batch := range slices.Chunk(without(names, *a.to...), size) {
		confirmed, err := a.send(ctx, p, batch)
		dropped := without(batch, confirmed...)
		switch {
		case len(batch) > 1 && blamesAName(asRequestError(err)):
			problems = append(problems, c.addNames(ctx, p, batch, 1, a)...)
		case err != nil:
			problems = append(problems, c.explain(a.doing+list(batch), err))
		default:
			*a.to = append(*a.to, without(batch, dropped...)...)
			if len(dropped) > 0 {
				problems = append(problems, failure.Failed.Errorf(a.dropped, list(dropped)))
			}
		}
	}
	return problems
}

func blamesAName(e *RequestError) bool {
	return e.Status == http.StatusUnprocessableEntity || e.Reason == NotFound || e.Reason == NoNewLabels
}

// without returns names once each, less those in drop. Forges ignore case.
func without(names []string, drop ...string) []string {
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
