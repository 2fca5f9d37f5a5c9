package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"

	"github.com/git-zerg/git-zerg/internal/forge"
)

const publicHost = "gitlab.com"

// tokenHost returns the host that the user has set for GITLAB_TOKEN, as glab reads it.
func tokenHost() string { return forge.Getenv("GITLAB_HOST", "GITLAB_URI", "GL_HOST") }

// defaultTokenHost is where GITLAB_TOKEN goes if no host is set for it: in a CI job, the job's own server.
func defaultTokenHost() string {
	if os.Getenv("GITLAB_CI") == "" {
		return publicHost
	}
	return forge.Getenv("CI_SERVER_URL", "CI_SERVER_FQDN")
}

// Site knows gitlab.com, GITLAB_HOST, a CI job's server, and those that glab is logged in to.
func (Provider) Site(host string) (url.URL, bool) {
	if web, ok := forge.SiteAt(host, tokenHost(), defaultTokenHost()); ok {
		return web, true
	}
	if login, _ := findLogin(host); login != nil {
		return login.web, true
	}
	return forge.SiteAt(host, publicHost)
}

// DefaultHost implements [forge.Provider].
func (Provider) DefaultHost() string {
	web, _ := forge.ParseSite(cmp.Or(tokenHost(), defaultTokenHost()))
	return web.Host
}

// Probe asks for the version, which GitLab refuses in words of its own.
func (Provider) Probe(ask func(string) forge.ProbeReply) bool {
	r := ask("/api/v4/version")
	return r.Status == http.StatusUnauthorized && r.Message == "401 Unauthorized" ||
		r.Status == http.StatusOK && r.Version != ""
}

// API implements [forge.Provider].
func (Provider) API(web url.URL) url.URL {
	web.Path += "/api/v4"
	return web
}

// FindToken takes the token from where glab would, but gives GITLAB_TOKEN to one host only.
// CI_JOB_TOKEN is of no use: it may not write merge requests.
func (Provider) FindToken(ctx context.Context, server forge.Server) (forge.Token, error) {
	hint := "set GITLAB_TOKEN and GITLAB_HOST=" + server.Web.String() +
		" (a token goes only to the host that you name for it)"
	if server.IsTiedTo(tokenHost(), defaultTokenHost()) {
		if value, name := forge.FromVariables("GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN")(ctx); value != "" {
			return forge.NewToken(value, name)
		}
		hint = `set GITLAB_TOKEN to an access token with the "api" scope`
	}
	if os.Getenv("CI_JOB_TOKEN") != "" {
		hint += "; CI_JOB_TOKEN may not write merge requests"
	} else {
		hint += ", or run `glab auth login --hostname " + server.Host() + "`"
	}
	login, err := findLogin(server.Host())
	switch {
	case err != nil:
		return forge.FirstToken(ctx, server, nil, hint, "glab's login was passed over: "+err.Error())
	case login == nil:
		return forge.FirstToken(ctx, server, nil, hint)
	}
	return login.token(ctx, server, hint)
}
