package forge

import (
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

const publicHost = "github.com"

// API is the address of a server's REST API.
type API struct {
	// Host is the name under which people, and gh, know the server.
	Host string

	rest  url.URL // ends in a slash
	given bool    // the user typed this very address
}

// ParseAPI checks an address that the user gave, and adds nothing to its path.
func ParseAPI(address string) (API, error) {
	const example = "write it as https://api.github.com or https://HOST/api/v3"
	// The address is not repeated, as it may hold a password.
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || !isHost(u.Host) || u.Scheme != "https" && u.Scheme != "http":
		return API{}, failure.Usage.Errorf("the API's address is not an https URL").Hint(example)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return API{}, failure.Usage.Errorf("the API's address may hold no user, password, query or fragment").
			Hint("%s, and put the token in GH_TOKEN", example)
	case u.Scheme == "http" && !isLoopback(u.Hostname()):
		return API{}, failure.Usage.Errorf("plain http would show your token to the network on its way to %s", u.Host).
			Hint("use https; http is allowed only on loopback")
	}
	rest := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.Path, "/") + "/"}
	return API{Host: CanonicalHost(u.Host), rest: rest, given: true}, nil
}

// HostAPI returns the API that GitHub's conventions give a host. The caller
// vouches for the host, which will be sent a token: see [KnownHost].
func HostAPI(host string) API {
	host = CanonicalHost(host)
	if isCloud(host) {
		return API{Host: host, rest: url.URL{Scheme: "https", Host: "api." + host, Path: "/"}}
	}
	return API{Host: host, rest: url.URL{Scheme: "https", Host: host, Path: "/api/v3/"}}
}

// KnownHost reports whether host is GitHub's own, or one that the user has
// named as a GitHub server. A remote on any other host is no reason to send a
// token there.
func KnownHost(host string) bool {
	if host == "" {
		return false
	}
	_, loggedIn := ghHosts()[host]
	return isCloud(host) || loggedIn || host == CanonicalHost(os.Getenv("GH_HOST"))
}

// DefaultHost returns the host of a repository that was named without one.
func DefaultHost() string {
	if host := os.Getenv("GH_HOST"); isHost(host) {
		return CanonicalHost(host)
	}
	if hosts := ghHosts(); len(hosts) == 1 {
		for host := range hosts {
			return host
		}
	}
	return publicHost
}

func (a API) String() string { return strings.TrimSuffix(a.rest.String(), "/") }

// Web returns the address of the server's web site.
func (a API) Web() string { return a.rest.Scheme + "://" + a.Host }

func (a API) graphQL() string {
	u := a.rest
	if strings.HasSuffix(u.Path, "/api/v3/") {
		u.Path = strings.TrimSuffix(u.Path, "v3/")
	}
	u.Path += "graphql"
	return u.String()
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

func isCloud(host string) bool { return host == publicHost || strings.HasSuffix(host, ".ghe.com") }

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
