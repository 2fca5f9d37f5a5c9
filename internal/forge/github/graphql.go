package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/api"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// variables are those of a GraphQL request, in the form that go-gh takes.
type variables = map[string]any

// newGraphQL returns go-gh's client on our transport. With all three options set, it reads none of gh's settings.
func newGraphQL(rest url.URL, token forge.Token, client *http.Client) (*api.GraphQLClient, error) {
	endpoint, err := url.Parse(graphQL(rest))
	if err != nil {
		return nil, err
	}
	return api.NewGraphQLClient(api.ClientOptions{
		Host: rest.Host, AuthToken: token.Secret(), Transport: relay{endpoint, token, client.Transport},
		SkipDefaultHeaders: true, LogIgnoreEnv: true,
	})
}

// relay sends go-gh's requests to our server's endpoint. go-gh derives one from a host's name,
// which misses a port, a path, and an address that the user gave.
type relay struct {
	endpoint *url.URL
	token    forge.Token
	next     http.RoundTripper
}

func (r relay) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.URL = r.endpoint
	req.Header = http.Header{"Authorization": {"Bearer " + r.token.Secret()}, "Content-Type": {"application/json"}}
	resp, err := r.next.RoundTrip(req)
	if err == nil {
		// go-gh rewrites the control characters in a reply that says it is JSON. We escape text where it leaves.
		resp.Header.Del("Content-Type")
	}
	return resp, err
}

// query runs a GraphQL request. GitHub reports errors with status 200, beside what data it could give.
// Errors in or under one of the optional fields are no failure: those fields are returned as refused.
func query[Reply any](
	ctx context.Context, a *adapter, text string, vars variables, optional ...string,
) (reply Reply, refused []string, err error) {
	err = a.graphQL.DoWithContext(ctx, text, vars, &reply)
	partial, ok := errors.AsType[*api.GraphQLError](err)
	if !ok {
		return reply, nil, err
	}
	for _, item := range partial.Errors {
		field := innermost(item, optional)
		if field == "" {
			return reply, nil, a.graphQLRefusal(item)
		}
		refused = append(refused, field)
	}
	return reply, refused, nil
}

// innermost returns the last of some fields on an error's path, or "".
func innermost(item api.GraphQLErrorItem, fields []string) string {
	for _, step := range slices.Backward(item.Path) {
		if name, _ := step.(string); slices.Contains(fields, name) && !isUnknownField(item.Message) {
			return name
		}
	}
	return ""
}

func (a *adapter) graphQLRefusal(item api.GraphQLErrorItem) error {
	status := map[string]int{
		"FORBIDDEN": http.StatusForbidden, "INSUFFICIENT_SCOPES": http.StatusForbidden,
		"NOT_FOUND": http.StatusNotFound,
	}[item.Type]
	refused := forge.NewRefusal(Provider{}.Refusals(), status, a.token.Quote(item.Message))
	refused.Status = 0
	return refused
}

func isUnknownField(message string) bool { return strings.Contains(message, "doesn't exist on type") }

// queryAnyAge runs a request with the fields that only newer servers have, and if one is
// unknown, which fails the whole request, without them.
func queryAnyAge[Reply any](
	ctx context.Context, a *adapter, text func(newer bool) string, vars variables, optional ...string,
) (Reply, []string, error) {
	reply, refused, err := query[Reply](ctx, a, text(!a.older), vars, optional...)
	if err != nil && !a.older && isUnknownField(err.Error()) {
		a.older = true
		return query[Reply](ctx, a, text(false), vars, optional...)
	}
	return reply, refused, err
}

// mutate runs a mutation whose result does not matter.
func (a *adapter) mutate(ctx context.Context, text string, vars variables) error {
	_, _, err := query[json.RawMessage](ctx, a, text, vars)
	return err
}

// connection is one page of a GraphQL list.
type connection[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

const pageInfo = "pageInfo { hasNextPage endCursor }"

// all returns the nodes of this page and of those after it.
func (c connection[Node]) all(after func(cursor string) (connection[Node], error)) ([]Node, error) {
	return forge.AllPages(func(number int) (nodes []Node, next int, err error) {
		if number > 1 {
			c, err = after(c.PageInfo.EndCursor)
		}
		if c.PageInfo.HasNextPage {
			next = number + 1
		}
		return c.Nodes, next, err
	})
}

// pullQuery returns a query for some fields of the pull request that [pullVariables] names.
// declared is its other variables, each after a comma.
func pullQuery(name, declared, fields string) string {
	return fmt.Sprintf(`query %s($owner: String!, $name: String!, $number: Int!%s) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { %s } }
}`, name, declared, fields)
}

func pullVariables(p *forge.Pull) variables {
	return variables{"owner": p.Repo.Owner(), "name": p.Repo.Repo(), "number": p.Number}
}

// onePull is the reply to a [pullQuery].
type onePull[Fields any] struct {
	Repository struct{ PullRequest Fields }
}

// pullPage reads the page after a cursor of a list in a pull request.
func pullPage[Fields any](ctx context.Context, a *adapter, p *forge.Pull, name, fields, cursor string) (Fields, error) {
	vars := pullVariables(p)
	if cursor != "" {
		vars["after"] = cursor
	}
	reply, _, err := query[onePull[Fields]](ctx, a, pullQuery(name, ", $after: String", fields), vars, workflowField)
	return reply.Repository.PullRequest, err
}
