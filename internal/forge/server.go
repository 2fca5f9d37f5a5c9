package forge

import (
	"net/netip"
	"net/url"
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

// IsLoopback reports whether a host name without a port is this machine's.
func IsLoopback(hostname string) bool {
	ip, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && ip.IsLoopback()
}
