// Package forge talks to GitHub, and to servers that speak its API. It finds
// the API's address and the token for a host, and reads and writes pull
// requests. It accepts only escaped text, and each error names its fix.
package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// defaultTimeout bounds one request. GitHub itself gives up after 10 seconds.
const defaultTimeout = 15 * time.Second

const (
	maxReplyBytes = 64 << 20 // a page of 100 pull requests with full bodies fits
	maxRedirects  = 5
	maxPages      = 100
)

// Options tune a [Client].
type Options struct {
	// Timeout bounds each request. Zero means 15 seconds.
	Timeout time.Duration
	// Notify, if set, is told why the client is about to wait.
	Notify func(string)
}

// ParseTimeout reads the value of zerg.timeout. An empty one gives zero.
func ParseTimeout(value string) (time.Duration, error) {
	timeout, _ := time.ParseDuration(value)
	if value != "" && timeout <= 0 {
		return 0, failure.Usage.Errorf("zerg.timeout (or ZERG_TIMEOUT) is %q, which is not a duration", value).Hint("write it as 30s or 2m")
	}
	return timeout, nil
}

// Client calls one API with one token. It sends one request at a time, as
// GitHub asks, and is not safe for concurrent use.
type Client struct {
	api    API
	token  Token
	http   *http.Client
	notify func(string)

	sleep   func(context.Context, time.Duration) error
	limited time.Duration // spent waiting for rate limits so far
}

// NewClient returns a client. It makes no request yet.
func NewClient(api API, token Token, opts Options) *Client {
	c := &Client{api: api, token: token, notify: opts.Notify, sleep: sleep}
	if c.notify == nil {
		c.notify = func(string) {}
	}
	c.http = &http.Client{
		Timeout:       cmp.Or(opts.Timeout, defaultTimeout),
		Transport:     boundedReplies{},
		CheckRedirect: checkRedirect,
	}
	return c
}

// request is one call of the API.
type request struct {
	// doing completes "could not ...".
	doing        string
	method, path string
	// in is sent as JSON, and the reply is decoded into out. Either may be nil.
	// Replies go into small types of our own: go-github's fail on fields that
	// we never read, such as a multi-select custom property.
	in, out any
}

// send makes one attempt, and returns the number of the next page, if any.
func (c *Client) send(ctx context.Context, r request) (nextPage int, err error) {
	// A go-github client that has seen a rate limit makes up refusals of its
	// own from then on, so each attempt gets a new one.
	gh := github.NewClient(c.http)
	gh.BaseURL, gh.UserAgent = &c.api.rest, "git-zerg"
	req, err := gh.NewRequest(r.method, r.path, r.in)
	if err != nil {
		return 0, err
	}
	// WithAuthToken would add this beneath net/http, on any redirect too.
	req.Header.Set("Authorization", "Bearer "+c.token.secret())

	resp, err := gh.BareDo(ctx, req)
	if resp == nil {
		return 0, cmp.Or(ctx.Err(), c.noReply(err))
	}
	defer resp.Body.Close()
	body, readErr := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return 0, c.refusal(resp.Response, body)
	case readErr != nil:
		return 0, cmp.Or(ctx.Err(), c.noReply(readErr))
	case r.out != nil && json.Unmarshal(body, r.out) != nil:
		return 0, &apiError{reason: garbled, message: "the reply is not the JSON that GitHub sends"}
	}
	return resp.NextPage, nil
}

// eachPage fetches a list, and hands each page to visit until it returns false.
// The path must already have a query.
func eachPage[T any](ctx context.Context, c *Client, doing, path string, visit func([]T) bool) error {
	page := 1
	for range maxPages {
		var items []T
		next, err := c.retry(ctx, request{doing: doing, method: http.MethodGet, path: fmt.Sprintf("%s&page=%d", path, page), out: &items})
		if err != nil || !visit(items) || next <= page {
			return c.explain(doing, err)
		}
		page = next
	}
	return fmt.Errorf("could not %s: the list has more than %d pages", doing, maxPages)
}

// call makes a request that is safe to repeat.
func (c *Client) call(ctx context.Context, r request) error {
	_, err := c.retry(ctx, r)
	return c.explain(r.doing, err)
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

// boundedReplies is a transport whose replies cannot fill memory.
type boundedReplies struct{}

func (boundedReplies) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxReplyBytes)
	}
	return resp, err
}
