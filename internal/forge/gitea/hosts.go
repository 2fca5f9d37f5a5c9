package gitea

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// tokenVariables are the variables that may hold a token. Each has variables that name its host.
var tokenVariables = []string{"GITEA_TOKEN", "FORGEJO_TOKEN"}

// hostOf returns the host that the user has set for a token's variable, or "".
func hostOf(variable string) string {
	prefix := strings.TrimSuffix(variable, "TOKEN")
	return forge.Getenv(prefix+"HOST", prefix+"SERVER_URL", prefix+"URL")
}

// Site knows the two public servers, and those that the tokens are for.
func (Provider) Site(host string) (url.URL, bool) {
	return forge.SiteAt(host, hostOf("GITEA_TOKEN"), hostOf("FORGEJO_TOKEN"), "codeberg.org", "gitea.com")
}

// DefaultHost implements [forge.Provider].
func (Provider) DefaultHost() string {
	web, _ := forge.ParseSite(cmp.Or(hostOf("GITEA_TOKEN"), hostOf("FORGEJO_TOKEN")))
	return web.Host
}

// Probe asks for the version, which a private server refuses in words of its own.
func (Provider) Probe(ask func(string) forge.ProbeReply) bool {
	r := ask("/api/v1/version")
	return r.Status == http.StatusOK && r.Version != "" ||
		r.Status == http.StatusForbidden && strings.Contains(r.Message, "signed in user")
}

// API implements [forge.Provider].
func (Provider) API(web url.URL) url.URL {
	web.Path += apiPath
	return web
}

const apiPath = "/api/v1"

// FindToken sends a token to no server by default, as most servers are private ones.
// GitHub's variables count for an API address that the user gave, and in Actions.
func (Provider) FindToken(ctx context.Context, server forge.Server) (forge.Token, error) {
	var names []string
	for _, variable := range tokenVariables {
		if server.IsTiedTo(hostOf(variable), "") {
			names = append(names, variable)
		}
	}
	hint := "create one at " + server.Web.String() + "/user/settings/applications, " +
		"with write access to repositories and issues, and set "
	if len(names) > 0 {
		hint += strings.Join(names, " or ")
	} else {
		hint += "GITEA_TOKEN and GITEA_HOST=" + server.Web.String() +
			" (a token goes only to the host that you name for it)"
	}
	if server.Source == forge.Addressed {
		names = append(names, "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")
	}
	return forge.FirstToken(ctx, server, []forge.TokenSource{forge.FromVariables(names...)}, hint)
}
