package stack

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// node is a branch, or a trunk, with the evidence about it.
type node struct {
	*Branch
	isTrunk, isBackup bool
	// inferred marks a remote branch that nothing names: only its tip lies inside a local branch.
	inferred bool
	log      []git.ReflogEntry
	has      git.CommitSet // its history
	owned    git.CommitSet // see ownTips
	// remoteTips are those of its remote copy at which the branch itself has not stood.
	remoteTips []object.ID
	parent     *node
	// onTrunkFrom is the fork on a parent that one of our commands has deleted.
	onTrunkFrom object.ID
	copied      CopiedParent
	// cutFromOldTrunk is set if it was made at a commit that has since been forced off the trunk.
	cutFromOldTrunk bool
}

// Build works out the branches. It is a pure function, and fails only if the query makes no sense.
func Build(f Facts) (*Snapshot, error) {
	s := &Snapshot{Trunk: f.trunk(), Graph: f.Graph, facts: f, byName: map[string]*Branch{}}
	s.Trunks = map[string]Trunk{s.Trunk.Name: s.Trunk}
	nodes := f.collect()
	for _, n := range nodes {
		if n.isTrunk {
			s.Trunks[n.Name] = n.Trunk
		}
	}
	if f.Onto.Branch == f.Usual.Branch && f.Usual.Branch != f.defaultName() { // see relateToOnto
		nodes = slices.DeleteFunc(nodes, func(n *node) bool { return n.isTrunk })
	}
	branches := link(f.Graph, nodes)
	for _, n := range branches { // parents first
		f.place(n)
		f.leaveWithdrawn(n)
		f.findOwner(n)
		s.Branches, s.byName[n.Name] = append(s.Branches, n.Branch), n.Branch
	}
	if s.Subject = s.byName[f.Query.Branch]; s.Subject == nil {
		s.Subject = f.trunkAsSubject()
	}
	f.inheritRemotes(s.Branches)
	return s, s.moveOnto()
}

// collect makes a node of each local branch, and of each remote one that may be a parent.
func (f *Facts) collect() (nodes []*node) {
	pinned, taken := f.pinned(), map[string]bool{}
	add := func(name string) *node {
		n := f.newNode(name)
		n.Pinned, taken[name], nodes = pinned[name], true, append(nodes, n)
		return n
	}
	taken[f.Usual.Branch] = true
	for _, name := range slices.Concat(f.localBranches(), f.namedRemoteBranches()) {
		if !taken[name] {
			add(name)
		}
	}
	for _, n := range nodes {
		taken[n.Remote.Name] = true
	}
	for _, name := range f.remoteBranchesInGraph() {
		if !taken[name] && !isNamedAsBackup(name) {
			add(name).inferred = true
		}
	}
	slices.SortFunc(nodes, func(a, b *node) int { return strings.Compare(a.Name, b.Name) })
	f.followRenames(nodes)
	for _, n := range nodes {
		f.findGoneParent(n)
		n.onTrunkFrom, n.copied = f.forkOnTrunk(n), f.CopiedParents[n.Name]
	}
	return nodes
}

func (f *Facts) newNode(name string) *node {
	ref := git.BranchPrefix + name
	b := &Branch{
		Name: name, Trunk: f.trunk(), Record: f.record(name), Pulls: f.Server.Pulls[name],
		isSubject: name == f.Query.Branch,
	}
	b.names, b.answers = f.namesOf(name), f.Query.Answers
	n := &node{Branch: b, isTrunk: f.isTrunk(name), owned: git.CommitSet{}}
	if b.RemoteOnly = !f.isLocal(name); b.RemoteOnly {
		ref = f.remoteOnlyRef(name)
	}
	b.Tip, n.log, b.Remote = f.Refs[ref].ID, f.Reflogs[ref], f.remoteCopy(name)
	switch {
	case n.isTrunk:
		b.Trunk = f.trunkNamed(name)
		b.Tip = b.Trunk.Tip
	case b.RemoteOnly: // all that it ever had was its own
		for _, e := range n.log {
			b.FormerTips = append(b.FormerTips, e.ID)
		}
	default:
		b.FormerTips = ownTips(name, n.log, f.Graph)
	}
	for _, id := range b.FormerTips {
		n.owned[id] = true
	}
	n.has, n.cutFromOldTrunk = f.Graph.Reach(b.Tip), f.Withdrawn.Commits[b.Trunk.Ref][n.cutAt()]
	n.remoteTips = n.findRemoteTips(f.Reflogs[b.Remote.Ref])
	b.Stored, b.MergedThrough = Recorded(f.Config, name), b.Pulls.mergedThrough(b.Tip, n.has)
	b.HadCommits = n.owned[b.Tip] && slices.ContainsFunc(n.log, reflog.IsCommit) || b.Record.PullRequest > 0 || b.RemoteOnly
	return n
}

func (f *Facts) trunkNamed(name string) Trunk {
	if name == f.Onto.Branch { // the user may have named one remote's copy
		return trunkOf(f.Config, f.Refs, f.Onto)
	}
	return trunkOf(f.Config, f.Refs, f.Config.BranchBase(f.Refs, name))
}

// pinned names the branches that were given as a base, now or on record. A record does not
// pin one that has a parent or a pull request itself.
func (f *Facts) pinned() map[string]bool {
	pinned := map[string]bool{f.Onto.Branch: !f.Query.Alone || !f.isLocal(f.Onto.Branch)}
	for _, name := range f.localBranches() {
		if record := Recorded(f.Config, name); record.OnTrunk {
			if own := Recorded(f.Config, record.Parent); own.Parent == "" && own.PullRequest == 0 {
				pinned[record.Parent] = true
			}
		}
	}
	return pinned
}

// record returns a branch's record, with what the server and the branch's start add to it.
func (f *Facts) record(name string) Record {
	record := f.Server.amend(name, Recorded(f.Config, name), f.defaultName())
	if record.Base() == "" && record.PullRequest == 0 && f.isLocal(name) && !f.isTrunk(name) {
		record.startedOn, record.startedAt = f.startedOn(name)
	}
	if moved, found := f.MovedParents[name]; found && record.Base() == "" && record.PullRequest == 0 {
		record.startedOn, record.startedAt = moved.Name, moved.Fork
	}
	return f.followDefault(name, record)
}

// startedOn names the published branch or the trunk from which a branch was cut, as by
// `git switch -c fix origin/release`, unless it is just a local name for that.
func (f *Facts) startedOn(branch string) (name string, at object.ID) {
	from := ""
	if log := f.Reflogs[git.BranchPrefix+branch]; len(log) > 0 {
		from, _ = log[len(log)-1].CreatedFrom()
		at = log[len(log)-1].ID
	}
	start := f.Config.BranchBase(f.Refs, from)
	remote, upstream := f.Config.Upstream(branch)
	switch {
	case upstream != "" && upstream != branch && f.Refs[trackingRef(remote, upstream)].ID != "":
		name = upstream
	case len(start.Tips) > 0 && start.Branch != branch:
		name, remote = start.Branch, start.Remote
	default:
		return "", ""
	}
	switch {
	case name == f.Usual.Branch, f.isLocal(name) && !f.isTrunk(name), f.remoteName(remote, branch).Name == name:
		return "", ""
	case name != start.Branch:
		at = ""
	}
	return name, at
}

// namedRemoteBranches lists the branches that only a remote has, and that something names.
func (f *Facts) namedRemoteBranches() (names []string) {
	// A branch of the second trunk of git-flow may have been cut from it in a way that leaves no trace.
	wanted := append([]string{f.Query.Branch, f.Base.Branch, f.Onto.Branch}, developNames...)
	wanted = slices.Concat(wanted, f.localBranches(), slices.Sorted(maps.Keys(f.MovedParents)))
	seen := map[string]bool{"": true, f.Usual.Branch: true}
	for i := 0; i < len(wanted); i++ {
		name := wanted[i]
		if seen[name] || !f.exists(name) {
			continue
		}
		if seen[name] = true; !f.isLocal(name) {
			names = append(names, name)
		}
		wanted = append(wanted, f.record(name).Base(), f.formerTrunk(name))
	}
	return names
}

// remoteBranchesInGraph names the remote branches whose tips the graph has.
func (f *Facts) remoteBranchesInGraph() (names []string) {
	for _, remote := range slices.Compact([]string{f.Config.BaseRemote(), f.pushRemote(f.Query.Branch)}) {
		for _, ref := range f.Refs.Under(trackingRef(remote, "")) {
			name := strings.TrimPrefix(ref, trackingRef(remote, ""))
			if f.Refs[ref].Target == "" && f.Graph.Has(f.Refs[ref].ID) &&
				!f.isLocal(name) && f.remoteOnlyRef(name) == ref {
				names = append(names, name)
			}
		}
	}
	return names
}

// followRenames corrects the records that name a parent by a name which it has had.
func (f *Facts) followRenames(nodes []*node) {
	now := map[string]string{}
	for _, n := range nodes {
		names := git.FormerNames(n.log)
		if !n.RemoteOnly && n.Remote.Tip != "" { // it may be pushed under another
			names = append(names, n.Remote.Name)
		}
		for _, former := range names {
			if !f.isLocal(former) && former != f.Usual.Branch && now[former] == "" {
				now[former] = n.Name
			}
		}
	}
	for _, n := range nodes {
		if renamed := now[n.Record.Base()]; renamed != "" && renamed != n.Name {
			n.Record.Parent = renamed
		}
		// What the remote has under the former name is that branch's copy, and no branch of its own.
		n.isBackup = n.RemoteOnly && now[n.Name] != "" && !n.isSubject
	}
}

// place gives a branch its trunk and its commits, once its parent has them.
func (f *Facts) place(n *node) {
	b := n.Branch
	switch {
	case b.Parent != nil:
		b.Trunk, b.trunkTips = b.Parent.Trunk, b.Parent.trunkTips
		if b.CopiesParent = b.Fork != "" && b.Fork == n.copied.Last; b.CopiesParent {
			b.Fork = "" // a copy may have been amended
		}
		if b.Parent.RemoteOnly {
			f.keepUnpushed(n)
		}
		if head := b.Parent.Head(); head != b.Parent.Tip { // it may have been cut from the remote's newer tip
			for id := range f.Graph.Reach(head) {
				if n.has[id] && f.Graph.Compare(id, b.Fork) > 0 {
					b.Fork = id
				}
			}
		}
		b.below = slices.Concat([]object.ID{b.Parent.Tip, b.Fork}, b.Parent.below)
	default:
		// The graph lacks what the usual trunk has, so a branch of another trunk leaves that behind.
		b.trunkTips = slices.Compact([]object.ID{b.Trunk.Tip, f.trunk().Tip})
		b.below = slices.Clone(b.trunkTips)
		if b.Record.Parent == b.Trunk.Name && n.has[b.Record.Fork] {
			// Its pull request was moved to the trunk when its parent landed.
			b.Fork, b.below = b.Record.Fork, append(b.below, b.Record.Fork)
		}
	}
	b.below = slices.DeleteFunc(b.below, func(id object.ID) bool { return id == "" })
	b.Commits = f.Graph.Between(b.Tip, b.below...)
	// A branch often tracks its parent, and push.default=upstream must not send it there.
	if b.Remote.Name == b.ParentName() && !b.Record.IsCheckedOut() {
		b.Remote = f.copyAt(b.Name, b.Remote.Remote, git.RemoteBranch{Name: b.Name})
	}
}

// trunkAsSubject describes the trunk that the user is on. Its commits are those that the usual trunk lacks.
func (f *Facts) trunkAsSubject() *Branch {
	name := f.Query.Branch
	if name == "" || !f.exists(name) {
		return nil
	}
	b := &Branch{
		Name:      name,
		Trunk:     f.trunk(),
		Record:    f.record(name),
		Pulls:     f.Server.Pulls[name],
		Owner:     OwnerTrunk,
		isSubject: true,
	}
	b.Tip, b.Remote = f.Refs[git.BranchPrefix+name].ID, f.remoteCopy(name)
	if b.RemoteOnly = b.Tip == ""; b.RemoteOnly {
		b.Tip = f.Refs[f.remoteOnlyRef(name)].ID
	}
	b.below, b.trunkTips = []object.ID{b.Trunk.Tip}, []object.ID{b.Trunk.Tip}
	b.Commits = f.Graph.Between(b.Tip)
	b.Stored, b.MergedThrough = Recorded(f.Config, name), b.Pulls.mergedThrough(b.Tip, f.Graph.Reach(b.Tip))
	return b
}
