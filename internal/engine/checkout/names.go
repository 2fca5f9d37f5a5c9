package checkout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// branch is where a pull request lives in this clone.
type branch struct {
	name string
	pull *forge.Pull
	// remote is that of the repository which has its head. forkURL is set if that remote is new.
	remote, forkURL string
	// tip is its last commit, once that is fetched.
	tip object.ID
	// detached is set if it has ended, and its branch on the server is gone or has moved on. That
	// name may be anyone's by now, so the local branch is not tied to it.
	detached bool
}

func (b branch) tracking() string { return git.RemotePrefix + b.remote + "/" + b.pull.Head.Branch }

// findRemotes finds the remote of each pull request.
func findRemotes(t *txn.Txn, s stackOnServer) (branches []branch, err error) {
	config := t.Repo.Config
	for _, p := range s.pulls {
		// The names are other people's, and go into refs, refspecs and the config.
		for _, name := range []string{p.Head.Branch, p.Base} {
			if git.CheckBranchName(name) != nil || strings.HasPrefix(name, "-") {
				return nil, failure.Failed.Errorf("%s names the branch %q, which git cannot take", s.conn.Ref(p), name)
			}
		}
		b := branch{pull: p, remote: s.remote}
		if fork := p.Head.Repo; !fork.Equal(s.conn.Repo.Name) {
			if fork.IsZero() {
				return nil, failure.Failed.Errorf("the fork that %s comes from was deleted, or is hidden",
					s.conn.Ref(p)).
					Next("to look at its commits",
						advice.Git("fetch", s.remote, s.target.Ref),
						advice.Git("switch", "--detach", "FETCH_HEAD"))
			}
			if b.remote = config.RemoteOfRepository(fork.String()); b.remote == "" {
				b.remote = freeRemoteName(config, fork.Owner())
				b.forkURL = forkURL(config.Remote(s.remote).Fetch.Written, p.URL, s.conn.Repo.Name, fork)
			}
		}
		branches = append(branches, b)
	}
	return branches, nil
}

// nameBranches gives each pull request its local name, once its commits are here.
func nameBranches(ctx context.Context, t *txn.Txn, s stackOnServer, branches []branch) error {
	for i, b := range branches {
		same, err := isSameWork(ctx, t, s, b)
		if err != nil {
			return err
		}
		branches[i].name = localName(ctx, t, s, b, same)
	}
	return nil
}

// isSameWork reports whether there is a local branch with the name of a pull request's, and that is no mere
// namesake: it tracks that one, has ever had one of its commits, or has none of its own.
func isSameWork(ctx context.Context, t *txn.Txn, s stackOnServer, b branch) (bool, error) {
	head, fromFork := b.pull.Head.Branch, b.remote != s.remote
	ref := git.BranchPrefix + head
	remote, upstream := t.Repo.Config.Upstream(head)
	switch tracks := remote == b.remote && upstream == head; {
	case t.Refs[ref].ID == "" || b.detached:
		return false, nil
	case s.isTrunk(t, head):
		return !fromFork, nil
	case tracks || fromFork:
		return tracks, nil
	}
	logs, err := t.Repo.Reflogs(ctx, []string{ref})
	if err != nil {
		return false, err
	}
	tips := []object.ID{t.Refs[ref].ID}
	for _, move := range logs[ref] {
		tips = append(tips, move.ID)
	}
	base := t.Repo.Config.BranchBase(t.Refs, s.remote+"/"+b.pull.Base)
	graph, err := t.Repo.ReadGraphOfKept(ctx, append(tips, b.tip), base.Tips)
	if err != nil {
		return false, err
	}
	had, theirs := graph.Reach(tips...), graph.Between(b.tip)
	return !graph.Has(tips[0]) || slices.ContainsFunc(theirs, func(id object.ID) bool { return had[id] }), nil
}

// localName prefers the branch that is already this pull request's, and then the name that its author gave it.
func localName(ctx context.Context, t *txn.Txn, s stackOnServer, b branch, sameWork bool) string {
	refs, head, fromFork := t.Refs, b.pull.Head.Branch, b.remote != s.remote
	for _, ref := range refs.Under(git.BranchPrefix) {
		if name := strings.TrimPrefix(ref, git.BranchPrefix); isOnRecord(t.Repo.Config, name, b) {
			return name
		}
	}
	if sameWork {
		return head
	}
	isTaken := func(name string) bool {
		if b.detached && refs[git.BranchPrefix+name].ID == b.tip && !s.isTrunk(t, name) {
			return false // as an earlier checkout has left it
		}
		isAnothers := s.isTrunk(t, name) || refs[git.RemotePrefix+s.remote+"/"+name].ID != "" ||
			b.detached && refs[git.RemotePrefix+b.remote+"/"+name].ID != ""
		return refs.BranchInTheWay(name) != "" || (fromFork || b.detached) && isAnothers || shadows(ctx, t.Repo, name)
	}
	if !isTaken(head) {
		return head
	}
	return git.FirstFreeName(strings.ReplaceAll(b.pull.Head.Repo.Owner()+"-"+head, "/", "-"), isTaken)
}

// isOnRecord reports whether a local branch is known as a pull request's. The number alone
// does not tell, since each repository counts from 1.
func isOnRecord(config git.Config, name string, b branch) bool {
	if stack.Recorded(config, name).PullRequest != b.pull.Number {
		return false
	}
	remote, upstream := config.Upstream(name)
	return remote == b.remote && upstream == b.pull.Head.Branch ||
		stack.ConfiguredPushRemote(config, name) == b.remote && config.PushName(b.remote, name) == b.pull.Head.Branch
}

// shadows reports whether a name means something else to git, or may after a fetch, as origin/main and a tag do.
func shadows(ctx context.Context, repo *git.Repo, name string) bool {
	first, _, _ := strings.Cut(name, "/")
	if first != name && phrase.IsOneOf(first, "refs heads tags remotes") ||
		slices.Contains(repo.Config.BaseRemotes(), first) && slices.Contains(repo.Config.Subsections("remote"), first) {
		return true
	}
	id, _ := repo.ResolveCommit(ctx, name) // what git cannot resolve means nothing else
	return id != ""
}

func freeRemoteName(config git.Config, owner string) string {
	name := strings.TrimLeft(strings.ReplaceAll(owner, "/", "-"), "-.")
	return git.FirstFreeName(cmp.Or(name, "fork"), func(name string) bool {
		// These would make the fork the repository that receives pull requests.
		return slices.Contains(append(config.Subsections("remote"), "upstream", "github", "origin"), name)
	})
}

// forkURL reaches a fork in the way that the user reaches the repository, such as by ssh. For a remote
// whose URL does not name the repository, it goes by the pull request's web address.
func forkURL(remoteURL, pullURL string, repo, fork forge.Name) string {
	name := strings.ToLower(repo.String())
	if at := strings.LastIndex(strings.ToLower(remoteURL), name); at >= 0 {
		return remoteURL[:at] + fork.String() + remoteURL[at+len(name):]
	}
	site, _, _ := strings.Cut(strings.ToLower(pullURL), "/"+name+"/")
	return site + "/" + fork.String() + ".git"
}
