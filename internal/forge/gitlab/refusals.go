package gitlab

import (
	"net/http"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// Refusals implements [forge.Provider].
func (Provider) Refusals() []forge.Refusal {
	return []forge.Refusal{
		{Status: http.StatusUnauthorized, Reason: forge.BadToken, Fixes: []string{
			"{token} is wrong or has expired; replace it, or run `glab auth login --hostname {host}`",
		}},
		{Says: "merge request already exists", Reason: forge.AlreadyExists, Fixes: []string{forge.FixExists}},
		{Says: "source_branch", Fixes: []string{forge.FixHead}},
		{Says: "source branch", Fixes: []string{forge.FixHead}},
		{Says: "target_branch", Fixes: []string{forge.FixBase}},
		{Says: "target branch", Fixes: []string{forge.FixBase}},
		{Says: "is too long", Fixes: []string{forge.FixLongerText}},
		{Says: "insufficient_scope", Reason: forge.Forbidden, Fixes: []string{
			`replace {token} with one that has the "api" scope`,
		}},
		{Status: http.StatusForbidden, Reason: forge.Forbidden, Fixes: []string{
			"the user of {token} needs the Developer role in the project that has the branch",
		}},
		{Status: http.StatusNotFound, Reason: forge.NotFound, Fixes: []string{forge.FixName}},
	}
}
