// Package route works out where a branch's pull request goes: which repository
// receives it, which server has that repository, and which remote the branch is
// pushed to. It reads config and the environment, and uses the network only
// for [Request.Probe].
package route

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/discover"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Request holds what the user said. Any field may be empty.
type Request struct {
	// Branch is the local branch.
	Branch string
	// Repo, APIURL and Forge are the values of --repo, --api-url and --forge.
	Repo, APIURL, Forge string
	// Probe allows asking an unknown host, without a token, which forge it is.
	Probe bool
	// HeadOwner is the OWNER in --head OWNER:BRANCH.
	HeadOwner string
}

// Route is where things go. What cannot be told is left zero, because a
// preview needs none of it; [Route.Server] and [Route.CheckPush] say what is missing.
type Route struct {
	// Repo receives the pull request. BaseRemote is its remote, if it has one.
	Repo       discover.Location
	BaseRemote string
	// HeadRepo holds the branch: Repo itself, or a fork.
	HeadRepo forge.Name
	// Push is the remote that the branch is pushed to.
	Push git.Remote
	// PushByOwner means that only Request.HeadOwner led to Push.
	PushByOwner bool
	// Dialect is that of Repo's forge, or GitHub's if that is unknown.
	Dialect forge.Dialect

	finder    *discover.Finder
	remotes   []remote
	headOwner string // set if no remote belongs to the owner that was asked for
}

// Find works out the route. It fails only on a malformed flag or setting.
func Find(ctx context.Context, repo *git.Repo, req Request) (*Route, error) {
	finder, err := discover.New(ctx, repo, req.Forge, req.APIURL)
	if err != nil {
		return nil, err
	}
	r := &Route{finder: finder}
	remotes := r.readRemotes(ctx, repo)
	err = r.findRepo(repo.Config, remotes, req.Repo)
	if err == nil && req.Probe && finder.Probe(ctx, r.Repo) { // what a URL names depends on the forge
		remotes = r.readRemotes(ctx, repo)
		err = r.findRepo(repo.Config, remotes, req.Repo)
	}
	if err != nil {
		return nil, err
	}
	r.Dialect, r.remotes = finder.Dialect(r.Repo), remotes
	return r.PushingTo(ctx, repo, stack.ConfiguredPushRemote(repo.Config, req.Branch), req.HeadOwner)
}

// findRepo follows gh: an explicit name, `gh repo set-default`, then the remotes.
func (r *Route) findRepo(config git.Config, remotes []remote, flag string) error {
	named := cmp.Or(flag, os.Getenv("GH_REPO"), config.Setting("repo"))
	best := bestRemote(config, remotes)
	if named == "" && best.resolved != "base" {
		named = best.resolved
	}
	if named == "" && best.fetch.Name.IsZero() {
		named = os.Getenv("GITHUB_REPOSITORY")
	}
	r.Repo, r.BaseRemote = best.fetch, best.Name
	if named == "" {
		return nil
	}
	near := []discover.Location{best.fetch}
	for _, m := range remotes {
		near = append(near, m.fetch)
	}
	location, err := r.finder.Parse(named, near)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(remotes, func(m remote) bool { return m.fetch.Name.Equal(location.Name) }); i >= 0 {
		r.BaseRemote = remotes[i].Name
	} else if !best.fetch.Name.IsZero() {
		r.BaseRemote = ""
	}
	r.Repo = location
	return nil
}

// PushingTo returns the route of a branch that goes to the named remote or, if that does not
// belong to the owner, to one that does. Either may be empty.
func (r *Route) PushingTo(ctx context.Context, repo *git.Repo, name, owner string) (*Route, error) {
	var push remote
	if i := slices.IndexFunc(r.remotes, func(m remote) bool { return m.Name == name }); i >= 0 {
		push = r.remotes[i]
	} else if name != "" {
		push = r.readRemote(ctx, repo, repo.Config.Remote(name))
	}
	to := *r
	if to.PushByOwner, to.headOwner = false, ""; owner != "" && !push.belongsTo(owner) {
		i := slices.IndexFunc(r.remotes, func(m remote) bool { return m.belongsTo(owner) })
		if i < 0 {
			return &to, to.assumeFork(push, owner)
		}
		push, to.PushByOwner = r.remotes[i], true
	}
	to.Push, to.HeadRepo = push.Remote, cmp.Or(push.push.Name, r.Repo.Name)
	return &to, nil
}

// BaseTip returns a branch's tip in the receiving repository, as last fetched, or "".
func (r *Route) BaseTip(refs git.Refs, branch string) object.ID {
	return refs[git.RemotePrefix+r.BaseRemote+"/"+branch].ID
}

// assumeFork takes the owner's fork to have the name that forks get by default.
func (r *Route) assumeFork(push remote, owner string) error {
	name, err := forge.ParseName(owner + "/" + cmp.Or(r.Repo.Name.Repo(), "repo"))
	if err != nil {
		return failure.Usage.Errorf("%q cannot be the owner of a repository", owner).
			Hint("write --head as BRANCH or OWNER:BRANCH")
	}
	r.Push, r.HeadRepo = push.Remote, name
	if !push.push.Name.IsZero() {
		r.headOwner = owner
	}
	return nil
}

// IsFork reports whether the branch lives in another repository than its base.
func (r *Route) IsFork() bool { return !r.Repo.Name.IsZero() && !r.HeadRepo.Equal(r.Repo.Name) }

// Server returns the server to talk to, or says what the user must tell us first.
func (r *Route) Server() (forge.Server, error) { return r.finder.Server(r.Repo) }

// FileURL returns the web page of a file on the pushed branch, or "" if the
// repository is unknown.
func (r *Route) FileURL(branch, path string) string {
	server, err := r.Server()
	if err != nil {
		return ""
	}
	return server.FileURL(r.HeadRepo, branch, path)
}

// CheckPush says why the branch cannot be pushed, if it cannot.
func (r *Route) CheckPush() error {
	switch {
	case r.Push.Name == "" && r.BaseRemote != "":
		return failure.Usage.Errorf("cannot tell which of the remotes to push to").
			Hint("choose one, or pass --no-push").
			Next("to push to "+r.BaseRemote, advice.Git("config", "remote.pushDefault", r.BaseRemote))
	case r.Push.Name == "":
		return failure.Usage.Errorf("cannot tell which remote to push to").
			Hint("add one, choose one, or pass --no-push").
			Next("to add one", advice.Git("remote", "add", "origin").Needing("URL")).
			Next("to choose one", advice.Git("config", "remote.pushDefault").Needing("NAME"))
	case r.headOwner != "":
		return failure.Usage.Errorf("no remote belongs to %s, so there is nowhere to push", r.headOwner).
			Hint("add the fork, or pass --no-push").
			Next("to add it", advice.Git("remote", "add", r.headOwner).Needing("URL"))
	}
	return nil
}
