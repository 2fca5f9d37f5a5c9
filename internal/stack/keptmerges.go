package stack

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// KeptMerges finds the merges that are a branch's work, and so stay merges. Those bring in another
// history than that of its base, a parent or its own remote copy:
//
//	main ── M ────────────── N
//	        └─ A ── k ── B ── d     k is kept, and d is dissolved
//	upstream  U ── V ┘              U and V are brought
func (s *Snapshot) KeptMerges(b *Branch) (merges, brought git.CommitSet) {
	merges, brought = git.CommitSet{}, git.CommitSet{}
	line := s.Graph.FirstParents(b.Tip)
	if b.Theirs.ToTake {
		line = append(line, s.Graph.FirstParents(b.Remote.Tip)...)
	}
	if !slices.ContainsFunc(line, s.Graph.IsMerge) {
		return merges, brought
	}
	below := s.Graph.Reach(b.below...)
	own := s.Graph.Reach(s.Trunks[s.facts.defaultName()].Tip) // which the graph has if another base was named
	maps.Copy(own, below)
	for _, id := range slices.Concat(line, b.FormerTips, s.Graph.FirstParents(b.Remote.Tip)) {
		own[id] = true
	}
	for _, move := range s.facts.Reflogs[b.Remote.Ref] {
		own[move.ID] = true
	}
	isOwn := func(side object.ID) bool {
		history := slices.Collect(maps.Keys(s.Graph.Reach(side)))
		return len(history) == 0 || s.landed.whole[side] ||
			slices.ContainsFunc(history, func(id object.ID) bool { return own[id] })
	}
	for _, id := range line {
		if !s.Graph.IsMerge(id) || below[id] || s.landed.whole[id] {
			continue
		}
		if sides := s.Graph.Parents(id)[1:]; !slices.ContainsFunc(sides, isOwn) {
			merges[id] = true
			maps.Copy(brought, s.Graph.Reach(sides...))
		}
	}
	return merges, brought
}

// withoutSecondParents leaves out the branches that n has only merged, if it was started on another that they lack.
func (l *linker) withoutSecondParents(n *node, claims []claim) []claim {
	line := l.graph.FirstParents(n.Tip)
	startedOn := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return c.parent.isTrunk || c.doubtful || !l.graph.Has(c.fork) || !slices.Contains(line, c.fork)
	})
	return slices.DeleteFunc(claims, func(c claim) bool {
		recorded := n.Record.Base() == c.parent.Name
		if c.parent.isTrunk || recorded || !l.graph.Has(c.fork) || slices.Contains(line, c.fork) {
			return false
		}
		sharesLine := slices.ContainsFunc(line, func(id object.ID) bool { return c.parent.has[id] })
		return len(startedOn) > 0 && !sharesLine
	})
}

// IsCaughtUp reports whether a branch starts on a commit, and has no merges but those that it keeps.
func (s *Snapshot) IsCaughtUp(b *Branch, commit object.ID) bool {
	merges, brought := s.KeptMerges(b)
	if len(merges) == 0 {
		return s.StandsOn(b, commit)
	}
	for _, id := range b.Commits {
		if brought[id] {
			continue
		}
		parents := s.Graph.Parents(id)
		if len(parents) != 1 && !merges[id] || parents[0] != commit && !slices.Contains(b.Commits, parents[0]) {
			return false
		}
	}
	return true
}
