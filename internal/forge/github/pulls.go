package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/forge"
)

type pullReply struct {
	Number         int
	NodeID         string `json:"node_id"`
	URL            string `json:"html_url"`
	Title, Body    string
	Draft          bool
	State          string
	MergedAt       string `json:"merged_at"`
	MergeableState string `json:"mergeable_state"`
	Stack          *struct{}
	User           gh.User
	Head, Base     struct {
		Ref, SHA string
		Repo     *repoReply
	}
	Labels    []*gh.Label
	Assignees []*gh.User
	Reviewers []*gh.User `json:"requested_reviewers"`
	Teams     []*gh.Team `json:"requested_teams"`
}

func (a *adapter) pull(repo forge.Name, r pullReply) *forge.Pull {
	p := &forge.Pull{
		Repo: repo, Number: r.Number, URL: r.URL, Title: r.Title, Body: forge.ReceivedBody(r.Body),
		Base: r.Base.Ref, Head: forge.Head{Repo: r.Head.Repo.name(), Branch: r.Head.Ref}, Tip: r.Head.SHA,
		Draft: r.Draft, Author: r.User.GetLogin(), Linked: r.Stack != nil,
		Labels: labelNames(r.Labels), Assignees: logins(r.Assignees), Reviewers: logins(r.Reviewers),
	}
	for _, team := range r.Teams {
		p.Reviewers = append(p.Reviewers, repo.Owner()+"/"+team.GetSlug())
	}
	if r.MergedAt != "" {
		p.State = forge.Merged
	} else if r.State == "closed" {
		p.State = forge.Closed
	}
	a.nodeIDs[pullPath(p, "pulls", "")] = r.NodeID
	return p
}

// pullPath names a part of p under "pulls" or "issues".
func pullPath(p *forge.Pull, kind, rest string) string {
	return repoPath(p.Repo, fmt.Sprintf("/%s/%d%s", kind, p.Number, rest))
}

func (a *adapter) RecentPulls(ctx context.Context, repo forge.Name, head forge.Head) ([]*forge.Pull, bool, error) {
	pulls, next, err := a.listPulls(ctx, repo, "all", forge.Filter{Head: head}, 1)
	return pulls, next <= 1, err
}

func (a *adapter) OpenPulls(ctx context.Context, repo forge.Name, filter forge.Filter) ([]*forge.Pull, error) {
	return forge.AllPages(func(page int) ([]*forge.Pull, int, error) {
		return a.listPulls(ctx, repo, "open", filter, page)
	})
}

func (a *adapter) listPulls(
	ctx context.Context, repo forge.Name, state string, filter forge.Filter, page int,
) (pulls []*forge.Pull, next int, err error) {
	query := "?state=" + state + "&per_page=100"
	// The server's filter misses a fork that has the same owner as its parent.
	if filter.Head.Branch != "" && !isSibling(filter.Head.Repo, repo) {
		query += "&head=" + url.QueryEscape(qualified(filter.Head))
	}
	if filter.Base != "" {
		query += "&base=" + url.QueryEscape(filter.Base)
	}
	var replies []pullReply
	next, err = a.call(ctx, http.MethodGet, repoPath(repo, "/pulls"+query+"&page="+strconv.Itoa(page)), nil, &replies)
	for _, r := range replies {
		pulls = append(pulls, a.pull(repo, r))
	}
	return pulls, next, err
}

func qualified(head forge.Head) string { return head.Repo.Owner() + ":" + head.Branch }

func isSibling(fork, parent forge.Name) bool {
	return !fork.Equal(parent) && strings.EqualFold(fork.Owner(), parent.Owner())
}

// Mergeability says Behind only where a rule wants branches up to date: GitHub does not tell otherwise.
func (a *adapter) Mergeability(ctx context.Context, p *forge.Pull) (forge.Mergeability, string, error) {
	var r pullReply
	_, err := a.call(ctx, http.MethodGet, pullPath(p, "pulls", ""), nil, &r)
	switch r.MergeableState {
	case "", "unknown":
		return forge.Unknown, "", err
	case "dirty":
		return forge.Conflicts, r.Head.SHA, err
	case "behind":
		return forge.Behind, r.Head.SHA, err
	}
	return forge.Clean, r.Head.SHA, err
}

func (a *adapter) CreatePull(ctx context.Context, n forge.NewPull) (*forge.Pull, error) {
	in := &gh.NewPullRequest{
		Title: new(n.Title.String()), Body: new(n.Body.String()),
		Base: &n.Base, Head: &n.Head.Branch, Draft: &n.Draft,
	}
	if !n.Head.Repo.Equal(n.Repo) {
		in.Head, in.MaintainerCanModify = new(qualified(n.Head)), new(true)
	}
	if isSibling(n.Head.Repo, n.Repo) {
		in.HeadRepo = new(n.Head.Repo.String())
	}
	var r pullReply
	_, err := a.call(ctx, http.MethodPost, repoPath(n.Repo, "/pulls"), in, &r)
	if forge.ReasonOf(err) == forge.NoForkEdits {
		in.MaintainerCanModify = new(false)
		_, err = a.call(ctx, http.MethodPost, repoPath(n.Repo, "/pulls"), in, &r)
	}
	if !strings.EqualFold(n.Head.Repo.Owner(), n.Repo.Owner()) {
		err = ifFineGrained(err,
			"a fine-grained token writes only to one owner's repositories, "+
				"so no permission lets a fork's token open this",
			`replace {token} with a classic token that has the "public_repo" or "repo" scope, `+
				`or unset it and run `+"`gh auth login --hostname {host}`")
	}
	return a.pull(n.Repo, r), err
}

func (a *adapter) EditPull(ctx context.Context, p *forge.Pull, e forge.Edit) error {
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
	if e.Close {
		fields["state"] = "closed"
	}
	_, err := a.call(ctx, http.MethodPatch, pullPath(p, "pulls", ""), fields, nil)
	return err
}

// SetDraft uses GraphQL, as REST cannot do it.
func (a *adapter) SetDraft(ctx context.Context, p *forge.Pull, draft bool) error {
	mutation := "markPullRequestReadyForReview"
	if draft {
		mutation = "convertPullRequestToDraft"
	}
	var in struct {
		Query     string `json:"query"`
		Variables struct {
			ID string `json:"id"`
		} `json:"variables"`
	}
	in.Query = "mutation($id: ID!) { " + mutation + "(input: {pullRequestId: $id}) { pullRequest { isDraft } } }"
	in.Variables.ID = a.nodeIDs[pullPath(p, "pulls", "")]

	var reply struct {
		Errors []struct{ Type, Message string }
	}
	_, err := a.call(ctx, http.MethodPost, graphQL(*a.api.BaseURL), in, &reply)
	if err != nil || len(reply.Errors) == 0 {
		return err
	}
	// GraphQL's errors come with status 200.
	status, first := http.StatusOK, reply.Errors[0]
	if first.Type == "FORBIDDEN" || first.Type == "INSUFFICIENT_SCOPES" {
		status = http.StatusForbidden
	}
	refused := forge.NewRefusal(Provider{}.Refusals(), status, a.token.Quote(first.Message))
	refused.Status = 0
	return ifFineGrained(refused,
		`give {token} the permission "Contents: write" as well as "Pull requests: write", or make the change at `+p.URL)
}
