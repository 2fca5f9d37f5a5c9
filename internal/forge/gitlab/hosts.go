package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const publicHost = "gitlab.com"

// tokenHost returns the host that the user has set for GITLAB_TOKEN, as glab reads it.
func tokenHost() string { return forge.Getenv("GITLAB_HOST", "GITLAB_URI", "GL_HOST") }

// home is where GITLAB_TOKEN goes if no host is set for it: in a CI job, the job's own server.
func home() string {
	if os.Getenv("GITLAB_CI") == "" {
		return publicHost
	}
	return forge.Getenv("CI_SERVER_URL", "CI_SERVER_FQDN")
}

// Site knows gitlab.com, GITLAB_HOST, a CI job's server, and those that glab is logged in to.
func (Provider) Site(host string) (url.URL, bool) {
	if web, ok := forge.SiteAt(host, tokenHost(), home()); ok {
		return web, true
	}
	if login, ok := findLogin(host); ok {
		return login.web, true
	}
	return forge.SiteAt(host, publicHost)
}

// DefaultHost implements [forge.Provider].
func (Provider) DefaultHost() string {
	web, _ := forge.ParseSite(cmp.Or(tokenHost(), home()))
	return web.Host
}

// Probe asks for the version, which GitLab refuses in words of its own.
func (Provider) Probe(ask func(string) forge.ProbeReply) bool {
	r := ask("/api/v4/version")
	return r.Status == http.StatusUnauthorized && r.Message == "401 Unauthorized" || r.Status == http.StatusOK && r.Version != ""
}

// API implements [forge.Provider].
func (Provider) API(web url.URL) url.URL {
	web.Path += "/api/v4"
	return web
}

// FindToken takes the token from where glab would, but gives GITLAB_TOKEN to one host only.
// CI_JOB_TOKEN is of no use: it may not write merge requests.
func (Provider) FindToken(ctx context.Context, server forge.Server) (forge.Token, error) {
	variables := []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"}
	hint := "set GITLAB_TOKEN and GITLAB_HOST=" + server.Web.String() + " (a token goes only to the host that you name for it)"
	if server.IsTiedTo(tokenHost(), home()) {
		if value, name := forge.FromVariables(variables...)(ctx); value != "" {
			return forge.NewToken(value, name)
		}
		hint = `set GITLAB_TOKEN to an access token with the "api" scope`
	}
	if os.Getenv("CI_JOB_TOKEN") != "" {
		hint += "; CI_JOB_TOKEN may not write merge requests"
	} else {
		hint += ", or run `glab auth login --hostname " + server.Host() + "`"
	}
	var sources []forge.TokenSource
	login, loggedIn := findLogin(server.Host())
	if loggedIn {
		sources = []forge.TokenSource{
			func(context.Context) (string, string) { return login.token, "glab's config.yml" },
			forge.FromTool([]string{"glab", "config", "get", "token", "--host", login.host}, append(variables, "OAUTH_TOKEN", "CI_JOB_TOKEN")),
		}
	}
	token, err := forge.FirstToken(ctx, server, sources, hint)
	token.OAuth = login.oauth
	return token, err
}

// glabLogin is a host's entry in glab's settings. Its token is empty if that is in a keyring.
type glabLogin struct {
	host  string
	web   url.URL
	token string
	oauth bool
}

// findLogin returns the entry whose host, or whose API's host, is the given one.
func findLogin(host string) (glabLogin, bool) {
	settings := config.ReadFromString(readGlabSettings())
	names, _ := settings.Keys([]string{"hosts"})
	for _, name := range names {
		get := func(key string) string {
			value, _ := settings.Get([]string{"hosts", name, key})
			return value
		}
		web, ok := forge.ParseSite(cmp.Or(get("api_protocol"), "https") + "://" + cmp.Or(get("api_host"), name) + "/" + get("subfolder"))
		if _, named := forge.SiteAt(host, name); ok && (named || web.Host == host || get("ssh_host") == host) {
			return glabLogin{name, web, get("token"), get("is_oauth2") == "true"}, true
		}
	}
	return glabLogin{}, false
}

func readGlabSettings() string {
	home, _ := os.UserHomeDir()
	dirs := []string{filepath.Join(home, ".config", "glab-cli"), filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "glab-cli")}
	if dir, err := os.UserConfigDir(); err == nil {
		dirs = append(dirs, filepath.Join(dir, "glab-cli"))
	}
	if dir := os.Getenv("GLAB_CONFIG_DIR"); dir != "" {
		dirs = []string{dir}
	}
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) { // it would let a repository name hosts
			continue
		}
		if text, err := textfile.Read(filepath.Join(dir, "config.yml"), textfile.MaxSize); err == nil {
			return text
		}
	}
	return ""
}

// Refusals implements [forge.Provider].
func (Provider) Refusals() []forge.Refusal {
	return []forge.Refusal{
		{Status: http.StatusUnauthorized, Reason: forge.BadToken, Fixes: []string{"{token} is wrong or has expired; replace it, or run `glab auth login --hostname {host}`"}},
		{Says: "merge request already exists", Reason: forge.AlreadyExists, Fixes: []string{forge.FixExists}},
		{Says: "source_branch", Fixes: []string{forge.FixHead}},
		{Says: "source branch", Fixes: []string{forge.FixHead}},
		{Says: "target_branch", Fixes: []string{forge.FixBase}},
		{Says: "target branch", Fixes: []string{forge.FixBase}},
		{Says: "is too long", Fixes: []string{forge.FixLongerText}},
		{Says: "insufficient_scope", Reason: forge.Forbidden, Fixes: []string{`replace {token} with one that has the "api" scope`}},
		{Status: http.StatusForbidden, Reason: forge.Forbidden, Fixes: []string{"the user of {token} needs the Developer role in the project that has the branch"}},
		{Status: http.StatusNotFound, Reason: forge.NotFound, Fixes: []string{forge.FixName}},
	}
}
