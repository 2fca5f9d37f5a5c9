package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
)

const (
	// defaultTimeout bounds one request. GitHub itself gives up after 10 seconds.
	defaultTimeout = 15 * time.Second
	maxReplyBytes  = 64 << 20 // a page of 100 pull requests with full bodies fits
	maxRedirects   = 5
	maxTextBytes   = 256 << 10 // of a log, only the end is kept
	maxInFlight    = 10
)

// transport is beneath each maker's client, so that all forges have one set of rules
// for time, redirects and retries. The client above it sees either a whole, successful
// reply or a [*RequestError], and so never follows or retries anything itself. A reply
// is JSON, unless the request is marked with [ExpectText].
type transport struct {
	server Server
	token  Token
	http   *http.Client
	sleep  func(context.Context, time.Duration) error
	// inFlight has an entry for each request that is out.
	inFlight chan struct{}

	mu      sync.Mutex // guards the rest
	onWait  func(advice.Notice)
	limited time.Duration // spent waiting for rate limits so far
}

func newTransport(server Server, token Token, opts Options) *transport {
	t := &transport{server: server, token: token, onWait: opts.OnWait, sleep: opts.Sleep}
	t.inFlight = make(chan struct{}, maxInFlight)
	if t.onWait == nil {
		t.onWait = func(advice.Notice) {}
	}
	if t.sleep == nil {
		t.sleep = Sleep
	}
	t.http = &http.Client{Timeout: cmp.Or(opts.Timeout, defaultTimeout), CheckRedirect: checkRedirect}
	return t
}

type onceKey struct{}

// sendOnce marks the requests made under a context as unsafe to repeat blindly.
func sendOnce(ctx context.Context) context.Context { return context.WithValue(ctx, onceKey{}, true) }

type textKey struct{}

// ExpectText marks the requests made under a context as answered by text, or by nothing. Only
// the end of a long text is kept. A GET may lead to another host, which gets no token.
func ExpectText(ctx context.Context) context.Context { return context.WithValue(ctx, textKey{}, true) }

func expectsText(ctx context.Context) bool { return ctx.Value(textKey{}) != nil }

// RoundTrip sends req until it gets a real answer or runs out of attempts.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	var body []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	for attempt := 1; ; attempt++ {
		resp, err := t.send(req, body)
		if err == nil || ctx.Value(onceKey{}) != nil {
			return resp, err
		}
		if err := t.pauseAfter(ctx, err, attempt); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt.
func (t *transport) send(original *http.Request, body []byte) (*http.Response, error) {
	ctx := original.Context()
	req, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = original.Header.Clone()
	req.Header.Set("User-Agent", "git-zerg")
	t.inFlight <- struct{}{}
	defer func() { <-t.inFlight }()
	resp, err := t.http.Do(req)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), t.noReply(err))
	}
	defer resp.Body.Close()
	reply, err := readReply(resp.Body, expectsText(ctx))
	switch {
	case resp.StatusCode >= http.StatusMultipleChoices:
		return nil, t.refusal(resp, reply)
	case err != nil:
		return nil, cmp.Or(ctx.Err(), t.noReply(err))
	case !expectsText(ctx) && resp.StatusCode != http.StatusNoContent && !json.Valid(reply):
		return nil, &RequestError{
			Reason:  garbled,
			Message: "the reply is not the JSON that " + t.server.Provider.Dialect().Name + " sends",
		}
	}
	// A go-github client that has seen its quota spent makes up refusals of its own from then on.
	resp.Header.Del("X-Ratelimit-Remaining")
	resp.Header.Del("X-Ratelimit-Reset")
	resp.Body = io.NopCloser(bytes.NewReader(reply))
	return resp, nil
}

func readReply(body io.ReadCloser, text bool) ([]byte, error) {
	if !text {
		return io.ReadAll(http.MaxBytesReader(nil, body, maxReplyBytes))
	}
	var end []byte
	for {
		more, err := io.ReadAll(io.LimitReader(body, maxTextBytes))
		end = append(end, more...)
		end = end[max(0, len(end)-maxTextBytes):]
		if err != nil || len(more) < maxTextBytes {
			return end, err
		}
	}
}

var errRedirect = errors.New("refused a redirect")

// checkRedirect keeps the token on its host, and a write from becoming a GET
// that would seem to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	elsewhere := func(r *http.Request) bool { return r.URL.Scheme != first.URL.Scheme || r.URL.Host != first.URL.Host }
	if elsewhere(next) || slices.ContainsFunc(via, elsewhere) {
		next.Header = http.Header{"User-Agent": first.Header["User-Agent"]}
	}
	switch {
	case elsewhere(next) && !mayLeave(first, next.URL):
		return fmt.Errorf("%w to another address, %s://%s", errRedirect, next.URL.Scheme, next.URL.Host)
	case next.Method != first.Method:
		return fmt.Errorf("%w that turns %s into %s", errRedirect, first.Method, next.Method)
	case len(via) > maxRedirects:
		return fmt.Errorf("%w after %d others", errRedirect, maxRedirects)
	}
	return nil
}

// mayLeave reports whether a request may go on to another address, as that for a log does.
// Plain http is only for a server that is itself on loopback.
func mayLeave(first *http.Request, to *url.URL) bool {
	safe := to.Scheme == "https" || IsLoopback(first.URL.Hostname()) && IsLoopback(to.Hostname())
	return safe && first.Method == http.MethodGet && expectsText(first.Context())
}
