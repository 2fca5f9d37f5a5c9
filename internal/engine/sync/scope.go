package sync

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// scope is what a sync looks at. Each list comes parents first.
type scope struct {
	// moving are yours, and catch up. followed are shared, or were named as a base.
	moving, followed []*stack.Branch
	// Of watched, it only matters whether they have landed.
	watched []*stack.Branch
	trunks  []stack.Trunk
}

// choose sorts the branches of a snapshot by what a sync does with them.
func choose(snapshot *stack.Snapshot, req request.Sync) (s scope) {
	current := snapshot.Branch(snapshot.Subject.Name)
	own := map[*stack.Branch]bool{}
	for _, b := range ownStack(snapshot, current) {
		own[b] = true
	}
	for _, b := range snapshot.Branches {
		reaches := b == current || snapshot.ReachesTrunk(b)
		isBelow := current != nil && slices.Contains(current.Lower(), b)
		inScope := own[b] || req.All && reaches
		switch {
		case inScope && !b.Movable() && (!req.Only || isBelow):
			s.followed = append(s.followed, b)
		case b == current, inScope && !req.Only && (req.All || !isBelow || movesWith(current, b)):
			s.moving = append(s.moving, b)
		case isBelow:
			s.watched = append(s.watched, b)
		case req.Only:
		case req.Prune && reaches && b.Owner == stack.OwnerYou, wasBelow(snapshot, b, current):
			s.watched = append(s.watched, b)
		}
	}
	s.trunks = trunksOf(snapshot, s.moving, req.All)
	return s
}

// ownStack lists the stack of a branch, which may be nil. If the trunk has merged it, that includes what stood on it.
func ownStack(snapshot *stack.Snapshot, b *stack.Branch) []*stack.Branch {
	if b == nil {
		return nil
	}
	branches := b.Stack()
	for _, bottom := range snapshot.FormerChildren(b, stack.TieByGraph) {
		if b.IsInTrunk() && len(bottom.Commits) > 0 {
			branches = append(branches, bottom.AndAbove()...)
		}
	}
	return branches
}

// movesWith reports whether a lower branch is part of b's stack, and not below one that the stack only follows.
func movesWith(b, lower *stack.Branch) bool {
	return slices.Contains(b.Bottom().AndAbove(), lower)
}

// wasBelow reports whether the trunk has merged a branch on which another's stack stood.
func wasBelow(snapshot *stack.Snapshot, b, above *stack.Branch) bool {
	return above != nil && b.IsInTrunk() && snapshot.Tie(above.Stack()[0], b) != stack.NoTie
}

func trunkOfSubject(snapshot *stack.Snapshot) stack.Trunk {
	if trunk, onTrunk := snapshot.Trunks[snapshot.Subject.Name]; onTrunk {
		return trunk
	}
	return snapshot.Subject.Trunk
}

// trunksOf lists the trunks whose local branches are to be fast-forwarded.
func trunksOf(snapshot *stack.Snapshot, moving []*stack.Branch, all bool) []stack.Trunk {
	trunks := []stack.Trunk{trunkOfSubject(snapshot)}
	add := func(trunk stack.Trunk) {
		if !slices.ContainsFunc(trunks, func(other stack.Trunk) bool { return other.Name == trunk.Name }) {
			trunks = append(trunks, trunk)
		}
	}
	for _, b := range moving {
		add(b.Trunk)
	}
	for _, name := range slices.Sorted(maps.Keys(snapshot.Trunks)) {
		if all {
			add(snapshot.Trunks[name])
		}
	}
	return trunks
}

func (s scope) all() []*stack.Branch { return slices.Concat(s.watched, s.followed, s.moving) }

// entries says where each branch ends, once they have been compared.
func (s scope) entries(how restack.End) (entries []restack.Entry) {
	isSpent := func(b *stack.Branch) bool { return b.Landed.Whole && b.Owner == stack.OwnerYou && !b.RemoteOnly }
	for _, b := range slices.Concat(s.watched, s.followed) {
		if isSpent(b) {
			entries = append(entries, restack.Entry{Name: b.Name, End: restack.Stay{}})
		}
	}
	for _, b := range s.followed {
		if !isSpent(b) && (!b.RemoteOnly || b.Owner == stack.OwnerShared && !b.Landed.Whole) {
			toRemote := restack.Follow{Tip: b.Head(), Label: b.PublishedLabel()}
			entries = append(entries, restack.Entry{Name: b.Name, End: toRemote})
		}
	}
	for _, b := range s.moving {
		entries = append(entries, restack.Entry{Name: b.Name, End: how})
	}
	for _, trunk := range s.trunks {
		toTrunk := restack.Follow{Tip: trunk.Tip, Label: trunk.Label()}
		entries = append(entries, restack.Entry{Name: trunk.Name, End: toTrunk})
	}
	return entries
}
