package github

import (
	"errors"
	"net/http"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// fineGrained is how GitHub refuses a fine-grained token, whatever it lacks.
const fineGrained = "Resource not accessible by personal access token"

// Refusals implements [forge.Provider].
func (Provider) Refusals() []forge.Refusal {
	return []forge.Refusal{
		{Status: http.StatusUnauthorized, Reason: forge.BadToken, Fixes: []string{
			"{token} is wrong or has expired; replace it, or run `gh auth login --hostname {host}`",
		}},
		{Says: "pull request already exists", Reason: forge.AlreadyExists, Fixes: []string{forge.FixExists}},
		{Says: "no commits between", Reason: forge.NoCommits},
		{Says: "no history in common", Fixes: []string{"name the branch that this one started from with --base"}},
		{Says: "the base is invalid", Fixes: []string{forge.FixBase}},
		{Says: "the head is invalid", Fixes: []string{forge.FixHead}},
		{Says: "is too long", Fixes: []string{forge.FixLongerText}},
		{Says: "draft pull requests are not supported", Fixes: []string{
			"this repository has no draft pull requests; leave out --draft",
		}},
		{Says: "fork collab can't be granted", Reason: forge.NoForkEdits},
		{Says: "could not resolve to a node", Fixes: []string{
			"the token cannot see the team; a workflow's own token never can, " +
				"so use a personal access token or an app's token",
		}},
		{Says: "not all refs are readable", Reason: forge.Forbidden, Fixes: []string{
			`give {token} the permission "Contents: read" on the repository, and on the fork if the branch is in one`,
		}},
		{Says: "actions is not permitted to create", Reason: forge.Forbidden, Fixes: []string{
			`turn on "Allow GitHub Actions to create and approve pull requests" ` +
				`in the repository's Settings > Actions > General`,
			"or use a personal access token or an app's token instead of the workflow's own",
		}},
		{Says: "not accessible by integration", Reason: forge.Forbidden, Fixes: []string{
			"in a workflow, give the job `permissions:` with `pull-requests: write` and `contents: write`",
			"on a pull request from a fork the workflow's token is read-only whatever it asks for: " +
				"run on `push` in the fork, or only `check` here",
		}},
		{Says: "permission to create labels", Reason: forge.NoNewLabels, Fixes: []string{
			"name a label that the repository has, or give the token `issues: write`",
		}},
		{Says: "saml enforcement", Reason: forge.Forbidden, Fixes: []string{
			"authorise {token} for the organisation's single sign-on, in the token's settings",
		}},
		{Status: http.StatusForbidden, Reason: forge.Forbidden, Fixes: []string{
			`give {token} write access to pull requests (a classic token needs the "repo" scope)`,
		}},
		{Status: http.StatusNotFound, Reason: forge.NotFound, Fixes: []string{forge.FixName}},
	}
}

// ifFineGrained replaces the fixes of err if it refuses a fine-grained token. The
// usual one, write access to pull requests, is not always what such a token lacks.
func ifFineGrained(err error, fixes ...string) error {
	if e, ok := errors.AsType[*forge.RequestError](err); ok && e.Message == fineGrained {
		e.Fixes = fixes
	}
	return err
}
