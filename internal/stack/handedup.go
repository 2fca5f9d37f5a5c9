package stack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
)

// To move an update-ref line up the list of a `git rebase -i` rewrites nothing. The lower branch only steps back:
//
//	main ── A ── B ── C      upper; lower was at B and is at A, so B is upper's

// movedByUpdateRefs is what `git rebase --update-refs` writes in the reflogs of the lower branches.
const movedByUpdateRefs = "rewritten during rebase"

// handedUp returns the commits that a branch has left in that way to those above.
// They do not include one that a rebased branch has lost, since the rebase has dropped or rewritten that.
func (l *linker) handedUp(lower *node) git.CommitSet {
	handed := git.CommitSet{}
	for i := 1; i < len(lower.log); i++ {
		before, move := lower.log[i].ID, lower.log[i-1]
		if move.Message != movedByUpdateRefs || !hasCommit(l.graph, before, move.ID) {
			continue
		}
		left := l.graph.Between(before, move.ID, lower.Tip)
		for _, id := range left {
			handed[id] = true
		}
		for _, other := range l.byName {
			if other == lower || !slices.ContainsFunc(other.log, isRebase) || !hasCommit(l.graph, other.Tip, move.ID) {
				continue
			}
			had := l.graph.Reach(append(idsOf(other.log), other.Record.Fork)...)
			for _, id := range left {
				if had[id] && !other.has[id] {
					delete(handed, id)
				}
			}
		}
	}
	return handed
}
