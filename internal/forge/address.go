package forge

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// ParseAPI checks an address that the user gave, and adds nothing to its path.
func ParseAPI(address string) (url.URL, error) {
	const example = "write it as https://api.github.com, " +
		"or https://HOST/api/v3 (GitHub), /api/v1 (Gitea, Forgejo) or /api/v4 (GitLab)"
	// The address is not repeated, as it may hold a password.
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || !IsHost(u.Host) || u.Scheme != "https" && u.Scheme != "http":
		return url.URL{}, failure.Usage.Errorf("the API's address is not an https URL").Hint(example)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return url.URL{}, failure.Usage.Errorf("the API's address may hold no user, password, query or fragment").
			Hint("%s, and put the token in the environment", example)
	case u.Scheme == "http" && !IsLoopback(u.Hostname()):
		return url.URL{}, failure.Usage.Errorf("plain http would show your token to the network on its way to %s",
			u.Host).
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
	web = url.URL{
		Scheme: "https",
		Host:   strings.TrimSuffix(strings.ToLower(u.Host), ":443"),
		Path:   strings.TrimRight(u.Path, "/"),
	}
	if u.Scheme == "http" && IsLoopback(u.Hostname()) {
		web.Scheme = "http"
	}
	return web, true
}

// IsLoopback reports whether a host name without a port is this machine's.
func IsLoopback(hostname string) bool {
	ip, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && ip.IsLoopback()
}
