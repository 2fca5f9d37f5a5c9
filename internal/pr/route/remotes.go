package route

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge/discover"
	"github.com/git-zerg/git-zerg/internal/git"
)

// remote is a git remote and the repositories that its URLs name.
type remote struct {
	git.Remote
	fetch, push discover.Location
	trusted     bool
	resolved    string // set by `gh repo set-default`: "base", or a repository
}

func (r *Route) readRemotes(ctx context.Context, repo *git.Repo) []remote {
	var remotes []remote
	for _, m := range repo.Config.Remotes() {
		remotes = append(remotes, r.readRemote(ctx, repo, m))
	}
	return remotes
}

func (r *Route) readRemote(ctx context.Context, repo *git.Repo, m git.Remote) remote {
	fetch := r.finder.Locate(ctx, m.Fetch)
	push := fetch
	if m.Push != m.Fetch {
		push = cmp.Or(r.finder.Locate(ctx, m.Push), fetch)
	}
	return remote{m, fetch, push, r.finder.Knows(fetch.Host), repo.Config.Get("remote." + m.Name + ".gh-resolved")}
}

// bestRemote returns the remote most likely to receive pull requests.
func bestRemote(remotes []remote) remote {
	if len(remotes) == 0 {
		return remote{}
	}
	rank := func(m remote) []int {
		first := func(yes bool) int {
			if yes {
				return 0
			}
			return 1
		}
		usual := slices.Index([]string{"upstream", "github", "origin", m.Name}, m.Name)
		return []int{first(m.resolved != ""), first(m.trusted), first(!m.fetch.Name.IsZero()), usual}
	}
	return slices.MinFunc(remotes, func(a, b remote) int { return slices.Compare(rank(a), rank(b)) })
}

// pushRemoteName follows git, but for one case: a branch that was started from
// upstream/main tracks that remote without being meant for it.
func pushRemoteName(config git.Config, remotes []remote, branch string) string {
	if name := config.PushRemote(branch); name != "" {
		return name
	}
	tracked, upstream := config.Upstream(branch)
	if tracked == "." {
		tracked = ""
	}
	hasOrigin := slices.ContainsFunc(remotes, func(m remote) bool { return m.Name == "origin" })
	switch {
	case tracked != "" && (upstream == branch || tracked != "upstream" || !hasOrigin):
		return tracked
	case hasOrigin:
		return "origin"
	case len(remotes) == 1:
		return remotes[0].Name
	}
	return ""
}

// decidingBranch returns the branch whose remote counts: the request's own or, if that
// has none yet, the first of its stack that the user has pushed.
func decidingBranch(ctx context.Context, repo *git.Repo, remotes []remote, req Request) string {
	onRemote := slices.ContainsFunc(remotes, func(m remote) bool { return m.has(req.Refs, req.Branch) })
	if onRemote || len(remotes) < 2 || repo.Config.PushRemote(req.Branch) != "" {
		return req.Branch
	}
	for _, branch := range req.Stack {
		if slices.ContainsFunc(remotes, func(m remote) bool {
			return m.has(req.Refs, branch) && repo.WasPushedTo(ctx, req.Refs, branch, m.Name, branch)
		}) {
			return branch
		}
	}
	return req.Branch
}

// forkWithBranch finds the one remote on the same server that the user has pushed the
// branch to, if the usual remote lacks it and no setting says where it goes.
func (r *Route) forkWithBranch(ctx context.Context, repo *git.Repo, remotes []remote, usual remote, req Request) (remote, bool) {
	if usual.has(req.Refs, req.Branch) || repo.Config.PushRemote(req.Branch) != "" {
		return remote{}, false
	}
	holders := slices.DeleteFunc(slices.Clone(remotes), func(m remote) bool {
		isFork := !m.push.Name.IsZero() && m.push.Host == r.Repo.Host && !m.push.Name.Equal(r.Repo.Name)
		if !isFork || m.Name == usual.Name {
			return true
		}
		name := repo.RemoteBranch(ctx, req.Refs, m.Name, req.Branch).Name
		return !repo.WasPushedTo(ctx, req.Refs, req.Branch, m.Name, name)
	})
	if len(holders) != 1 {
		return remote{}, false
	}
	return holders[0], true
}

func (m remote) has(refs git.Refs, branch string) bool {
	return refs[git.RemotePrefix+m.Name+"/"+branch].ID != ""
}

func (m remote) belongsTo(owner string) bool { return strings.EqualFold(m.push.Name.Owner(), owner) }
