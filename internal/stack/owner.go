package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// Owner says whose a branch is.
type Owner int

// The owners.
const (
	// OwnerYou is for a branch that is not published, was made or first pushed here, holds only
	// your commits, has your pull request, or was fetched to be worked on.
	OwnerYou Owner = iota
	// OwnerShared is for any other. It is followed, and never rewritten, pushed or pruned.
	OwnerShared
	// OwnerTrunk is for a trunk that is the subject, or is shared and has a pull request.
	OwnerTrunk
)

// findOwner decides whose a branch is and, if it is not to move, which of its copies counts.
func (f *Facts) findOwner(n *node) {
	published := f.publishedRef(n.Branch)
	if n.Published = published; published != "" && !f.isYours(n, published) {
		if n.Owner = OwnerShared; IsLongLived(f.Config, n.Name) {
			n.Owner = OwnerTrunk
		}
	}
	if published != "" && !n.Movable() && !n.RemoteOnly && !f.hasUnpublished(n, published) {
		n.head = f.Refs[published].ID
	}
}

// HasOthersPull reports whether the branch's open pull request is someone else's to update. On a branch
// of yours that is so only while you merely build on it. One with our markers may be a workflow's.
func (b *Branch) HasOthersPull() bool {
	open := b.Pulls.Open
	return open != nil && open.ByOthers && (b.Owner != OwnerYou || open.Head == b.Tip && !open.Marked)
}

// publishedRef returns the remote-tracking branch by which others know a branch, or "".
func (f *Facts) publishedRef(b *Branch) string {
	if b.RemoteOnly {
		return f.remoteOnlyRef(b.Name)
	}
	if upstream := f.Refs[git.BranchPrefix+b.Name].Upstream; strings.HasSuffix(upstream, "/"+b.Name) &&
		strings.HasPrefix(upstream, git.RemotePrefix) && f.Refs[upstream].ID != "" {
		return upstream
	}
	if b.Remote.Tip != "" {
		return b.Remote.Ref
	}
	if ref := f.preferredRef(b.Name); strings.HasPrefix(ref, git.RemotePrefix) {
		return ref
	}
	return ""
}

func (f *Facts) isYours(n *node, published string) bool {
	pullIsYours := n.Record.PullRequest > 0 && n.Record.Whose != SaidOthers
	if open := n.Pulls.Open; open != nil {
		pullIsYours = open.Yours
	}
	if IsLongLived(f.Config, n.Name) { // whoever made develop, or offers it to main, does not own what others add
		return f.holdsOnlyYours(n, published)
	}
	return n.Record.Whose == SaidYours || pullIsYours || f.madeHere(n, published) || f.holdsOnlyYours(n, published)
}

// madeHere reports whether the branch began in this clone, rather than as a copy of the remote's.
func (f *Facts) madeHere(n *node, published string) bool {
	pushes := f.Reflogs[published]
	firstPushed := len(pushes) > 0 && pushes[len(pushes)-1].IsPush()
	if n.RemoteOnly || len(n.log) == 0 {
		return false
	}
	first := n.log[len(n.log)-1]
	isCopyOf := func(name string) bool { return reflog.CameFromRemote(first, name) }
	if from, created := first.CreatedFrom(); !created || from == "FETCH_HEAD" || isCopyOf(n.Name) ||
		slices.ContainsFunc(git.FormerNames(n.log), isCopyOf) {
		return false
	}
	if len(n.log) == 1 {
		return firstPushed
	}
	// `git switch -c next && git pull origin next` only copies it.
	second := n.log[len(n.log)-2]
	made := reflog.Made(second) && !reflog.IsEmptyRebase(second)
	return !reflog.CameFromRemote(second, n.Name) &&
		(firstPushed || made && !slices.Contains(n.Commits, first.ID))
}

func (f *Facts) holdsOnlyYours(n *node, published string) bool {
	return f.allByUser(slices.Concat(n.Commits, f.Graph.Between(f.Refs[published].ID, n.below...)))
}

// allByUser reports whether there are commits, and the user wrote them all.
func (f *Facts) allByUser(commits []object.ID) bool {
	return len(commits) > 0 && !slices.ContainsFunc(commits, func(id object.ID) bool { return !f.isByUser(id) })
}

func (f *Facts) isByUser(id object.ID) bool { return f.Config.IsUser(f.Graph.AuthorEmail(id)) }

// hasUnpublished reports whether the local branch has commits that its remote copy is not known to have had.
func (f *Facts) hasUnpublished(n *node, published string) bool {
	had := []object.ID{f.Refs[published].ID}
	for _, e := range f.Reflogs[published] {
		had = append(had, e.ID)
	}
	for _, e := range n.log {
		if reflog.CameFromRemote(e, n.Name) && !reflog.Made(e) {
			had = append(had, e.ID)
		}
	}
	return len(f.Graph.Between(n.Tip, had...)) > 0
}

// WhyFollowed says why a branch that is not [Branch.Movable] stays as it is.
func (b *Branch) WhyFollowed() string {
	if b.Owner == OwnerShared {
		return "it is shared"
	}
	return "it was named as a base"
}
