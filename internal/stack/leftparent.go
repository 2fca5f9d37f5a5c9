package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// RemoteKeepsOldBase reports whether a branch has been given another parent, while its remote copy still has
// commits of the old one that have not landed:
//
//	main ── M ── B'         upper
//	        └─ A ── B       origin/upper; A is lower's
//
// A merge of that copy would have A without its change. Once A has landed, the branch would take that change back.
func (s TakenOutSearch) RemoteKeepsOldBase(ctx context.Context, b *Branch) (bool, error) {
	if !b.lacksRemote(s.graph) {
		return false, nil
	}
	old := s.graph.Between(b.Remote.Tip, b.Tip, b.ParentHead())
	// What it has left is on record, unless plain git has moved it.
	var left []object.ID
	for _, step := range past.Read(s.repo, b.names...).InForce() {
		left = append(left, step.Left...)
	}
	for _, trunk := range s.trunks {
		left = slices.AppendSeq(left, maps.Keys(s.graph.Reach(trunk.Tip)))
	}
	inStack := append(b.Lower(), b.AndAbove()...)
	for _, other := range s.branches {
		if !slices.Contains(inStack, other) {
			left = append(left, other.FormerTips...)
		}
	}
	stays := object.IDs(b.Theirs.Commits) // the stack takes them in, or has them in another form
	for _, member := range inStack {
		stays = append(stays, member.FormerTips...)
	}
	for _, id := range slices.Backward(old) {
		if !slices.Contains(left, id) || slices.Contains(stays, id) {
			continue
		}
		found, err := s.finder.Find(ctx, s.graph.Between(id, b.Trunk.Tip), b.Trunk.Tip)
		return found.Through != id, err
	}
	return false, nil
}
