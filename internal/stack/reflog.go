package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// This file reads a branch's past from its reflog. Git words the reasons there in
// English, whatever the user's language. Ours are written and read here.

const (
	ourReason = "zerg "
	// syncReason starts the reason of a sync. The remote tips that it took in follow.
	syncReason = ourReason + "sync"
)

// Reason returns what the reflogs say of a command of `git zerg`, such as "stack edit".
func Reason(command string) string { return ourReason + command }

// RewriteReason returns what the reflogs say of a subcommand of `git zerg rewrite`.
func RewriteReason(command string) string { return Reason("rewrite " + command) }

// SyncReason returns what the reflogs say of a sync that took in these remote tips.
func SyncReason(tookIn []object.ID) string {
	reason := syncReason
	if len(tookIn) > 0 {
		reason += ": took in"
	}
	for _, id := range tookIn {
		reason += " " + string(id)
	}
	return reason
}

// CreatedReason returns what the reflog says of a new branch. These are git's own words, by
// which a snapshot knows that the branch did not make the commit that it starts on.
func CreatedReason(from string) string { return "branch: Created from " + from }

// IsOurMove reports whether one of our commands made a move.
func IsOurMove(e git.ReflogEntry) bool { return strings.HasPrefix(e.Message, ourReason) }

// IsSync reports whether a sync made a move.
func IsSync(e git.ReflogEntry) bool { return strings.HasPrefix(e.Message, syncReason) }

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
		if (made(m) || cameFromRemote(m, branch) || rewrittenNext(m, later, graph)) && !givenUp[m.ID] {
			tips = append(tips, m.ID)
		}
	}
	return tips
}

// earlierTips reads [node.earlier] from the reflog of the remote copy. Someone may
// have amended or added to a branch, and left those above on its old tip, before you checked them out.
func (n *node) earlierTips(remote []git.ReflogEntry) (tips []object.ID) {
	if !hasStart(n.log) || !cameFromRemote(n.log[len(n.log)-1], n.Name) {
		return nil
	}
	start := slices.IndexFunc(remote, func(e git.ReflogEntry) bool { return e.ID == n.log[len(n.log)-1].ID })
	for i := start; start >= 0 && i < len(remote); i++ {
		tips = append(tips, remote[i].ID)
	}
	return tips
}

// hasStoodAt reports whether a commit was once the branch's tip, here or on the remote.
func (n *node) hasStoodAt(id object.ID) bool { return n.owned[id] || slices.Contains(n.earlier, id) }

// made reports whether a move made its commit, rather than went to one that was there.
func made(m git.ReflogEntry) bool {
	return !isJump(m) && !strings.HasPrefix(m.Message, "clone: ") &&
		!strings.HasSuffix(strings.ToLower(m.Message), "fast-forward")
}

func isJump(m git.ReflogEntry) bool {
	return strings.HasPrefix(m.Message, "branch: ") || strings.HasPrefix(m.Message, "reset: ")
}

func cameFromRemote(m git.ReflogEntry, branch string) bool {
	return strings.HasPrefix(m.Message, "pull") ||
		strings.HasSuffix(m.Message, "/"+branch) || strings.Contains(m.Message, "/"+branch+": ")
}

// rewrittenNext recognises a branch that was cut from a longer one, and then amended.
func rewrittenNext(m git.ReflogEntry, later []git.ReflogEntry, graph *git.Graph) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	return made(next) && graph.Has(next.ID) && !graph.Reach(next.ID)[m.ID]
}

// gaveUp reports whether the branch was reset away from a commit for good. That is
// how people, a move and its undo hand commits to another branch, so they count as that one's.
// A reset that only led to squashing them comes back to the same tree.
func gaveUp(branch string, m git.ReflogEntry, later []git.ReflogEntry) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	handsOver := isJump(next) && !cameFromRemote(next, branch) ||
		next.Message == RewriteReason("move") || next.Message == RewriteReason("undo")
	return handsOver && !slices.ContainsFunc(later, func(l git.ReflogEntry) bool { return l.Tree == m.Tree })
}

func isCommit(e git.ReflogEntry) bool {
	return strings.HasPrefix(e.Message, "commit") || strings.HasPrefix(e.Message, "cherry-pick")
}
