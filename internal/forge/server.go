package forge

import (
	"cmp"
	"net/url"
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
