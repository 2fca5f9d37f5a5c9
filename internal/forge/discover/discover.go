// Package discover finds out which forge a remote is on, and where its API is.
// The first of these that has an answer counts:
//
//  1. --forge, ZERG_FORGE or zerg.forge
//  2. the path of an API address that the user gave
//  3. well-known hosts, a CI's variables, and the logins of gh and glab
//  4. a probe without a token, whose answer is remembered
//
// It is the only package that names the forges.
package discover

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/gitea"
	"github.com/git-zerg/git-zerg/internal/forge/github"
	"github.com/git-zerg/git-zerg/internal/forge/gitlab"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/sanitize"
)

// providers are all the forges.
var providers = []forge.Provider{gitea.Provider{}, gitlab.Provider{}, github.Provider{}}

// usual is the forge that is meant where nothing says which.
var usual forge.Provider = github.Provider{}

// UsualDialect returns the dialect to go by where there is no repository.
func UsualDialect() forge.Dialect { return usual.Dialect() }

// key is a provider's name in a setting.
func key(p forge.Provider) string { return strings.ToLower(p.Dialect().Name) }

func providerNamed(name string) forge.Provider {
	name = strings.Replace(strings.ToLower(name), "forgejo", "gitea", 1)
	for _, p := range providers {
		if key(p) == name {
			return p
		}
	}
	return nil
}

// Finder answers for the remotes of one repository. Only [Finder.Probe] uses the network.
type Finder struct {
	repo *git.Repo

	chosen     forge.Provider // by a flag or a setting, or nil
	chosenHere bool           // for this command or repository, and not for all
	addresses  []address      // in the order that they count
	probed     map[string]probed
}

// New reads the settings, over which the values of --forge and --api-url win.
func New(ctx context.Context, repo *git.Repo, forgeName, apiURL string) (*Finder, error) {
	f := &Finder{repo: repo, probed: map[string]probed{}}
	if name := cmp.Or(forgeName, repo.Config.Setting("forge")); name != "" {
		if f.chosen = providerNamed(name); f.chosen == nil {
			return nil, failure.Usage.Errorf("unknown forge %q in --forge, ZERG_FORGE or zerg.forge", name).
				Hint("use github, gitea (also for Forgejo) or gitlab")
		}
		// ZERG_FORGE follows the user into every repository, so it names a kind and no host.
		f.chosenHere = forgeName != "" || providerNamed(repo.LocalConfig(ctx, "zerg.forge")) == f.chosen
	}
	return f, f.readAddresses(apiURL)
}

// find returns the server of a location. Its Provider is nil if nothing tells the forge.
func (f *Finder) find(l Location) forge.Server {
	if a, given := f.addressOf(l); given {
		return a.Server
	}
	s := forge.Server{Provider: f.chosen, Web: l.web()}
	switch known, site := f.site(l.Host); {
	case known != nil && cmp.Or(f.chosen, known) != known: // a setting that is wrong for this host ties no token to it
	case known != nil:
		s = forge.Server{Provider: known, Web: l.webAt(site), Source: forge.Known}
		if f.chosenHere {
			s.Source = forge.Named
		}
	case f.chosenHere:
		s.Source = forge.Named
	case f.chosen == nil:
		s.Provider = f.remembered(l.Host).provider
	}
	if s.Source == forge.Assumed && l.typed && cmp.Or(s.Provider, usual) == usual {
		s.Provider, s.Source = usual, forge.Named // as gh takes --repo HOST/OWNER/REPO
	}
	if s.Provider == nil {
		return s
	}
	if web, _ := s.Provider.Site(l.Host); s.Provider.Dialect().NestedOwners {
		s.Web.Path = cmp.Or(web.Path, f.remembered(l.Host).path) // the rest of the remote's path is groups
	}
	s.API = s.Provider.API(s.Web)
	return s
}

// site returns the provider that knows a host. The chosen one is asked first.
func (f *Finder) site(host string) (forge.Provider, url.URL) {
	for _, p := range append([]forge.Provider{f.chosen}, providers...) {
		if p == nil || host == "" {
			continue
		}
		if web, ok := p.Site(host); ok {
			return p, web
		}
	}
	return nil, url.URL{}
}

// Knows reports whether host is known to be a forge, by more than a setting that covers any host.
func (f *Finder) Knows(host string) bool {
	for _, a := range f.addresses {
		if a.Host() == host {
			return true
		}
	}
	known, _ := f.site(host)
	return known != nil || f.remembered(host).provider != nil
}

// Server returns the server to talk to, or says what the user must tell us first.
func (f *Finder) Server(l Location) (forge.Server, error) {
	s := f.find(l)
	switch a, _ := f.addressOf(l); {
	case a.refusal != nil:
		return s, a.refusal
	case l.Name.IsZero():
		return s, failure.Usage.Errorf("no remote names a repository on GitHub, GitLab, Gitea or Forgejo").
			Next("pass --repo OWNER/REPO, or add one with",
				advice.Git("remote", "add", "origin").Needing("https://HOST/OWNER/REPO"))
	case s.Provider == nil:
		return s, unknownHost(l.Host)
	}
	return s, nil
}

func unknownHost(host string) error {
	err := failure.Usage.Errorf(
		"%s is not known to be a GitHub server, nor GitLab, Gitea or Forgejo, so no token was sent to it", host)
	if problem := gitlab.CheckLogins(); problem != nil {
		err = err.Hint("glab's logins were passed over: %v", problem)
	}
	return err.
		Next("say which it is with --forge github, gitlab or gitea, or for this repository with",
			advice.Git("config", "zerg.forge").Needing("NAME")).
		Next("if its API is at another address, and you do not name that with --api-url URL",
			advice.Git("config", "zerg.apiUrl").Needing("URL"))
}

// Dialect returns the dialect of a location's forge. For a host that could be any
// forge it is the usual one, with escaping that is enough for all.
func (f *Finder) Dialect(l Location) forge.Dialect {
	p := f.find(l).Provider
	d := cmp.Or(p, usual).Dialect()
	if p == nil && l.Host != "" {
		d.Escaping = sanitize.GitLab
	}
	return d
}
