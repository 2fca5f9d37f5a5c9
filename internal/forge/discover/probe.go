package discover

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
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
		for _, path := range likelyPaths(p, l) {
			web := l.web()
			web.Path = path
			if p.Probe(func(path string) forge.ProbeReply { return ask(asking, web.JoinPath(path)) }) {
				f.remember(ctx, l.Host, probed{p, path})
				return true
			}
		}
	}
	return false
}

// likelyPaths lists the paths under which a forge may be installed on a location's host.
// Where owners nest, a URL does not tell whether its first part is that path or a group.
func likelyPaths(p forge.Provider, l Location) []string {
	path := l.web().Path
	if !p.Dialect().NestedOwners || path == "" {
		return []string{path}
	}
	first, _, _ := strings.Cut(path[1:], "/")
	return []string{"", "/" + first}
}

// probed is what a probe has found. Its provider is nil if there was none.
type probed struct {
	provider forge.Provider
	// path is where the forge is installed. It is kept only where a URL does not tell.
	path string
}

func (f *Finder) remember(ctx context.Context, host string, found probed) {
	if !found.provider.Dialect().NestedOwners {
		found.path = ""
	}
	f.probed[host] = found
	changes := []git.ConfigChange{{Key: "zerg." + host + ".probedForge", New: key(found.provider)}}
	if found.path != "" {
		changes = append(changes, git.ConfigChange{Key: "zerg." + host + ".probedPath", New: found.path})
	}
	_ = f.repo.ChangeConfig(ctx, changes...) // or else the next run asks again
}

func (f *Finder) remembered(host string) probed {
	if found, ok := f.probed[host]; ok {
		return found
	}
	get := func(name string) string { return f.repo.Config.Get("zerg." + host + "." + name) }
	return probed{providerNamed(get("probedForge")), get("probedPath")}
}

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
	return forge.ProbeReply{
		Status:  resp.StatusCode,
		Header:  resp.Header,
		Version: fields.Version,
		Message: fields.Message,
	}
}
