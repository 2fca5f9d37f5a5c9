package forge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// explain gives a failed request its kind and its fixes.
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	e, ok := errors.AsType[*apiError](err)
	if !ok {
		return fmt.Errorf("could not %s: %w", doing, err)
	}
	kind := failure.Failed
	if slices.Contains([]reason{badToken, needsSSO, actionsForbidden, appForbidden, forbidden, noNewLabels}, e.reason) {
		kind = failure.Auth
	}
	explained := kind.Errorf("could not %s: %w", doing, e)
	if e.needs != "" && kind == failure.Auth {
		explained = explained.Hint("the token needs this permission: %s", e.needs)
	}
	for _, fix := range c.fixes(e) {
		explained = explained.Hint("%s", fix)
	}
	return explained
}

func (c *Client) fixes(e *apiError) []string {
	token := "the token from " + c.token.Source
	switch e.reason {
	case unreachable, garbled:
		return []string{fmt.Sprintf("check your network and that %s is the API's address, then run the command again", c.api)}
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
	case badToken:
		return []string{fmt.Sprintf("%s is wrong or has expired; replace it, or run `gh auth login --hostname %s`", token, c.api.Host)}
	case needsSSO:
		return []string{"authorise " + token + " for the organisation's single sign-on, in the token's settings"}
	case actionsForbidden:
		return []string{
			`turn on "Allow GitHub Actions to create and approve pull requests" in the repository's Settings > Actions > General`,
			"or use a personal access token or an app's token instead of the workflow's own",
		}
	case appForbidden:
		return []string{
			"in a workflow, give the job `permissions:` with `pull-requests: write` and `contents: write`",
			"on a pull request from a fork the workflow's token is read-only whatever it asks for: run on `push` in the fork, or only `check` here",
		}
	case forbidden:
		return []string{"give " + token + ` write access to pull requests (a classic token needs the "repo" scope)`}
	case noNewLabels:
		return []string{"name a label that the repository has, or give the token `issues: write`"}
	case notFound:
		return []string{"check the name (--repo OWNER/REPO sets it); a private repository also looks missing if " + token + " cannot see it"}
	case alreadyExists:
		return []string{"run the command again to update that pull request"}
	case noCommits:
		return []string{"the server's base already has all that was pushed; run `git fetch`, and check --base and that the branch is pushed"}
	case unrelated:
		return []string{"name the branch that this one started from with --base"}
	case badHead:
		return []string{"the server does not have the branch; push it (leave out --no-push), and check that the remote is this repository or a fork of it"}
	case badBase:
		return []string{"the server does not have the base branch; push it, or name another with --base"}
	case tooLong:
		return []string{"shorten the text with --edit"}
	case noDrafts:
		return []string{"this repository has no draft pull requests; leave out --draft"}
	case teamHidden:
		return []string{"the token cannot see the team; a workflow's own token never can, so use a personal access token or an app's token"}
	}
	return nil
}
