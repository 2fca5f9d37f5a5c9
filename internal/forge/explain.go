package forge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Fixes that several forges' refusals share.
const (
	FixName = "check the name (--repo OWNER/REPO sets it); " +
		"a private repository also looks missing if {token} cannot see it"
	FixExists = "run the command again to update the one that is open"
	FixHead   = "the server does not have the branch; push it (leave out --no-push), " +
		"and check that the remote is this repository or a fork of it"
	FixBase       = "the server does not have the base branch; push it, or name another with --base"
	FixLongerText = "shorten the text with --edit"
)

// explain gives a failed request its kind and its fixes. doing completes "could not ...".
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	e, t := asRequestError(err), c.transport
	if e.Message == "" {
		return fmt.Errorf("could not %s: %w", doing, err)
	}
	token := "the token from " + t.token.Source
	var explained *failure.Error
	switch {
	case e.Reason == BadToken:
		explained = failure.Auth.Errorf("%s refused the token: %w", t.server.Host(), e)
	case e.Reason.isAuth():
		explained = failure.Auth.Errorf("could not %s: %w", doing, e)
	default:
		explained = failure.Failed.Errorf("could not %s: %w", doing, e)
	}
	names := strings.NewReplacer("{token}", token, "{host}", t.server.Host())
	for _, fix := range t.fixes(e) {
		explained = explained.Hint("%s", names.Replace(fix))
	}
	if e.Reason == NoCommits {
		explained = explained.
			Hint("the server's base already has all that was pushed; check --base, and that the branch is pushed").
			Next("to see what the server has", advice.Git("fetch"))
	}
	return explained
}

// inWords returns what the server said, without the request that an HTTP client puts before it.
func inWords(err error) error {
	if e := asRequestError(err); e.Message != "" {
		return e
	}
	return err
}

func (r Reason) isAuth() bool { return slices.Contains([]Reason{BadToken, Forbidden, NoNewLabels}, r) }

// MayBeMisaddressed reports whether the reply may have come from something other than the forge.
func (e *RequestError) MayBeMisaddressed() bool {
	return e.Status == http.StatusNotFound || e.Reason == garbled || e.Reason == redirected
}

func (t *transport) fixes(e *RequestError) []string {
	if len(e.Fixes) > 0 {
		return e.Fixes
	}
	switch e.Reason {
	case unreachable, garbled:
		return []string{
			fmt.Sprintf("check your network and that %s is the API's address, then run the command again",
				&t.server.API),
		}
	case timedOut:
		return []string{"run the command again; ZERG_TIMEOUT=60s gives a slow server longer"}
	case untrusted:
		return []string{"add the server's certificate authority to the system's trust store"}
	case redirected:
		return []string{"if the server or the repository has moved, name its new place with --api-url or --repo"}
	case serverFault:
		return []string{"the server is in trouble; run the command again in a few minutes"}
	case rateLimited:
		return []string{fmt.Sprintf("the rate limit is used up; run the command again in %v", max(e.wait, blindWait))}
	}
	return nil
}
