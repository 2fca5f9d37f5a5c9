package discover

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
)

const (
	probeTimeout  = 10 * time.Second // for all of a probe's requests
	maxProbeReply = 1 << 16
)

// Probe asks the host of l which forge it is, unless that is known. It sends no token.
// It reports whether it learned something, in which case locations must be read again.
func (f *Finder) Probe(ctx context.Context, l Location) bool {
	if l.typed = false; l.Host == "" || f.find(l).Provider != nil {
		return false
	}
	asking, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	for _, p := range providers {
		web := l.web()
		if p.Dialect().NestedOwners {
			web.Path = ""
		}
		if p.Probe(func(path string) forge.ProbeReply { return ask(asking, web.JoinPath(path)) }) {
			f.probed[l.Host] = p
			_ = f.repo.ChangeConfig(ctx, git.ConfigChange{Key: probeKey(l.Host), New: key(p)}) // or else the next run asks again
			return true
		}
	}
	return false
}

// remembered returns what a probe of the host has found, or nil.
func (f *Finder) remembered(host string) forge.Provider {
	if p := f.probed[host]; p != nil {
		return p
	}
	return providerNamed(f.repo.Config.Get(probeKey(host)))
}

func probeKey(host string) string { return "zerg." + host + ".probedForge" }

func ask(ctx context.Context, address *url.URL) forge.ProbeReply {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return forge.ProbeReply{}
	}
	req.Header.Set("User-Agent", "git-zerg")
	resp, err := http.DefaultTransport.RoundTrip(req) // which follows no redirect
	if err != nil {
		return forge.ProbeReply{}
	}
	defer resp.Body.Close()
	var fields struct{ Version, Message string }
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxProbeReply)).Decode(&fields) // another forge answers in HTML
	return forge.ProbeReply{Status: resp.StatusCode, Header: resp.Header, Version: fields.Version, Message: fields.Message}
}
