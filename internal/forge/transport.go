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
	"time"
)

const (
	// defaultTimeout bounds one request. GitHub itself gives up after 10 seconds.
	defaultTimeout = 15 * time.Second
	maxReplyBytes  = 64 << 20 // a page of 100 pull requests with full bodies fits
	maxRedirects   = 5
)

// transport is beneath each maker's client, so that all forges have one set of rules
// for time, redirects and retries. The client above it sees either a whole, successful
// JSON reply or a [*RequestError], and so never follows or retries anything itself.
type transport struct {
	server Server
	token  Token
	http   *http.Client
	notify func(string)

	sleep   func(context.Context, time.Duration) error
	limited time.Duration // spent waiting for rate limits so far
}

func newTransport(server Server, token Token, opts Options) *transport {
	t := &transport{server: server, token: token, notify: opts.Notify, sleep: opts.Sleep}
	if t.notify == nil {
		t.notify = func(string) {}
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
	resp, err := t.http.Do(req)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), t.noReply(err))
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxReplyBytes))
	switch {
	case resp.StatusCode >= http.StatusMultipleChoices:
		return nil, t.refusal(resp, reply)
	case err != nil:
		return nil, cmp.Or(ctx.Err(), t.noReply(err))
	case resp.StatusCode != http.StatusNoContent && !json.Valid(reply):
		return nil, &RequestError{Reason: garbled, Message: "the reply is not the JSON that " + t.server.Provider.Dialect().Name + " sends"}
	}
	// A go-github client that has seen its quota spent makes up refusals of its own from then on.
	resp.Header.Del("X-Ratelimit-Remaining")
	resp.Header.Del("X-Ratelimit-Reset")
	resp.Body = io.NopCloser(bytes.NewReader(reply))
	return resp, nil
}

var errRedirect = errors.New("refused a redirect")

// checkRedirect keeps the token on its host, and a write from becoming a GET
// that would seem to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	switch first := via[0]; {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		return fmt.Errorf("%w to another address, %s://%s", errRedirect, next.URL.Scheme, next.URL.Host)
	case next.Method != first.Method:
		return fmt.Errorf("%w that turns %s into %s", errRedirect, first.Method, next.Method)
	case len(via) > maxRedirects:
		return fmt.Errorf("%w after %d others", errRedirect, maxRedirects)
	}
	return nil
}
