package forge

import (
	"context"
	"fmt"
	"net/http"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Lookup is the part of a [Forge] that finds things by their number.
type Lookup interface {
	Pull(ctx context.Context, repo Name, number int) (*Checkout, error)
	Issue(ctx context.Context, repo Name, number int) (Issue, error)
}

// Checkout is a pull request with what it takes to fetch it, and to push to it.
// Its Head.Repo is zero if the fork was deleted, or is hidden from the token.
type Checkout struct {
	*Pull
	// Ref names its head in the receiving repository, such as refs/pull/12/head.
	// GitLab removes that 14 days after a merge or a close.
	Ref string
	// CanPush means that the token's user may push to Head.Repo, or is a maintainer
	// whom the author lets push to this branch. A rule may still protect the branch.
	CanPush bool
}

// Issue is an issue. Its title is raw.
type Issue struct {
	Title, URL string
	// IsPull means that the number is a pull request's, where the two share numbers.
	IsPull bool
}

// Pull returns a pull request in any state. A number that has none is a usage error.
func (c *Client) Pull(ctx context.Context, repo Name, number int) (*Checkout, error) {
	found, err := c.forge.Pull(ctx, repo, number)
	name := c.dialect.Noun + " " + c.dialect.Ref(number)
	if ReasonOf(err) == NotFound {
		return nil, failure.Usage.Errorf("%s has no %s", repo, name).Hint("check the number")
	}
	return found, c.explain("read "+name, err)
}

// Issue returns an issue. A number that has none, or is a pull request's, is a usage error.
func (c *Client) Issue(ctx context.Context, repo Name, number int) (Issue, error) {
	issue, err := c.forge.Issue(ctx, repo, number)
	switch e := asRequestError(err); {
	case e.Reason == NotFound || e.Status == http.StatusGone:
		return Issue{}, failure.Usage.Errorf("%s has no issue #%d", repo, number).
			Hint("check the number, and that the token may read issues")
	case err == nil && issue.IsPull:
		return Issue{}, failure.Usage.Errorf("#%d is a %s, not an issue", number, c.dialect.Noun)
	}
	return issue, c.explain(fmt.Sprintf("read issue #%d", number), err)
}
