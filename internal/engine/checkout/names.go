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
)

// branch is where a pull request lives in this clone.
type branch struct {
	name string
	pull *forge.Pull
	// remote is that of the repository which has its head. forkURL is set if that remote is new.
	remote, forkURL string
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
		branches[i].name = localName(t, s, b, same)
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
	case t.Refs[ref].ID == "":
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
	graph, err := t.Repo.ReadGraphOfKept(ctx, append(tips, b.tip(t.Refs)), base.Tips)
	if err != nil {
		return false, err
	}
	had, theirs := graph.Reach(tips...), graph.Between(b.tip(t.Refs))
	return !graph.Has(tips[0]) || slices.ContainsFunc(theirs, func(id object.ID) bool { return had[id] }), nil
}

// localName prefers the branch that is already this pull request's, and then the name that its author gave it.
func localName(t *txn.Txn, s stackOnServer, b branch, sameWork bool) string {
	config, refs := t.Repo.Config, t.Refs
	head, fromFork := b.pull.Head.Branch, b.remote != s.remote
	for _, ref := range refs.Under(git.BranchPrefix) {
		name := strings.TrimPrefix(ref, git.BranchPrefix)
		if stack.Recorded(config, name).PullRequest == b.pull.Number {
			return name
		}
	}
	if sameWork {
		return head
	}
	isTaken := func(name string) bool {
		return refs.BranchInTheWay(name) != "" ||
			fromFork && (name == head && s.isTrunk(t, head) || refs[git.RemotePrefix+s.remote+"/"+name].ID != "")
	}
	qualified := strings.ReplaceAll(b.pull.Head.Repo.Owner()+"-"+head, "/", "-")
	if !isTaken(head) {
		return head
	}
	return git.FirstFreeName(qualified, isTaken)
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
