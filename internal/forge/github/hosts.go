package github

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-zerg/git-zerg/internal/forge"
)

const publicHost = "github.com"

// Site knows GitHub's own hosts, GH_HOST, and those that gh is logged in to.
func (Provider) Site(host string) (url.URL, bool) {
	same := func(known string) bool { return CanonicalHost(known) == host }
	isKnown := isCloud(host) || hasConfig() && slices.ContainsFunc(auth.KnownHosts(), same)
	return url.URL{Scheme: "https", Host: host}, isKnown
}

// Probe implements [forge.Provider].
func (Provider) Probe(ask func(string) forge.ProbeReply) bool {
	return ask("/api/v3/meta").Header.Get("X-Github-Enterprise-Version") != ""
}

// API implements [forge.Provider].
func (Provider) API(web url.URL) url.URL {
	if isCloud(web.Host) {
		return url.URL{Scheme: "https", Host: "api." + web.Host}
	}
	return url.URL{Scheme: web.Scheme, Host: web.Host, Path: "/api/v3"}
}

// FindToken takes the token from where gh would. GH_TOKEN and GITHUB_TOKEN are for
// GitHub's own hosts. They go to another only if the user gave its API's address and
// has no token that is meant for it.
func (Provider) FindToken(ctx context.Context, server forge.Server) (forge.Token, error) {
	host := server.Host()
	login := "run `gh auth login --hostname " + host + "`"
	if server.Source == forge.Assumed {
		return forge.FirstToken(ctx, server, nil, login+", or set GH_HOST="+host+" and GH_ENTERPRISE_TOKEN")
	}
	general := forge.FromVariables("GH_TOKEN", "GITHUB_TOKEN")
	keyring := forge.FromTool([]string{"gh", "auth", "token", "--hostname", host}, nil)
	sources, variable := []forge.TokenSource{tokenFromGH(host), keyring}, "GH_TOKEN"
	switch {
	case isCloud(host):
	case server.Source != forge.Addressed:
		variable = "GH_ENTERPRISE_TOKEN"
	case isLoggedIn(host):
		sources = append(sources, general)
	default:
		sources = slices.Insert(sources, 1, general)
	}
	hints := []string{"set " + variable + ", or " + login}
	if _, err := config.Read(nil); err != nil {
		hints = append(hints, "gh's login was passed over: "+err.Error())
	}
	return forge.FirstToken(ctx, server, sources, hints...)
}

// tokenFromGH reads gh's variables for the host, and then its hosts.yml.
func tokenFromGH(host string) forge.TokenSource {
	return func(context.Context) (string, string) {
		token, source := auth.TokenFromEnvOrConfig(host)
		switch {
		case source != "oauth_token":
			return token, source
		case !hasConfig():
			return "", ""
		}
		return token, "gh's hosts.yml"
	}
}

func isLoggedIn(host string) bool {
	settings, err := config.Read(nil)
	if err == nil {
		_, err = settings.Keys([]string{"hosts", host})
	}
	return err == nil && hasConfig()
}

// hasConfig is false without a home directory, where gh's settings would be read from the repository.
func hasConfig() bool { return filepath.IsAbs(config.ConfigDir()) }

// DefaultHost implements [forge.Provider].
func (Provider) DefaultHost() string {
	if host, _ := auth.DefaultHost(); hasConfig() && forge.IsHost(host) {
		return CanonicalHost(host)
	}
	return publicHost
}

// CanonicalHost returns a host in lower case, without the api., ssh. or www.
// of a host that GitHub runs.
func CanonicalHost(host string) string {
	host = strings.ToLower(host)
	label, rest, _ := strings.Cut(host, ".")
	if (label == "api" || label == "ssh" || label == "www") && isCloud(rest) {
		return rest
	}
	return host
}

func isCloud(host string) bool { return host == publicHost || auth.IsTenancy(host) }
