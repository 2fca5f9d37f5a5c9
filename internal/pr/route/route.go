// Package route works out where a branch's pull request goes: which repository
// receives it, which server has that repository, and which remote the branch is
// pushed to. It reads config and the environment, and never uses the network.
package route

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Request holds what the user said. Any field may be empty.
type Request struct {
	// Branch is the local branch.
	Branch string
	// Repo is the value of --repo, and APIURL that of --api-url.
	Repo, APIURL string
	// HeadOwner is the OWNER in --head OWNER:BRANCH.
	HeadOwner string
}

// Route is where things go. What cannot be told is left zero, because a
// preview needs none of it; [Route.API] and [Route.CheckPush] say what is missing.
type Route struct {
	// Repo receives the pull request. BaseRemote is its remote, if it has one.
	Repo       forge.Location
	BaseRemote string
	// HeadRepo holds the branch: Repo itself, or a fork.
	HeadRepo forge.Name
	// Push is the remote that the branch is pushed to.
	Push git.Remote
	// PushByOwner means that only Request.HeadOwner led to Push.
	PushByOwner bool

	api       *forge.API // set if the user gave an address
	vouched   bool       // Repo.Host may be sent a token
	headOwner string     // set if no remote belongs to the owner that was asked for
}

// Find works out the route. It fails only on a malformed flag or setting.
func Find(ctx context.Context, repo *git.Repo, req Request) (*Route, error) {
	r := &Route{}
	if address := cmp.Or(req.APIURL, os.Getenv("GITHUB_API_URL"), repo.Config.Setting("apiUrl")); address != "" {
		api, err := forge.ParseAPI(address)
		if err != nil {
			return nil, err
		}
		r.api = &api
	}
	remotes := r.readRemotes(ctx, repo)
	if err := r.findRepo(repo.Config, remotes, req.Repo); err != nil {
		return nil, err
	}
	return r, r.findHead(ctx, repo, remotes, req)
}

// findRepo follows gh: an explicit name, `gh repo set-default`, then the remotes.
func (r *Route) findRepo(config git.Config, remotes []remote, flag string) error {
	named := cmp.Or(flag, os.Getenv("GH_REPO"), config.Setting("repo"))
	best := bestRemote(remotes)
	if named == "" && best.resolved != "base" {
		named = best.resolved
	}
	if named == "" && best.fetch.Name.IsZero() {
		named = os.Getenv("GITHUB_REPOSITORY")
	}
	r.Repo, r.BaseRemote, r.vouched = best.fetch, best.Name, r.trusts(best.fetch.Host)
	if named == "" {
		return nil
	}
	location, err := forge.ParseLocation(named)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(remotes, func(m remote) bool { return m.fetch.Name.Equal(location.Name) }); i >= 0 {
		best = remotes[i]
		r.BaseRemote = best.Name
	} else if !best.fetch.Name.IsZero() {
		r.BaseRemote = ""
	}
	r.Repo = location
	if location.Host == "" {
		r.Repo.Host = cmp.Or(best.fetch.Host, forge.DefaultHost())
	}
	r.vouched = location.Host != "" || r.trusts(r.Repo.Host)
	return nil
}

func (r *Route) findHead(ctx context.Context, repo *git.Repo, remotes []remote, req Request) error {
	var push remote
	if name := pushRemoteName(repo.Config, remotes, req.Branch); name != "" {
		i := slices.IndexFunc(remotes, func(m remote) bool { return m.Name == name })
		if i >= 0 {
			push = remotes[i]
		} else {
			push = r.readRemote(ctx, repo, repo.Config.Remote(name))
		}
	}
	if req.HeadOwner != "" && !push.belongsTo(req.HeadOwner) {
		i := slices.IndexFunc(remotes, func(m remote) bool { return m.belongsTo(req.HeadOwner) })
		if i < 0 {
			return r.assumeFork(push, req.HeadOwner)
		}
		push, r.PushByOwner = remotes[i], true
	}
	r.Push, r.HeadRepo = push.Remote, cmp.Or(push.push.Name, r.Repo.Name)
	return nil
}

// assumeFork takes the owner's fork to have the name that forks get by default.
func (r *Route) assumeFork(push remote, owner string) error {
	name, err := forge.ParseName(owner + "/" + cmp.Or(r.Repo.Name.Repo(), "repo"))
	if err != nil {
		return failure.Usage.Errorf("%q cannot be the owner of a repository", owner).Hint("write --head as BRANCH or OWNER:BRANCH")
	}
	r.Push, r.HeadRepo = push.Remote, name
	if !push.push.Name.IsZero() {
		r.headOwner = owner
	}
	return nil
}

// IsFork reports whether the branch lives in another repository than its base.
func (r *Route) IsFork() bool { return !r.Repo.Name.IsZero() && !r.HeadRepo.Equal(r.Repo.Name) }

// API returns the server to talk to, or says what the user must tell us first.
func (r *Route) API() (forge.API, error) {
	switch {
	case r.Repo.Name.IsZero():
		return forge.API{}, failure.Usage.Errorf("no remote names a repository on GitHub").
			Hint("add one with `git remote add origin https://github.com/OWNER/REPO`, or pass --repo OWNER/REPO")
	case r.api != nil:
		return *r.api, nil
	case !r.vouched:
		return forge.API{}, failure.Usage.Errorf("%s is not known to be a GitHub server, so no token was sent to it", r.Repo.Host).
			Hint("for Enterprise Server, run `gh auth login --hostname %[1]s` or set GH_HOST=%[1]s", r.Repo.Host).
			Hint("or name the API with --api-url URL, or once and for all with: git config zerg.apiUrl URL")
	}
	return forge.HostAPI(r.Repo.Host), nil
}

// FileURL returns the web page of a file on the pushed branch, or "" if the
// repository is unknown.
func (r *Route) FileURL(branch, path string) string {
	api, err := r.API()
	if err != nil {
		return ""
	}
	page := url.URL{Path: "/" + r.HeadRepo.String() + "/blob/" + branch + "/" + path}
	return api.Web() + page.EscapedPath()
}

// CheckPush says why the branch cannot be pushed, if it cannot.
func (r *Route) CheckPush() error {
	switch {
	case r.Push.Name == "":
		return failure.Usage.Errorf("cannot tell which remote to push to").
			Hint("add one with `git remote add origin URL`, choose one with `git config remote.pushDefault NAME`, or pass --no-push")
	case r.headOwner != "":
		return failure.Usage.Errorf("no remote belongs to %s, so there is nowhere to push", r.headOwner).
			Hint("add the fork with `git remote add NAME URL`, or pass --no-push")
	}
	return nil
}

// trusts reports whether the user has named host, or it is GitHub's own.
func (r *Route) trusts(host string) bool {
	return forge.KnownHost(host) || r.api != nil && r.api.Host == host
}
