package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/published"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Pull is a pull request. Its text is as it was read, and is raw.
type Pull struct {
	Repo   Name
	Number int
	URL    string
	Title  string
	Body   published.Body
	Base   string
	Tip    string // the head's commit
	Draft  bool
	Author string

	Labels    []string
	Assignees []string
	// Reviewers are the logins and ORG/TEAM names whose review is awaited.
	Reviewers []string

	nodeID string
}

// Head is the branch whose commits a pull request offers.
type Head struct {
	Repo   Name
	Branch string
}

// filter is the form that both the list's filter and a fork's create need.
func (h Head) filter() string { return h.Repo.Owner() + ":" + h.Branch }

type pullReply struct {
	Number     int
	NodeID     string `json:"node_id"`
	URL        string `json:"html_url"`
	Title      string
	Body       published.Body
	Draft      bool
	State      string
	MergedAt   string `json:"merged_at"`
	User       named
	Head, Base struct {
		Ref, SHA string
		Repo     *repoReply
	}
	Labels, Assignees []named
	Reviewers         []named `json:"requested_reviewers"`
	Teams             []named `json:"requested_teams"`
}

// named is a user, a team or a label in a reply.
type named struct{ Login, Slug, Name string }

func (r pullReply) pull(repo Name) *Pull {
	p := &Pull{
		Repo: repo, Number: r.Number, URL: r.URL, Title: r.Title, Body: r.Body,
		Base: r.Base.Ref, Tip: r.Head.SHA, Draft: r.Draft, Author: r.User.Login, nodeID: r.NodeID,
		Labels: labelNames(r.Labels), Assignees: logins(r.Assignees), Reviewers: logins(r.Reviewers),
	}
	for _, team := range r.Teams {
		p.Reviewers = append(p.Reviewers, repo.Owner()+"/"+team.Slug)
	}
	return p
}

func (r pullReply) isFrom(head Head) bool {
	return r.Head.Ref == head.Branch && r.Head.Repo.name().Equal(head.Repo)
}

// FindPulls returns the open pull requests from head, whatever their base, and the
// latest that was merged. That one is nil also if it is not on the list's first page.
func (c *Client) FindPulls(ctx context.Context, repo Name, head Head) (open []*Pull, merged *Pull, err error) {
	if isSibling(head.Repo, repo) { // the server's filter misses such a fork
		open, err = c.findPulls(ctx, repo, head, false)
		return open, nil, err
	}
	var newestFirst []pullReply
	r := request{
		doing: "list the pull requests of " + repo.String(), method: http.MethodGet, out: &newestFirst,
		path: repo.path("/pulls?state=all&per_page=100&head=" + url.QueryEscape(head.filter())),
	}
	next, err := c.retry(ctx, r)
	if err != nil {
		return nil, nil, c.explain(r.doing, err)
	}
	for _, reply := range newestFirst {
		switch {
		case !reply.isFrom(head):
		case reply.State != "closed":
			open = append(open, reply.pull(repo))
		case reply.MergedAt != "" && merged == nil:
			merged = reply.pull(repo)
		}
	}
	// The closed ones may be thousands, above all where the filter is ignored.
	if next > 1 {
		open, err = c.findPulls(ctx, repo, head, true)
	}
	return open, merged, err
}

func isSibling(fork, parent Name) bool {
	return !fork.Equal(parent) && strings.EqualFold(fork.Owner(), parent.Owner())
}

// findPulls checks each result itself, as servers ignore filters silently.
func (c *Client) findPulls(ctx context.Context, repo Name, head Head, filtered bool) ([]*Pull, error) {
	path := repo.path("/pulls?state=open&per_page=100")
	if filtered {
		path += "&head=" + url.QueryEscape(head.filter())
	}
	var found []*Pull
	err := eachPage(ctx, c, "list the open pull requests of "+repo.String(), path, func(page []pullReply) bool {
		for _, r := range page {
			if r.isFrom(head) {
				found = append(found, r.pull(repo))
			}
		}
		return true
	})
	return found, err
}

// NewPull is a pull request to be created.
type NewPull struct {
	Repo  Name
	Base  string
	Head  Head
	Title sanitize.Title
	Body  sanitize.Body
	Draft bool
}

func (n NewPull) payload() *github.NewPullRequest {
	in := &github.NewPullRequest{
		Title: new(n.Title.String()), Body: new(n.Body.String()),
		Base: &n.Base, Head: &n.Head.Branch, Draft: &n.Draft,
	}
	if !n.Head.Repo.Equal(n.Repo) {
		in.Head, in.MaintainerCanModify = new(n.Head.filter()), new(true)
	}
	if isSibling(n.Head.Repo, n.Repo) {
		in.HeadRepo = new(n.Head.Repo.String())
	}
	return in
}

// CreatePull opens a pull request, and never a second one: after an attempt
// whose fate is unknown it looks before it tries again. If someone else has
// just opened it, that one is returned and created is false.
func (c *Client) CreatePull(ctx context.Context, n NewPull) (p *Pull, created bool, err error) {
	const doing = "create the pull request"
	in, maybeOurs := n.payload(), false
	for attempt := 1; ; attempt++ {
		var reply pullReply
		_, err = c.send(ctx, request{doing: doing, method: http.MethodPost, path: n.Repo.path("/pulls"), in: in, out: &reply})
		if err == nil && reply.Number > 0 {
			return reply.pull(n.Repo), true, nil
		}
		if err == nil {
			err = &apiError{reason: garbled, message: "the reply names no pull request"}
		}
		refused := asAPIError(err)
		maybeOurs = maybeOurs || refused.uncertain()
		if refused.reason == forkEditRight && in.GetMaintainerCanModify() {
			in.MaintainerCanModify = new(false)
			continue
		}
		if refused.uncertain() || refused.reason == alreadyExists {
			pulls, findErr := c.findPulls(ctx, n.Repo, n.Head, refused.uncertain() && !isSibling(n.Head.Repo, n.Repo))
			if i := slices.IndexFunc(pulls, func(p *Pull) bool { return p.Base == n.Base }); i >= 0 {
				return pulls[i], maybeOurs, nil
			}
			if findErr != nil {
				return nil, false, c.explain("tell whether the pull request was created", err)
			}
		}
		if err := c.pauseAfter(ctx, err, attempt); err != nil {
			return nil, false, c.explain(doing, err)
		}
	}
}

// Edit is a change to a pull request. What is nil or empty stays as it is.
type Edit struct {
	Title *sanitize.Title
	Body  *published.Body
	Base  string
}

// EditPull applies e to p on the server.
func (c *Client) EditPull(ctx context.Context, p *Pull, e Edit) error {
	fields := map[string]string{}
	if e.Title != nil {
		fields["title"] = e.Title.String()
	}
	if e.Body != nil {
		fields["body"] = e.Body.String()
	}
	if e.Base != "" {
		fields["base"] = e.Base
	}
	return c.call(ctx, request{doing: fmt.Sprintf("update pull request #%d", p.Number), method: http.MethodPatch, path: p.path("pulls", ""), in: fields})
}

// path names a part of p under "pulls" or "issues".
func (p *Pull) path(kind, rest string) string {
	return p.Repo.path(fmt.Sprintf("/%s/%d%s", kind, p.Number, rest))
}
