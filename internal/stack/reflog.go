package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// This file reads a branch's past from its reflog. Git words the reasons there in
// English, whatever the user's language. Ours are written and read here.

// syncReason starts the reason of a sync. The remote tips that it took in follow.
const syncReason = "zerg sync"

// RewriteReason returns what the reflogs say of a subcommand of `git zerg rewrite`.
func RewriteReason(command string) string { return "zerg rewrite " + command }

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

// ownTips lists the commits at which a branch has stood with work of its own. A
// branch that merely started on another's commit, or was reset to it, does not own it.
func ownTips(branch string, moves []git.Move, graph *git.Graph) (tips []object.ID) {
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

// made reports whether a move made its commit, rather than went to one that was there.
func made(m git.Move) bool {
	return !isJump(m) && !strings.HasPrefix(m.Message, "clone: ") && !strings.HasSuffix(strings.ToLower(m.Message), "fast-forward")
}

func isJump(m git.Move) bool {
	return strings.HasPrefix(m.Message, "branch: ") || strings.HasPrefix(m.Message, "reset: ")
}

func cameFromRemote(m git.Move, branch string) bool {
	return strings.HasPrefix(m.Message, "pull") || strings.HasSuffix(m.Message, "/"+branch) || strings.Contains(m.Message, "/"+branch+": ")
}

// rewrittenNext recognises a branch that was cut from a longer one, and then amended.
func rewrittenNext(m git.Move, later []git.Move, graph *git.Graph) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	return made(next) && graph.Has(next.ID) && !graph.Reach(next.ID)[m.ID]
}

// gaveUp reports whether the branch was reset away from a commit for good. That is
// how people, a move and its undo hand commits to another branch, so they count as that one's.
// A reset that only led to squashing them comes back to the same tree.
func gaveUp(branch string, m git.Move, later []git.Move) bool {
	if len(later) == 0 {
		return false
	}
	next := later[len(later)-1]
	handsOver := isJump(next) && !cameFromRemote(next, branch) || next.Message == RewriteReason("move") || next.Message == RewriteReason("undo")
	return handsOver && !slices.ContainsFunc(later, func(l git.Move) bool { return l.Tree == m.Tree })
}

// formerTips lists the commits that a branch has had, and the remote tips that
// its syncs took in. A sync that was taken back does not count: the commits that
// it brought are other people's again.
func formerTips(moves []git.Move) (tips []object.ID) {
	for i := 0; i < len(moves); i++ {
		m := moves[i]
		tips = append(tips, m.ID)
		if tookIn, ok := strings.CutPrefix(m.Message, syncReason+": took in"); ok {
			for id := range strings.FieldsSeq(tookIn) {
				tips = append(tips, object.ID(id))
			}
		}
		if m.Message == RewriteReason("drop") {
			continue // the user has decided against those commits
		}
		// If the branch had been at this commit before, all since then was taken back.
		undone := moves[i+1:]
		undone = undone[:max(0, slices.IndexFunc(undone, func(before git.Move) bool { return before.ID == m.ID }))]
		for n, u := range slices.Backward(undone) {
			if strings.HasPrefix(u.Message, syncReason) {
				i += n + 1
				break
			}
		}
	}
	return tips
}
