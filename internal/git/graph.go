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
	authors map[object.ID]string
}

// CommitSet is some of a graph's commits.
type CommitSet map[object.ID]bool

// ReadGraph reads the commits that tips have and others lack.
func (r *Repo) ReadGraph(ctx context.Context, tips, others []object.ID) (*Graph, error) {
	return r.readGraph(ctx, tips, others)
}

func (r *Repo) readGraph(ctx context.Context, tips, others []object.ID, options ...string) (*Graph, error) {
	args := []string{"rev-list", "--topo-order", "--reverse", "--no-commit-header", "--format=%H %P%x09%ae"}
	out, err := r.Command(ctx, slices.Concat(args, options, []string{"--stdin", "--"})...).
		Input(revisions(tips, others)).Output()
	g := NewGraph()
	for line := range strings.Lines(out) {
		names, author, _ := strings.Cut(line, "\t")
		if ids := idsIn(names); len(ids) > 0 {
			g.Add(ids[0], strings.TrimSpace(author), ids[1:]...)
		}
	}
	return g, err
}

// NewGraph returns a graph with no commits.
func NewGraph() *Graph {
	return &Graph{map[object.ID][]object.ID{}, map[object.ID]int{}, map[object.ID]string{}}
}

// Add adds a commit, after those of its parents that the graph is to have.
func (g *Graph) Add(id object.ID, authorEmail string, parents ...object.ID) {
	g.parents[id], g.place[id], g.authors[id] = parents, len(g.place)+1, authorEmail
}

// AuthorEmail returns the address of a commit's author.
func (g *Graph) AuthorEmail(id object.ID) string { return g.authors[id] }

// FirstParents lists tip and the commits below it along first parents, newest first.
// The last is outside the graph, unless the line ends at a root commit.
func (g *Graph) FirstParents(tip object.ID) []object.ID {
	line := []object.ID{tip}
	for parents := g.parents[tip]; len(parents) > 0; parents = g.parents[parents[0]] {
		line = append(line, parents[0])
	}
	return line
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
