// Package landed finds which of some commits a base already has. It compares them by what they
// change, since rebases and squashes leave no id the same. It knows commits and no branches.
package landed

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Finder looks among the commits of one graph. It reads the steps of each base once.
type Finder struct {
	repo  *git.Repo
	store *odb.Store
	graph *git.Graph

	landings map[landingsKey]func() ([]git.Landing, error)
	bases    map[string]object.ID // by the commits below, as one text
}

// NewFinder returns a finder for the commits of a graph.
func NewFinder(repo *git.Repo, store *odb.Store, graph *git.Graph) *Finder {
	return &Finder{repo, store, graph, map[landingsKey]func() ([]git.Landing, error){}, map[string]object.ID{}}
}

// Reads reports whether the finder was made for a store.
func (f *Finder) Reads(store *odb.Store) bool { return f.store == store }

// Found is what a base has of a branch's work.
//
// The base may have changed those lines again since, so its tip cannot tell.
// But if the branch up to C has landed, there is one step of the base, S, that
// makes some of that change, and to which merging C would add nothing:
//
//	main  ── M ── N ── S ── T      S squashes A, B and C, or is the last of their copies
//	         └─ A ── B ── C ── D   D alone is left
type Found struct {
	// By gives, for each commit that has landed, the step of the base that brought it.
	By map[object.ID]object.ID
	// Through is the newest commit that has landed together with all before it, or empty.
	Through object.ID
}

// Find says which of a branch's commits, given parents first, the base with this tip has.
func (f *Finder) Find(ctx context.Context, commits []object.ID, base object.ID) (Found, error) {
	return f.FindWarily(ctx, commits, base, nil)
}

// FindWarily is [Finder.Find], and asks for more evidence of a commit that isPrivate says has never left this clone.
func (f *Finder) FindWarily(
	ctx context.Context, commits []object.ID, base object.ID, isPrivate func(object.ID) bool,
) (Found, error) {
	found := Found{By: map[object.ID]object.ID{}}
	if len(commits) == 0 || f.leftAt(base, commits[0]) == base {
		return found, nil
	}
	awaitSteps := f.Landings(ctx, base, commits[0]) // git reads them meanwhile
	all, err := f.store.Commits(slices.Concat(commits, f.graph.Below(commits)))
	if err != nil {
		return found, err
	}
	own := all[:len(commits)]
	changes, err := f.store.Changes(own)
	if err != nil {
		return found, err
	}
	steps, err := awaitSteps()
	if err != nil || len(steps) == 0 {
		return found, err
	}
	s := newSearch(f, steps, own, slices.Concat(changes...))
	s.isPrivate = isPrivate
	// The branches of a stack land one by one, and each may have changed again before the next.
	for rest := 0; rest < len(own); {
		count, err := s.findPrefix(ctx, own[rest:], changes[rest:], &found)
		if err != nil {
			return found, err
		}
		if count == 0 {
			break
		}
		rest += count
	}
	for i, c := range own {
		if found.By[c.ID] != "" || c.IsMerge() {
			continue
		}
		if found.By[c.ID], err = s.findCopy(ctx, c, changes[i]); err != nil {
			return found, err
		}
		if found.By[c.ID] == "" {
			delete(found.By, c.ID)
		}
	}
	return found, nil
}
