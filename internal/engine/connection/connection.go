// Package connection is an engine's line to a forge: the client, the repositories under
// their present names, and the pull requests of each branch, which are asked for once.
package connection

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Options are what the user said about the connection.
type Options struct {
	// Token is empty for the one that the user has tied to the server.
	Token string
	// OnWait is told when the server makes us wait.
	OnWait func(advice.Notice)
}

// Connection is a client of the forge, and the repositories that it knows.
type Connection struct {
	*forge.Client
	// Repo receives the pull requests, and HeadRepo holds their branches.
	Repo     forge.Repo
	HeadRepo forge.Name
	Dialect  forge.Dialect

	local      *git.Repo
	present    map[string]forge.Name // by the name that was asked for, in lower case
	pulls      map[forge.Head]forge.Found
	statuses   map[int]*forge.Status // by number
	moved      map[int]bool          // likewise: see [Connection.NoteMove]
	baseRemote string
	baseTips   map[string]object.ID
	conflicts  map[[2]object.ID]bool // by base and head
	login      *string               // nil until it is asked for
	hadChecks  *bool                 // likewise

	checksStartWithin time.Duration
}

// Open connects to the server of a route. It only reads.
func Open(ctx context.Context, repo *git.Repo, to *route.Route, opts Options) (*Connection, error) {
	c, err := dial(ctx, repo, to, opts)
	if err != nil {
		return nil, err
	}
	return c, c.findRepos(ctx, to)
}

// dial makes no request yet.
func dial(ctx context.Context, repo *git.Repo, to *route.Route, opts Options) (*Connection, error) {
	timeout, err := forge.ParseTimeout(repo.Config.Setting("timeout"))
	if err != nil {
		return nil, err
	}
	checksStartWithin, err := stack.ChecksStartWithin(repo.Config)
	if err != nil {
		return nil, err
	}
	address, err := to.Server()
	if err != nil {
		return nil, err
	}
	client, err := forge.Connect(ctx, address, forge.Options{Token: opts.Token, Timeout: timeout, OnWait: opts.OnWait})
	if err != nil {
		return nil, err
	}
	return &Connection{
		Client: client, local: repo, Dialect: to.Dialect, present: map[string]forge.Name{},
		pulls: map[forge.Head]forge.Found{}, statuses: map[int]*forge.Status{}, moved: map[int]bool{},
		baseRemote: to.BaseRemote, baseTips: map[string]object.ID{}, conflicts: map[[2]object.ID]bool{},
		checksStartWithin: checksStartWithin,
	}, nil
}

func (c *Connection) findRepos(ctx context.Context, to *route.Route) (err error) {
	if c.Repo, err = c.Client.Repo(ctx, to.Repo.Name); err != nil {
		return err
	}
	c.present[strings.ToLower(to.Repo.Name.String())] = c.Repo.Name
	c.HeadRepo = c.presentName(ctx, to.HeadRepo)
	return nil
}

// presentName follows the rename of a fork. A token need not be able to see it.
func (c *Connection) presentName(ctx context.Context, name forge.Name) forge.Name {
	key := strings.ToLower(name.String())
	if c.present[key].IsZero() {
		fork, _ := c.Client.Repo(ctx, name)
		c.present[key] = cmp.Or(fork.Name, name)
	}
	return c.present[key]
}

// knownAs is presentName without a request.
func (c *Connection) knownAs(name forge.Name) forge.Name {
	return cmp.Or(c.present[strings.ToLower(name.String())], name)
}

// IsFork reports whether the branches live in another repository than their pull requests.
func (c *Connection) IsFork() bool { return !c.HeadRepo.Equal(c.Repo.Name) }

// Head names a branch of the repository that is pushed to.
func (c *Connection) Head(branch string) forge.Head {
	return forge.Head{Repo: c.HeadRepo, Branch: branch}
}

// Ref is how the forge refers to a pull request, such as "#12".
func (c *Connection) Ref(p *forge.Pull) string { return c.Dialect.Ref(p.Number) }

// pullsFrom returns the pull requests of a branch, as they were when first asked for.
func (c *Connection) pullsFrom(ctx context.Context, head forge.Head) (forge.Found, error) {
	present := forge.Head{Repo: c.presentName(ctx, head.Repo), Branch: head.Branch}
	if found, asked := c.pulls[head]; asked {
		return found, nil
	}
	found, err := c.FindPulls(ctx, c.Repo.Name, present)
	if err == nil {
		c.pulls[head] = found
	}
	return found, err
}

// IsOthers reports whether a pull request is known to be someone else's than the token's user's.
func (c *Connection) IsOthers(ctx context.Context, p *forge.Pull) bool {
	if c.login == nil {
		login, _ := c.Login(ctx) // an app's token has none
		c.login = &login
	}
	return *c.login != "" && !strings.EqualFold(*c.login, p.Author)
}

// IsOwn reports whether a pull request is known to be the token's user's.
func (c *Connection) IsOwn(ctx context.Context, p *forge.Pull) bool {
	return !c.IsOthers(ctx, p) && *c.login != ""
}
