package discover

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/github"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Location is a repository and the host that it is on. It holds no credentials.
type Location struct {
	// Host is in lower case, and empty if unknown. It has a port only if that
	// is the web server's: an ssh port says nothing about the API.
	Host string
	Name forge.Name

	scheme string // of the URL: https, http, ssh or git
	path   string // the name, and whatever comes before it
	typed  bool   // the user gave the host for this command
}

// Locate returns the repository that a remote's URL names, or the zero Location.
// The URL as written counts where insteadOf leads to a mirror or a local path.
func (f *Finder) Locate(ctx context.Context, remote git.RemoteURL) Location {
	var fallback Location
	for _, text := range slices.Compact([]string{remote.Effective, remote.Written}) {
		l := parseRemote(text)
		if l.scheme == "ssh" && !f.Knows(l.Host) {
			// An alias is replaced only by a known host: other host names may be
			// addresses that just ssh can use.
			if host := github.CanonicalHost(f.repo.SSHHostName(ctx, l.Host)); f.Knows(host) {
				l.Host = host
			}
		}
		if l = f.named(l); !l.Name.IsZero() && f.Knows(l.Host) {
			return l
		}
		fallback = cmp.Or(fallback, l)
	}
	return fallback
}

// Parse reads what --repo takes: [HOST/]OWNER/REPO, or a remote URL. A name without
// a host is on the server of the remote that has it, or else of the first remote.
func (f *Finder) Parse(text string, remotes []Location) (Location, error) {
	near := cmp.Or(remotes...)
	name := forge.NameOrZero(strings.TrimSuffix(text, ".git"))
	if i := slices.IndexFunc(remotes, func(l Location) bool { return !name.IsZero() && l.Name.Equal(name) }); i >= 0 {
		near = remotes[i]
	}
	if near.Host == "" {
		near = Location{Host: f.defaultHost()}
	}
	first, _, nested := strings.Cut(name.Owner(), "/")
	inSubgroup := f.Dialect(near).NestedOwners && (near.Name.Equal(name) || !strings.ContainsAny(first, ".:"))
	if !name.IsZero() && (!nested || inSubgroup) {
		near.Name, near.path = name, strings.TrimSuffix(near.path, near.Name.String())+name.String()
		return near, nil
	}
	address := text
	bare := strings.Count(text, "/") >= 2 && !strings.Contains(text, "://") && !strings.Contains(text, "@")
	if bare {
		address = "https://" + text
	}
	l := parseRemote(address)
	if i := slices.IndexFunc(remotes, func(m Location) bool { return m.Host == l.Host }); i >= 0 && bare {
		l.scheme = remotes[i].scheme
	}
	l.typed = true
	if l = f.named(l); !l.Name.IsZero() && (!bare || l.path == l.Name.String()) {
		return l, nil
	}
	if strings.Contains(text, "@") { // it may hold a password
		text = "that URL"
	}
	return Location{}, failure.Usage.Errorf("%s does not name a repository", text).
		Hint("write it as OWNER/REPO or HOST/OWNER/REPO")
}

// defaultHost returns the host of a repository that was named without one, and has no remote.
func (f *Finder) defaultHost() string {
	if len(f.addresses) > 0 {
		return f.addresses[0].Host()
	}
	return cmp.Or(f.chosen, usual).DefaultHost()
}

// named sets a location's name, which depends on its forge. A server may live
// below a path prefix, and on some forges an owner has several parts.
func (f *Finder) named(l Location) Location {
	parts := strings.Split(l.path, "/")
	l.Name = forge.NameOrZero(strings.Join(parts[max(len(parts)-2, 0):], "/"))
	if l.Host == "" || l.Name.IsZero() {
		return Location{}
	}
	if s := f.find(l); s.Provider != nil && s.Provider.Dialect().NestedOwners {
		path := "/" + l.path
		if l.isWeb() {
			path = strings.TrimPrefix(path, s.Web.Path+"/")
		}
		l.Name = forge.NameOrZero(strings.TrimPrefix(path, "/"))
	}
	return l
}

// parseRemote reads the host and the path of a URL. A local path gives the zero Location.
func parseRemote(remote string) Location {
	e, err := transport.NewEndpoint(remote)
	if err != nil || len(e.Host) < 2 || !forge.IsHost(e.Host) { // C: is a drive
		return Location{}
	}
	l := Location{Host: e.Host, scheme: e.Protocol, path: strings.TrimSuffix(strings.Trim(e.Path, "/"), ".git")}
	switch e.Protocol {
	case "https", "http":
		if e.Port != 0 && e.Port != 443 {
			l.Host += ":" + strconv.Itoa(e.Port)
		}
	case "ssh", "git+ssh", "ssh+git":
		l.scheme = "ssh"
	case "git":
	default:
		return Location{}
	}
	l.Host = github.CanonicalHost(l.Host)
	return l
}

func (l Location) isWeb() bool { return l.scheme == "https" || l.scheme == "http" }

func (l Location) hostname() string { return (&url.URL{Host: l.Host}).Hostname() }

// webAt returns the address of the web site, of which a variable or a login gave a part.
func (l Location) webAt(site url.URL) url.URL {
	likely := l.web()
	if site.Path = cmp.Or(site.Path, likely.Path); site.Host == likely.Host && likely.Scheme == "http" {
		site.Scheme = "http"
	}
	return site
}

// web returns the likely address of the web site. Only on loopback is that plain http.
func (l Location) web() url.URL {
	web := url.URL{Scheme: "https", Host: l.Host}
	if l.scheme == "http" && forge.IsLoopback(l.hostname()) {
		web.Scheme = "http"
	}
	if parts := strings.Split(l.path, "/"); l.isWeb() && len(parts) > 2 {
		web.Path = "/" + strings.Join(parts[:len(parts)-2], "/")
	}
	return web
}
