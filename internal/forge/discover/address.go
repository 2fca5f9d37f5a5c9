package discover

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/github"
)

// address is the server at an API address that the user gave.
type address struct {
	forge.Server
	// onlyFor is the one host name that it applies to, if set: a runner's address is for the runner's server.
	onlyFor string
	// refusal says why no request may go there. Only a command that has one to send fails by it.
	refusal error
}

// addressOf returns the address that counts for a location. A runner often reaches its
// server by plain http; where the user has named the server in another way, that counts.
func (f *Finder) addressOf(l Location) (address, bool) {
	for _, a := range f.addresses {
		if !a.appliesTo(l) {
			continue
		}
		if a.refusal != nil && a.onlyFor != "" {
			if known, web := f.site(l.Host); known != nil && web.Host != a.Host() {
				continue
			}
		}
		return a, true
	}
	return address{}, false
}

func (a address) appliesTo(l Location) bool {
	return a.onlyFor == "" || l.Host == "" || a.onlyFor == l.hostname() || a.Host() == l.Host
}

// readAddresses reads --api-url, GITHUB_API_URL and zerg.apiUrl. One that is plainly
// another forge's than the chosen one is passed over, or it would get the wrong token.
func (f *Finder) readAddresses(flag string) error {
	runner, _ := forge.ParseSite(os.Getenv("GITHUB_SERVER_URL"))
	for _, given := range []struct {
		url, onlyFor string
		likely       forge.Provider
	}{
		{url: flag},
		{url: os.Getenv("GITHUB_API_URL"), onlyFor: runner.Hostname(), likely: usual},
		{url: f.repo.Config.Setting("apiUrl")},
	} {
		if given.url == "" {
			continue
		}
		api, refusal := forge.ParseAPI(given.url)
		if refusal != nil {
			if given.likely == nil { // it is the user's own word to us
				return refusal
			}
			if f.repo.Config.Setting("apiUrl") != "" {
				continue
			}
			api, _ = forge.ParseSite(given.url)
		}
		s := f.serverAt(api, given.likely)
		switch {
		case cmp.Or(f.chosen, s.Provider) == s.Provider:
			if f.addresses = append(f.addresses, address{s, given.onlyFor, refusal}); given.onlyFor == "" {
				return nil
			}
		case flag != "":
			return failure.Usage.Errorf("the API's address is that of %s, but the forge is set to %s",
				s.Provider.Dialect().Name, key(f.chosen)).
				Hint("pass --forge %s, or another address", key(s.Provider))
		}
	}
	return nil
}

// serverAt returns the server that has an API. The path tells the forge, or else the host does.
func (f *Finder) serverAt(api url.URL, likely forge.Provider) forge.Server {
	s := forge.Server{
		Web:    url.URL{Scheme: api.Scheme, Host: github.CanonicalHost(api.Host)},
		API:    api,
		Source: forge.Addressed,
	}
	for _, p := range providers {
		if prefix, ok := strings.CutSuffix(api.Path, p.API(url.URL{}).Path); ok {
			s.Provider, s.Web.Path = p, prefix
			return s
		}
	}
	known, _ := f.site(s.Host())
	s.Provider = cmp.Or(known, likely, f.chosen, usual)
	if s.Provider != usual { // only GitHub's API can be at any path
		s.Web.Path = api.Path
		s.API = s.Provider.API(s.Web)
	}
	return s
}
