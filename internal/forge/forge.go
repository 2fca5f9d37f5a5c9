// Package forge is what git-zerg needs from a server that hosts pull requests.
//
//	discover  finds the Server for a remote, and its Provider
//	   │
//	Client    the rules that hold on every forge: never create twice, one bad
//	   │      name loses no others, every error names its fix
//	Forge     one forge's API on its maker's client: github, gitea, gitlab
//	   │
//	transport timeouts, redirects, retries and rate limits
//
// What differs between forges and needs no server is a [Dialect]. Only escaped
// text can be sent.
package forge

import (
	"context"
	"net/http"
	"net/url"

	"github.com/git-zerg/git-zerg/sanitize"
)

// Provider is a kind of forge: what is known of it before any request is made.
type Provider interface {
	Dialect() Dialect
	// Site returns the web site at host if that is a well-known one of this kind, or
	// if the user's environment or the forge's own tool names it as one.
	Site(host string) (web url.URL, ok bool)
	// DefaultHost is the host of a repository that is named without one, and has no remote.
	DefaultHost() string
	// Probe reports whether the web site is of this kind. ask sends no token.
	Probe(ask func(path string) ProbeReply) bool
	// API returns the address of the API that belongs to a web site.
	API(web url.URL) url.URL
	// FindToken returns a token that the user has tied to the server.
	FindToken(context.Context, Server) (Token, error)
	// Refusals lists the forge's error messages. The first that matches counts.
	Refusals() []Refusal
	// Open returns a Forge that sends all its requests through client.
	Open(server Server, token Token, client *http.Client) (Forge, error)
}

// ProbeReply is what a server answered to a GET without a token. It is zero if there was no answer.
type ProbeReply struct {
	Status int
	Header http.Header
	// Version and Message are those fields of a JSON reply.
	Version, Message string
}

// Forge is the API of one server. Callers use a [Client], which adds the rules that all forges share.
type Forge interface {
	Lookup
	StatusReader
	Discussions
	Merger

	// Repo follows a rename.
	Repo(context.Context, Name) (Repo, error)
	// Login returns whom the token belongs to.
	Login(context.Context) (string, error)
	Labels(context.Context, Name) ([]string, error)
	// SharedTemplate returns the default template that no clone contains, or "".
	SharedTemplate(context.Context, Repo) (string, error)

	// RecentPulls returns the newest pull requests in any state, and whether they
	// include all of head's. Those of other heads may be among them.
	RecentPulls(ctx context.Context, repo Name, head Head) (pulls []*Pull, complete bool, err error)
	// OpenPulls returns at least the open pull requests that match.
	OpenPulls(context.Context, Name, Filter) ([]*Pull, error)
	// Mergeability also returns the head commit that its answer is about, if the server names it.
	Mergeability(context.Context, *Pull) (m Mergeability, tip string, err error)

	CreatePull(context.Context, NewPull) (*Pull, error)
	EditPull(context.Context, *Pull, Edit) error
	SetDraft(ctx context.Context, p *Pull, draft bool) error

	// These three return the names that the server confirms.
	AddLabels(ctx context.Context, p *Pull, labels []string) ([]string, error)
	AddAssignees(ctx context.Context, p *Pull, logins []string) ([]string, error)
	RequestReviews(ctx context.Context, p *Pull, reviewers []string) ([]string, error)
	// Reviews returns those that were given, oldest first.
	Reviews(context.Context, *Pull) ([]Review, error)

	AddComment(context.Context, *Pull, sanitize.Body) error
	Comments(context.Context, *Pull) ([]string, error)
}

// Linker is a Forge with stacks of its own, in which no base can be changed.
type Linker interface {
	// Unlink dissolves p's stack, and returns its open pull requests, bottom first.
	Unlink(context.Context, *Pull) ([]int, error)
	Link(ctx context.Context, repo Name, bottomFirst []int) error
}

// Repo is what the server says about a repository.
type Repo struct {
	// Name is the present name, which differs from the one asked for after a rename.
	Name          Name
	DefaultBranch string
	// Parent is the repository that this one is a fork of, or the zero Name.
	Parent Name
	// CanTriage means that the token's user may label. It is false for an app.
	CanTriage bool
	// RunsNoWorkflows means that the server says its own CI is off here, whatever files there are.
	RunsNoWorkflows bool
}
