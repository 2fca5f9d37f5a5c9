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

// Reason says why a request failed. Code outside the forges branches on
// reasons, and never on a server's wording.
type Reason int

// The reasons that a forge's wording can give.
const (
	Rejected Reason = iota // for none of the reasons below
	BadToken
	Forbidden
	NoNewLabels
	NotFound
	AlreadyExists
	// NoForkEdits means that the user may not let maintainers push to the fork.
	NoForkEdits
	// NoCommits means that the base has all that the branch has.
	NoCommits
	// HeadMoved means that a merge named another commit than the head's.
	HeadMoved
	// NotMergeable means that a rule, a conflict or the pull request's state stands in a merge's way.
	NotMergeable
	// StillChecking means that the server cannot tell yet whether it can merge.
	StillChecking

	unreachable
	timedOut
	untrusted
	redirected
	garbled
	serverFault
	rateLimited
)

// uncertain reports whether the request may have taken effect all the same.
func (r Reason) uncertain() bool {
	return slices.Contains([]Reason{unreachable, timedOut, garbled, serverFault}, r)
}

// Refusal is one of a forge's error replies, and what to do about it.
type Refusal struct {
	// Status and Says, a part of the message in lower case, must both match if they are set.
	Status int
	Says   string

	Reason Reason
	// Fixes may name the {token} and the {host}.
	Fixes []string
}

// RequestError is a failed request.
type RequestError struct {
	Reason  Reason
	Status  int    // 0 without a reply
	Message string // free of the token
	Fixes   []string
	// Body is the reply itself, for the data that some refusals carry. It is never shown.
	Body []byte

	wait time.Duration // how long a rate limit lasts, if the server said
}

func (e *RequestError) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s (HTTP %d)", e.Message, e.Status)
}

// NewRefusal classifies a server's message by the first of its refusals that matches.
func NewRefusal(refusals []Refusal, status int, message string) *RequestError {
	e, lower := &RequestError{Status: status, Message: message}, strings.ToLower(message)
	for _, r := range refusals {
		if (r.Status == 0 || r.Status == status) && strings.Contains(lower, r.Says) {
			e.Reason, e.Fixes = r.Reason, r.Fixes
			break
		}
	}
	return e
}

// ReasonOf returns the reason of the failed request in err.
func ReasonOf(err error) Reason { return asRequestError(err).Reason }

// Garbled returns the error for a reply that is not what was asked for. The request may have taken effect.
func Garbled(message string) error { return &RequestError{Reason: garbled, Message: message} }

// UnlessHidden returns err, unless that only says that the token may not see something, or that it is not there.
func UnlessHidden(err error) error {
	if reason := ReasonOf(err); reason == NotFound || reason == Forbidden {
		return nil
	}
	return err
}

// asRequestError returns the failed request in err, or an empty one.
func asRequestError(err error) *RequestError {
	if e, ok := errors.AsType[*RequestError](err); ok {
		return e
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &RequestError{Reason: garbled, Message: "the reply is not the JSON that was expected: " + e.Error()}
	}
	return &RequestError{}
}

// noReply classifies a request that got no whole reply.
func (t *transport) noReply(err error) error {
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return &RequestError{
			Reason:  timedOut,
			Message: fmt.Sprintf("%s did not answer within %v", t.server.Host(), t.http.Timeout),
		}
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	e := &RequestError{
		Reason:  unreachable,
		Message: t.token.Quote(fmt.Sprintf("no complete reply from %s: %v", t.server.Host(), err)),
	}
	if errors.Is(err, errRedirect) {
		e.Reason, e.Message = redirected, t.token.Quote(err.Error())
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		e.Reason = untrusted
	}
	return e
}

// refusal classifies a reply that is not a success.
func (t *transport) refusal(resp *http.Response, body []byte) error {
	status, header := resp.StatusCode, resp.Header
	message := t.token.Quote(cmp.Or(readMessage(body), http.StatusText(status), "unknown error"))
	says := func(words string) bool { return strings.Contains(strings.ToLower(message), words) }
	limited := quotaSpent(header) || header.Get("Retry-After") != "" || says("rate limit") || says("abuse detection")
	switch {
	case status >= http.StatusInternalServerError:
		return &RequestError{Reason: serverFault, Status: status, Message: message}
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && limited:
		return &RequestError{Reason: rateLimited, Status: status, Message: message, wait: requestedWait(header)}
	}
	e := NewRefusal(t.server.Provider.Refusals(), status, message)
	e.Body = body
	if needs := header.Get("X-Accepted-Github-Permissions"); needs != "" && e.Reason.isAuth() {
		e.Fixes = append([]string{"the token needs this permission: " + t.token.Quote(needs)}, e.Fixes...)
	}
	return e
}
