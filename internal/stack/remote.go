package stack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// RemoteCopy is where a branch is pushed, and so where other people's commits on it are.
type RemoteCopy struct {
	// Remote is a remote's name, or a URL. It is empty if nothing tells which.
	Remote string
	git.RemoteBranch
	// Ref is the remote-tracking branch, and Tip is empty if there is none yet.
	Ref string
	Tip object.ID
	// Tracked is set if the copy is known to be this branch's, and not just to have its name.
	Tracked bool
	// Deleted is set if the remote was asked, and no longer has the branch that Ref remembers.
	Deleted bool
}

// Label names the copy as git does: origin/topic.
func (c RemoteCopy) Label() string { return strings.TrimPrefix(c.Ref, git.RemotePrefix) }

func trackingRef(remote, name string) string { return git.RemotePrefix + remote + "/" + name }

// RemotesToFetch names the remotes that a snapshot of a branch's stack would look at.
func RemotesToFetch(config git.Config, refs git.Refs, q Query) (names []string) {
	f := Facts{Query: q, Config: config, Refs: refs}
	base := config.BranchBase(refs, cmp.Or(q.Onto, f.defaultName()))
	wanted := []string{config.BaseRemote(), config.RemoteOf(config.PreferredRef(refs, base))}
	seen := map[string]bool{"": true}
	for name := q.Branch; !seen[name]; name = Recorded(config, name).Base() {
		tracked, _ := config.Upstream(name)
		seen[name], wanted = true, append(wanted, tracked, f.pushRemote(name))
	}
	for _, remote := range config.Remotes() {
		// A contributor's fork has copies of our branches, and is skipped like this after a checkout.
		skipped, _ := config.Bool("remote."+remote.Name+".skipFetchAll", false)
		if slices.Contains(wanted, remote.Name) || !skipped && refs[trackingRef(remote.Name, q.Branch)].ID != "" {
			names = append(names, remote.Name)
		}
	}
	return names
}

// ConfiguredPushRemote names the remote that a branch goes to, as far as the config alone tells.
// A snapshot knows better where the user has pushed the branch, or its stack, elsewhere.
func ConfiguredPushRemote(config git.Config, branch string) string {
	return (&Facts{Config: config}).pushRemote(branch)
}

// possibleCopies lists the remote-tracking branches that may be a branch's copy.
func (f *Facts) possibleCopies(branch string) (refs []string) {
	_, upstream := f.Config.Upstream(branch)
	names := append([]string{branch, upstream}, git.FormerNames(f.Reflogs[git.BranchPrefix+branch])...)
	for _, remote := range f.Config.Subsections("remote") {
		for _, name := range append(names, f.Config.PushName(remote, branch)) {
			ref := trackingRef(remote, name)
			if f.Refs[ref].ID != "" && (name == branch || !f.isTrunk(name)) && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// remoteOnlyRef returns the ref of a branch that has no local one.
func (f *Facts) remoteOnlyRef(branch string) string {
	if ref := trackingRef(f.Query.PushRemote, branch); branch == f.Query.Branch && f.Refs[ref].ID != "" {
		return ref
	}
	if branch == f.Onto.Branch {
		return f.Config.PreferredRef(f.Refs, f.Onto)
	}
	return f.preferredRef(branch)
}

func (f *Facts) remoteCopy(branch string) RemoteCopy {
	if !f.isLocal(branch) {
		return f.copyAt(branch, f.Config.RemoteOf(f.remoteOnlyRef(branch)), git.RemoteBranch{Name: branch})
	}
	remote := f.pushRemote(branch)
	return f.copyAt(branch, remote, f.remoteName(remote, branch))
}

func (f *Facts) copyAt(branch, remote string, at git.RemoteBranch) RemoteCopy {
	ref := trackingRef(remote, at.Name)
	tracked := f.Refs[git.BranchPrefix+branch].Upstream == ref || Recorded(f.Config, branch).PullRequest > 0
	return RemoteCopy{Remote: remote, RemoteBranch: at, Ref: ref, Tip: f.Refs[ref].ID, Tracked: tracked}
}

// pushRemote follows the user's settings, and then where the user has put the branch.
func (f *Facts) pushRemote(branch string) string {
	if chosen := cmp.Or(f.Query.PushRemote, f.Config.PushRemote(branch)); chosen != "" {
		return chosen
	}
	usual, all := f.usualRemote(branch), f.Config.Remotes()
	if len(all) < 2 || f.Refs[trackingRef(usual, branch)].ID != "" {
		return usual
	}
	base := f.Config.Remote(f.Config.BaseRemote())
	forks := slices.DeleteFunc(all, func(m git.Remote) bool {
		return m.Name == usual || m.Name == base.Name || !mayShareServer(m, base) ||
			!f.wasPushedTo(branch, trackingRef(m.Name, f.remoteName(m.Name, branch).Name))
	})
	if len(forks) == 1 {
		return forks[0].Name
	}
	return usual
}

// usualRemote follows git, but for one case: a branch that was started from
// upstream/main tracks that remote without being meant for it.
func (f *Facts) usualRemote(branch string) string {
	tracked, upstream := f.Config.Upstream(branch)
	all := f.Config.Remotes()
	hasOrigin := slices.ContainsFunc(all, func(m git.Remote) bool { return m.Name == "origin" })
	switch {
	case tracked != "" && tracked != "." && (upstream == branch || tracked != "upstream" || !hasOrigin):
		return tracked
	case hasOrigin:
		return "origin"
	case len(all) == 1:
		return all[0].Name
	}
	return ""
}

// mayShareServer tells a fork from a place to deploy to. A host with no dot may be an ssh alias for any.
func mayShareServer(a, b git.Remote) bool {
	host := func(url string) string {
		if endpoint, err := transport.NewEndpoint(url); err == nil {
			return strings.ToLower(endpoint.Host)
		}
		return ""
	}
	x, y := host(a.Push.Written), host(b.Fetch.Written)
	isAlias := func(host string) bool { return host != "" && !strings.Contains(host, ".") }
	return x == y || isAlias(x) || isAlias(y) ||
		x != "" && y != "" && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x))
}

// inheritRemotes sends a branch that is on no remote yet to where the user has pushed the rest of its stack.
func (f *Facts) inheritRemotes(branches []*Branch) {
	if f.Query.PushRemote != "" || len(f.Config.Remotes()) < 2 {
		return
	}
	for _, b := range branches {
		if b.Remote.Tip != "" || f.Config.PushRemote(b.Name) != "" {
			continue
		}
		stack := b.Stack()
		wasPushed := func(other *Branch) bool { return f.wasPushedTo(other.Name, other.Remote.Ref) }
		if i := slices.IndexFunc(stack, wasPushed); i >= 0 {
			b.Remote = f.copyAt(b.Name, stack[i].Remote.Remote, f.remoteName(stack[i].Remote.Remote, b.Name))
		}
	}
}

// remoteName finds where the user put a branch on a remote: under the name that git's config
// gives, under the one that it was pushed as, or else under its own. An upstream alone proves
// nothing, since a branch that was started from origin/release tracks it too.
func (f *Facts) remoteName(remote, branch string) git.RemoteBranch {
	isAnothers := func(name string) bool { return name != branch && (f.isLocal(name) || f.isTrunk(name)) }
	own := git.RemoteBranch{Name: f.Config.PushName(remote, branch)}
	upstreamRemote, upstream := f.Config.Upstream(branch)
	if upstreamRemote != remote {
		upstream = ""
	}
	if upstream != "" && Recorded(f.Config, branch).IsCheckedOut() {
		return git.RemoteBranch{Name: upstream}
	}
	if own.Name == upstream && isAnothers(upstream) || own.Name != branch && f.isTrunk(own.Name) {
		return git.RemoteBranch{Name: branch} // whatever push.default says, that is another branch's place
	}
	if own.Name != branch || upstream == branch {
		return own
	}
	former := git.FormerNames(f.Reflogs[git.BranchPrefix+branch])
	for _, name := range slices.Concat([]string{upstream, branch}, former) {
		renamed := name != branch && slices.Contains(former, name)
		switch {
		case name == "" || isAnothers(name):
		case name == branch && len(former) == 0:
			return own
		case renamed && name == upstream, f.wasPushedTo(branch, trackingRef(remote, name)):
			return git.RemoteBranch{Name: name, Former: renamed}
		case name == upstream && f.seemsRenamedFrom(branch, trackingRef(remote, name)):
			return git.RemoteBranch{Name: name, Former: true}
		}
	}
	return own
}

// seemsRenamedFrom reports whether a branch's upstream is its own copy under a former name, when the
// reflog no longer tells how the branch began: that is so if it holds only the user's commits.
func (f *Facts) seemsRenamedFrom(branch, tracking string) bool {
	log := f.Reflogs[git.BranchPrefix+branch]
	if f.Graph == nil || slices.ContainsFunc(log, reflog.IsCreation) || Recorded(f.Config, branch).Base() != "" {
		return false
	}
	return f.allByUser(f.Graph.Between(f.Refs[tracking].ID))
}

// wasPushedTo reports whether a push moved a remote-tracking branch to one of the tips in a
// branch's reflog. The commit at which the branch was started does not count, unless it was
// started from HEAD: it may have been pushed as another branch.
func (f *Facts) wasPushedTo(branch, tracking string) bool {
	log, had := f.Reflogs[git.BranchPrefix+branch], git.CommitSet{}
	for _, e := range log {
		had[e.ID] = true
	}
	if len(log) > 0 {
		first := log[len(log)-1]
		if from, created := first.CreatedFrom(); created && from != "HEAD" {
			delete(had, first.ID)
		}
	}
	return slices.ContainsFunc(f.Reflogs[tracking], func(e git.ReflogEntry) bool { return e.IsPush() && had[e.ID] })
}

// wasPublished reports whether a branch, or one that it has stood on, is known to have been on a remote.
func (f *Facts) wasPublished(b *Branch) bool {
	for ; b != nil; b = b.Parent {
		_, upstream := f.Config.Upstream(b.Name)
		lostParent := b.Record.Base() != "" && b.Record.Base() != b.ParentName()
		if b.Published != "" || upstream == b.Name || b.Record.PullRequest > 0 || lostParent {
			return true
		}
	}
	return false
}
