package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Graph is a part of the history: which commits it has, and their parents.
type Graph struct {
	parents map[object.ID][]object.ID
	place   map[object.ID]int // above that of each parent
}

// CommitSet is some of a graph's commits.
type CommitSet map[object.ID]bool

// ReadGraph reads the commits that tips have and others lack.
func (r *Repo) ReadGraph(ctx context.Context, tips, others []object.ID) (*Graph, error) {
	out, err := r.Command(ctx, "rev-list", "--topo-order", "--reverse", "--parents", "--stdin", "--").Input(revisions(tips, others)).Output()
	g := &Graph{map[object.ID][]object.ID{}, map[object.ID]int{}}
	for line := range strings.Lines(out) {
		ids := idsIn(line)
		g.parents[ids[0]], g.place[ids[0]] = ids[1:], len(g.place)+1
	}
	return g, err
}

// Has reports whether the graph has a commit.
func (g *Graph) Has(id object.ID) bool { return g.place[id] > 0 }

// Parents returns a commit's parents, which may be outside the graph.
func (g *Graph) Parents(id object.ID) []object.ID { return g.parents[id] }

// IsMerge reports whether a commit of the graph has several parents.
func (g *Graph) IsMerge(id object.ID) bool { return len(g.parents[id]) > 1 }

// Compare orders commits so that each comes after its parents. Those outside the graph come first.
func (g *Graph) Compare(a, b object.ID) int { return g.place[a] - g.place[b] }

// Reach returns the commits of the graph that the tips have.
func (g *Graph) Reach(tips ...object.ID) CommitSet {
	reached := CommitSet{}
	for next := slices.Clone(tips); len(next) > 0; {
		id := next[len(next)-1]
		if next = next[:len(next)-1]; g.Has(id) && !reached[id] {
			reached[id], next = true, append(next, g.parents[id]...)
		}
	}
	return reached
}

// Between lists the commits that tip has and others lack, parents before children.
func (g *Graph) Between(tip object.ID, others ...object.ID) []object.ID {
	var ids []object.ID
	theirs := g.Reach(others...)
	for id := range g.Reach(tip) {
		if !theirs[id] {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, g.Compare)
	return ids
}

// Below lists the parents that some commits have outside themselves.
func (g *Graph) Below(commits []object.ID) []object.ID {
	var below []object.ID
	seen := CommitSet{}
	for _, id := range commits {
		seen[id] = true
	}
	for _, id := range commits {
		for _, parent := range g.parents[id] {
			if !seen[parent] {
				seen[parent], below = true, append(below, parent)
			}
		}
	}
	return below
}
