package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// RemoteKeepsOldBase reports whether a branch has been given another parent, while its remote copy still has
// commits of the old one that have not landed:
//
//	main ── M ── B'         upper
//	        └─ A ── B       origin/upper; A is lower's
//
// A merge of that copy would have A without its change. Once A has landed, the branch would take that change back.
func (s *Snapshot) RemoteKeepsOldBase(ctx context.Context, store *odb.Store, b *Branch) (bool, error) {
	if !s.LacksRemote(b) {
		return false, nil
	}
	old := s.Graph.Between(b.Remote.Tip, b.Tip, b.ParentHead())
	// What it has left is on record, unless plain git has moved it.
	var left []object.ID
	for _, step := range s.Past(b).InForce() {
		left = append(left, step.Left...)
	}
	for _, trunk := range s.Trunks {
		left = slices.AppendSeq(left, maps.Keys(s.Graph.Reach(trunk.Tip)))
	}
	inStack := append(b.Lower(), b.AndAbove()...)
	for _, other := range s.Branches {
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
		found, err := s.Finder(store).Find(ctx, s.Graph.Between(id, b.Trunk.Tip), b.Trunk.Tip)
		return found.Through != id, err
	}
	return false, nil
}
