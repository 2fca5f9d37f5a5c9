package forge

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Server is one installation of a forge.
type Server struct {
	Provider Provider
	// Web is the address of its web site, and API that of its REST API. Neither ends in a slash.
	Web, API url.URL
	// Source says how we came to it, which decides the tokens that it may get.
	Source Source
}

// Source is how a server was found.
type Source int

const (
	// Assumed means that nothing of the user's names this server: it answered a
	// probe, or a setting for all repositories gave its kind.
	Assumed Source = iota
	// Known means that [Provider.Site] knows the host.
	Known
	// Named means that the user gave the forge or the host for this command or repository.
	Named
	// Addressed means that the user gave the API's very address.
	Addressed
)

// Host is the name under which people, and the forge's own tool, know the server.
func (s Server) Host() string { return s.Web.Host }

// FileURL returns the web page of a file on a branch.
func (s Server) FileURL(repo Name, branch, path string) string {
	page := s.Web
	page.Path += "/" + repo.String() + s.Provider.Dialect().FilePage + branch + "/" + path
	return page.String()
}

// ParseAPI checks an address that the user gave, and adds nothing to its path.
func ParseAPI(address string) (url.URL, error) {
	const example = "write it as https://api.github.com, or https://HOST/api/v3 (GitHub), /api/v1 (Gitea, Forgejo) or /api/v4 (GitLab)"
	// The address is not repeated, as it may hold a password.
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || !IsHost(u.Host) || u.Scheme != "https" && u.Scheme != "http":
		return url.URL{}, failure.Usage.Errorf("the API's address is not an https URL").Hint(example)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return url.URL{}, failure.Usage.Errorf("the API's address may hold no user, password, query or fragment").
			Hint("%s, and put the token in the environment", example)
	case u.Scheme == "http" && !IsLoopback(u.Hostname()):
		return url.URL{}, failure.Usage.Errorf("plain http would show your token to the network on its way to %s", u.Host).
			Hint("use https; http is allowed only on loopback")
	}
	return url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.Path, "/")}, nil
}

// SiteAt returns the first of some addresses that is on host. Each is a URL or a bare
// host, as people write them in a variable. A host without a port matches any port.
func SiteAt(host string, addresses ...string) (web url.URL, ok bool) {
	for _, address := range addresses {
		if web, ok = ParseSite(address); ok && (web.Host == host || web.Hostname() == host) {
			return web, true
		}
	}
	return url.URL{}, false
}

// ParseSite reads a URL or a bare host. The result is plain http only on loopback.
func ParseSite(address string) (web url.URL, ok bool) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !IsHost(u.Host) {
		return url.URL{}, false
	}
	web = url.URL{Scheme: "https", Host: strings.TrimSuffix(strings.ToLower(u.Host), ":443"), Path: strings.TrimRight(u.Path, "/")}
	if u.Scheme == "http" && IsLoopback(u.Hostname()) {
		web.Scheme = "http"
	}
	return web, true
}

// Getenv returns the value of the first of the variables that is set.
func Getenv(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return value
		}
	}
	return ""
}

// IsTiedTo reports whether a token in the environment is meant for this server. If the
// user has set the token's host, only that counts. Otherwise the server must be one
// that the user named, or the home that such a token has by custom.
func (s Server) IsTiedTo(tokenHost, home string) bool {
	if tokenHost == "" && s.Source >= Named {
		return true
	}
	web, ok := ParseSite(cmp.Or(tokenHost, home))
	return ok && web.Host == s.Host()
}

// IsLoopback reports whether a host name without a port is this machine's.
func IsLoopback(hostname string) bool {
	ip, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && ip.IsLoopback()
}
