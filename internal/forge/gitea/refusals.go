package gitea

import (
	"net/http"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// Refusals implements [forge.Provider].
func (Provider) Refusals() []forge.Refusal {
	return []forge.Refusal{
		{Status: http.StatusUnauthorized, Reason: forge.BadToken, Fixes: []string{
			"{token} is wrong or was deleted; create another in Settings > Applications on {host}",
		}},
		{Says: "pull request already exists", Reason: forge.AlreadyExists, Fixes: []string{forge.FixExists}},
		{Says: "new base", Fixes: []string{forge.FixBase}},
		{Says: "required scope", Reason: forge.Forbidden, Fixes: []string{
			"replace {token} with one that has the scopes write:repository and write:issue, and read:user for @me",
		}},
		{Status: http.StatusForbidden, Reason: forge.Forbidden, Fixes: []string{
			"the user of {token} needs write access to the repository, or a fork of it to push to",
		}},
		{Status: http.StatusNotFound, Says: "user '", Reason: forge.NotFound},
		{Status: http.StatusNotFound, Says: "team '", Reason: forge.NotFound},
		{Status: http.StatusNotFound, Reason: forge.NotFound, Fixes: []string{forge.FixName}},
	}
}
