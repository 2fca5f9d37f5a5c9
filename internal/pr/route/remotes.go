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
	resolved    string // set by the default of gh or glab: "base", or a repository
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
	return remote{m, fetch, push, r.finder.Knows(fetch.Host), repo.Config.DefaultRepository(m.Name)}
}

// bestRemote returns the remote that receives pull requests. That is the one whose trunk the
// snapshot follows, unless another is on a forge and it is not.
func bestRemote(config git.Config, remotes []remote) remote {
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
		usual := slices.Index(append(config.BaseRemotes(), m.Name), m.Name)
		return []int{first(m.resolved != ""), first(m.trusted), first(!m.fetch.Name.IsZero()), usual}
	}
	return slices.MinFunc(remotes, func(a, b remote) int { return slices.Compare(rank(a), rank(b)) })
}

func (m remote) belongsTo(owner string) bool { return strings.EqualFold(m.push.Name.Owner(), owner) }
