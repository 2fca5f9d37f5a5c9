package forge

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// reason says why a request failed. This file is the only place that reads
// the server's wording; the rest branches on reasons.
type reason int

const (
	unclassified reason = iota
	unreachable
	timedOut
	untrusted
	redirected
	garbled
	serverFault
	rateLimited
	badToken
	needsSSO
	actionsForbidden
	appForbidden
	forbidden
	noNewLabels
	notFound
	alreadyExists
	noCommits
	unrelated
	badHead
	badBase
	tooLong
	noDrafts
	forkEditRight
	teamHidden
)

// apiError is a failed request.
type apiError struct {
	reason  reason
	status  int           // 0 without a reply
	message string        // free of the token
	wait    time.Duration // how long a rate limit lasts, if the server said
	needs   string        // the permission that the token lacks, if the server said
}

func (e *apiError) Error() string {
	if e.status == 0 {
		return e.message
	}
	return fmt.Sprintf("%s (HTTP %d)", e.message, e.status)
}

// uncertain reports whether the request may have taken effect all the same.
func (e *apiError) uncertain() bool {
	return slices.Contains([]reason{unreachable, timedOut, garbled, serverFault}, e.reason)
}

// asAPIError returns the failed request in err, or an empty one.
func asAPIError(err error) *apiError {
	if e, ok := errors.AsType[*apiError](err); ok {
		return e
	}
	return &apiError{}
}

// noReply classifies a request that got no whole reply.
func (c *Client) noReply(err error) error {
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return &apiError{reason: timedOut, message: fmt.Sprintf("%s did not answer within %v", c.api.Host, c.http.Timeout)}
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	e := &apiError{reason: unreachable, message: c.quote(fmt.Sprintf("no complete reply from %s: %v", c.api.Host, err))}
	if errors.Is(err, errRedirect) {
		e.reason, e.message = redirected, c.quote(err.Error())
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		e.reason = untrusted
	}
	return e
}

// refusal classifies a reply that is not a success.
func (c *Client) refusal(resp *http.Response, body []byte) error {
	message := cmp.Or(readMessage(body), http.StatusText(resp.StatusCode), "unknown error")
	return &apiError{
		reason:  classify(resp.StatusCode, resp.Header, message),
		status:  resp.StatusCode,
		message: c.quote(message),
		wait:    requestedWait(resp.Header),
		needs:   c.quote(resp.Header.Get("X-Accepted-Github-Permissions")),
	}
}

// quote makes a server's words fit into one line of an error.
func (c *Client) quote(text string) string {
	const limit = 500
	text = strings.Join(strings.Fields(c.token.redact(text)), " ")
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

// readMessage flattens an error envelope. Its "errors" may be a string, or a
// list of strings and objects.
func readMessage(body []byte) string {
	var envelope struct {
		Message string
		Errors  json.RawMessage
	}
	_ = json.Unmarshal(body, &envelope) // a proxy may answer in HTML
	var items []json.RawMessage
	if json.Unmarshal(envelope.Errors, &items) != nil {
		items = []json.RawMessage{envelope.Errors}
	}
	var parts []string
	for _, item := range items {
		if text := readItem(item); text != "" {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 || envelope.Message != "" && envelope.Message != "Validation Failed" {
		parts = slices.Insert(parts, 0, envelope.Message)
	}
	return strings.Join(parts, "; ")
}

func readItem(item json.RawMessage) string {
	var text string
	if json.Unmarshal(item, &text) == nil {
		return text
	}
	var detail struct{ Message, Field, Code string }
	if json.Unmarshal(item, &detail) != nil || detail.Message != "" || detail.Field == "" {
		return detail.Message
	}
	return fmt.Sprintf("the %s is %s", detail.Field, detail.Code)
}

// wordings are in lower case, and the first that matches wins.
var wordings = []struct {
	text   string
	reason reason
}{
	{"pull request already exists", alreadyExists},
	{"no commits between", noCommits},
	{"no history in common", unrelated},
	{"the base is invalid", badBase},
	{"the head is invalid", badHead},
	{"is too long", tooLong},
	{"draft pull requests are not supported", noDrafts},
	{"fork collab can't be granted", forkEditRight},
	{"could not resolve to a node", teamHidden},
	{"actions is not permitted to create", actionsForbidden},
	{"not accessible by integration", appForbidden},
	{"not accessible by", forbidden},
	{"permission to create labels", noNewLabels},
	{"saml enforcement", needsSSO},
	{"rate limit", rateLimited},
	{"abuse detection", rateLimited},
}

func classify(status int, header http.Header, message string) reason {
	switch {
	case status >= http.StatusInternalServerError:
		return serverFault
	case status == http.StatusUnauthorized:
		return badToken
	case status == http.StatusTooManyRequests,
		status == http.StatusForbidden && (quotaSpent(header) || header.Get("Retry-After") != ""):
		return rateLimited
	}
	message = strings.ToLower(message)
	for _, w := range wordings {
		if strings.Contains(message, w.text) {
			return w.reason
		}
	}
	switch status {
	case http.StatusForbidden:
		return forbidden
	case http.StatusNotFound:
		return notFound
	}
	return unclassified
}
