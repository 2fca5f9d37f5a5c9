package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Options tune a [Client].
type Options struct {
	// Token, if set, is used in place of the one that would be found.
	Token string
	// Timeout bounds each request. Zero means 15 seconds.
	Timeout time.Duration
	// OnWait, if set, is told why the client is about to wait.
	OnWait func(advice.Notice)
	// Sleep, if set, stands in for waiting.
	Sleep func(context.Context, time.Duration) error
}

// ParseTimeout reads the value of zerg.timeout. An empty one gives zero.
func ParseTimeout(value string) (time.Duration, error) {
	timeout, _ := time.ParseDuration(value)
	if value != "" && timeout <= 0 {
		return 0, failure.Usage.Errorf("zerg.timeout (or ZERG_TIMEOUT) is %q, which is not a duration", value).
			Hint("write it as 30s or 2m")
	}
	return timeout, nil
}

// Client calls one server with one token. It sends one write at a time, as
// forges ask, and is not safe for concurrent use.
type Client struct {
	forge     Forge
	dialect   Dialect
	transport *transport
	reading   *Reading // the last in which pull requests were looked up
}

// Connect finds the server's token and returns a client. It makes no request yet.
func Connect(ctx context.Context, server Server, opts Options) (*Client, error) {
	token, err := NewToken(opts.Token, "the caller")
	if opts.Token == "" {
		token, err = server.Provider.FindToken(ctx, server)
	}
	if err != nil {
		return nil, err
	}
	c := &Client{dialect: server.Provider.Dialect(), transport: newTransport(server, token, opts)}
	c.forge, err = server.Provider.Open(server, token, &http.Client{Transport: c.transport})
	return c, err
}

// Repo looks up a repository, and follows a rename.
func (c *Client) Repo(ctx context.Context, name Name) (Repo, error) {
	repo, err := c.forge.Repo(ctx, name)
	if err != nil {
		return Repo{}, c.explain("find "+name.String()+" on "+c.transport.server.Host(), err)
	}
	repo.Name = cmp.Or(repo.Name, name)
	return repo, nil
}

// Login returns whom the token belongs to. An app's token may not ask.
func (c *Client) Login(ctx context.Context) (string, error) {
	login, err := c.forge.Login(ctx)
	return login, c.explain("find out whose token this is", err)
}

// SharedTemplate returns the raw text of the default template that the server keeps
// outside the repository, such as in the owner's .github repository, or "".
func (c *Client) SharedTemplate(ctx context.Context, repo Repo) (string, error) {
	text, err := c.forge.SharedTemplate(ctx, repo)
	if ReasonOf(err) == NotFound {
		return "", nil
	}
	return text, c.explain("read the shared template", err)
}

// Found is the pull requests from one head, whatever their base.
type Found struct {
	Open []*Pull
	// Merged is the latest that was merged, and Closed the latest that was closed
	// without that. Each is nil also if it is not among the recent ones.
	Merged, Closed *Pull
}

// Sort sorts the pull requests that the filter chooses by their state. The newest must come first.
func (f Filter) Sort(pulls []*Pull) (found Found) {
	for _, p := range pulls {
		switch {
		case !f.Matches(p):
		case p.State == Open:
			found.Open = append(found.Open, p)
		case p.State == Merged:
			found.Merged = cmp.Or(found.Merged, p)
		default:
			found.Closed = cmp.Or(found.Closed, p)
		}
	}
	return found
}

// FindPulls returns the pull requests from head.
func (c *Client) FindPulls(ctx context.Context, repo Name, head Head) (found Found, err error) {
	c.reading = ReadingOf(ctx)
	filter := Filter{Head: head}
	recent, complete, err := c.forge.RecentPulls(ctx, repo, head)
	found = filter.Sort(recent)
	// The closed ones may be thousands, so only the open ones are read to the end.
	if err == nil && !complete {
		found.Open, err = c.openPulls(ctx, repo, filter)
	}
	return found, c.explain(fmt.Sprintf("list the %ss of %s", c.dialect.Noun, repo), err)
}

// OpenFrom returns the open pull requests from head.
func (c *Client) OpenFrom(ctx context.Context, repo Name, head Head) ([]*Pull, error) {
	pulls, err := c.openPulls(ctx, repo, Filter{Head: head})
	return pulls, c.explain(fmt.Sprintf("list the %ss of %s", c.dialect.Noun, repo), err)
}

// PullsInto returns the open pull requests whose base is the given branch.
func (c *Client) PullsInto(ctx context.Context, repo Name, base string) ([]*Pull, error) {
	pulls, err := c.openPulls(ctx, repo, Filter{Base: base})
	return pulls, c.explain(fmt.Sprintf("list the %ss into %s", c.dialect.Noun, base), err)
}

// openPulls checks each result itself, as servers ignore filters silently.
func (c *Client) openPulls(ctx context.Context, repo Name, filter Filter) ([]*Pull, error) {
	pulls, err := c.forge.OpenPulls(ctx, repo, filter)
	return slices.DeleteFunc(pulls, func(p *Pull) bool { return !filter.Matches(p) }), err
}

// Mergeability asks whether p conflicts with its base or is behind it, with its head at tip.
// Just after a push, a server may still answer for the commit before.
func (c *Client) Mergeability(ctx context.Context, p *Pull, tip string) (Mergeability, error) {
	m, judged, err := c.forge.Mergeability(ctx, p)
	if judged != "" && judged != tip {
		m = Unknown
	}
	return cmp.Or(m, Unknown), c.explain("read "+c.name(p), err)
}

// name returns "pull request #12".
func (c *Client) name(p *Pull) string { return c.dialect.Noun + " " + c.dialect.Ref(p.Number) }

const maxPages = 100

// AllPages reads a whole list. fetch returns one page, and the number of the next or 0.
func AllPages[T any](fetch func(page int) (items []T, next int, err error)) ([]T, error) {
	var all []T
	page := 1
	for range maxPages {
		items, next, err := fetch(page)
		if all = append(all, items...); err != nil || next <= page {
			return all, err
		}
		page = next
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}
