package forge

import (
	"context"
	"net/http"
)

// Repo is what the server says about a repository.
type Repo struct {
	// Name is the present name, which differs from the one asked for after a rename.
	Name          Name
	DefaultBranch string
	// Parent is the repository that this one is a fork of, or the zero Name.
	Parent Name
	// CanTriage means that the token's user may label. It is false for an app.
	CanTriage bool
}

type repoReply struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Parent        *repoReply
	Permissions   struct{ Push, Triage bool }
}

// name returns the zero Name for a repository that is absent or badly named.
func (r *repoReply) name() Name {
	if r == nil {
		return Name{}
	}
	name, _ := ParseName(r.FullName)
	return name
}

// Repo looks up a repository, and follows a rename.
func (c *Client) Repo(ctx context.Context, name Name) (Repo, error) {
	var reply repoReply
	err := c.call(ctx, request{doing: "find " + name.String() + " on " + c.api.Host, method: http.MethodGet, path: name.path(""), out: &reply})
	if err != nil {
		return Repo{}, err
	}
	if present := reply.name(); !present.IsZero() {
		name = present
	}
	canTriage := reply.Permissions.Push || reply.Permissions.Triage
	return Repo{Name: name, DefaultBranch: reply.DefaultBranch, Parent: reply.Parent.name(), CanTriage: canTriage}, nil
}

// Login returns whom the token belongs to. An app's token may not ask.
func (c *Client) Login(ctx context.Context) (string, error) {
	var reply named
	err := c.call(ctx, request{doing: "find out whose token this is", method: http.MethodGet, path: "user", out: &reply})
	return reply.Login, err
}
