package stack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// This file finds in the reflogs the commits at which a branch has stood, and the names that it has had.

// ownTips lists the commits at which a branch has stood with work of its own. A
// branch that merely started on another's commit, or was reset to it, does not own it.
func ownTips(branch string, moves []git.ReflogEntry, graph *git.Graph) (tips []object.ID) {
	givenUp := git.CommitSet{}
	for i, m := range moves {
		later := moves[:i]
		if gaveUp(branch, m, later) {
			for _, id := range graph.Between(m.ID, later[i-1].ID) {
				givenUp[id] = true
			}
		}
		if (reflog.Made(m) || reflog.CameFromRemote(m, branch) || rewrittenNext(m, later, graph)) && !givenUp[m.ID] {
			tips = append(tips, m.ID)
		}
	}
	return tips
}

// findRemoteTips finds [node.remoteTips], given the reflog of the remote copy. Someone may have rewritten
// a branch, and started another on it, since you last caught up. Or they may have amended or added to it,
// and left those above on its old tip, before you checked it out.
func (n *node) findRemoteTips(remote []git.ReflogEntry) (tips []object.ID) {
	if n.Remote.Tracked && n.Remote.Name == n.Name && n.Remote.Tip != "" && n.Remote.Tip != n.Tip {
		tips = append(tips, n.Remote.Tip)
	}
	if !reflog.HasStart(n.log) || !reflog.CameFromRemote(n.log[len(n.log)-1], n.Name) {
		return tips
	}
	start := slices.IndexFunc(remote, func(e git.ReflogEntry) bool { return e.ID == n.log[len(n.log)-1].ID })
	for i := start; start >= 0 && i < len(remote); i++ {
		tips = append(tips, remote[i].ID)
	}
	return tips
}

// hasStoodAt reports whether a commit was once the branch's tip, here or on the remote.
func (n *node) hasStoodAt(id object.ID) bool { return n.owned[id] || slices.Contains(n.remoteTips, id) }

// rewrittenNext recognises a branch that was cut from a longer one, and then amended.
func rewrittenNext(m git.ReflogEntry, later []git.ReflogEntry, graph *git.Graph) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	return reflog.Made(next) && graph.Has(next.ID) && !graph.Reach(next.ID)[m.ID]
}

// gaveUp reports whether the branch was reset away from a commit for good. That is
// how people, a move and its undo hand commits to another branch, so they count as that one's.
// A reset that only led to squashing them comes back to the same tree.
func gaveUp(branch string, m git.ReflogEntry, later []git.ReflogEntry) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	handsOver := reflog.IsJump(next) && !reflog.CameFromRemote(next, branch) ||
		next.Message == reflog.RewriteReason("move") || next.Message == reflog.RewriteReason("undo")
	return handsOver && !slices.ContainsFunc(later, func(l git.ReflogEntry) bool { return l.Tree == m.Tree })
}

// namesOf lists a branch's name, and then its former ones that no other branch has taken.
// Once the reflog is gone, an upstream that is no other branch's still tells of a new name.
func (f *Facts) namesOf(branch string) []string {
	log, names := f.Reflogs[git.BranchPrefix+branch], []string{branch}
	former := git.FormerNames(log)
	if _, upstream := f.Config.Upstream(branch); upstream != "" && !reflog.HasStart(log) {
		former = append(former, upstream)
	}
	for _, name := range former {
		if !f.isLocal(name) && !f.isTrunk(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
