package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Landed is what a base has of a branch's work.
//
// The base may have changed those lines again since, so its tip cannot tell.
// But if the branch up to C has landed, there is one step of the base, S, that
// makes some of that change, and to which merging C would add nothing:
//
//	main  ── M ── N ── S ── T      S squashes A, B and C, or is the last of their copies
//	         └─ A ── B ── C ── D   D alone is left
type Landed struct {
	// By gives, for each commit that has landed, the step of the base that brought it.
	By map[object.ID]object.ID
	// Through is the newest commit that has landed together with all before it, or empty.
	Through object.ID
}

// Landed finds which of a branch's commits, given parents first, the base with this tip has.
func (in *Inspector) Landed(ctx context.Context, commits []object.ID, base object.ID) (Landed, error) {
	return in.landed(ctx, commits, base, nil)
}

// landed is Landed, and asks for more evidence of a commit that isPrivate says has never left this clone.
func (in *Inspector) landed(
	ctx context.Context, commits []object.ID, base object.ID, isPrivate func(object.ID) bool,
) (Landed, error) {
	landed := Landed{By: map[object.ID]object.ID{}}
	if len(commits) == 0 || in.leftAt(base, commits[0]) == base {
		return landed, nil
	}
	awaitSteps := in.Landings(ctx, base, commits[0]) // git reads them meanwhile
	all, err := in.store.Commits(slices.Concat(commits, in.graph.Below(commits)))
	if err != nil {
		return landed, err
	}
	own := all[:len(commits)]
	changes, err := in.store.Changes(own)
	if err != nil {
		return landed, err
	}
	steps, err := awaitSteps()
	if err != nil || len(steps) == 0 {
		return landed, err
	}
	s := newSearch(in, steps, own, slices.Concat(changes...))
	s.isPrivate = isPrivate
	// The branches of a stack land one by one, and each may have changed again before the next.
	for rest := 0; rest < len(own); {
		found, err := s.findPrefix(ctx, own[rest:], changes[rest:], &landed)
		if err != nil {
			return landed, err
		}
		if found == 0 {
			break
		}
		rest += found
	}
	for i, c := range own {
		if landed.By[c.ID] != "" || c.IsMerge() {
			continue
		}
		if landed.By[c.ID], err = s.findCopy(ctx, c, changes[i]); err != nil {
			return landed, err
		}
		if landed.By[c.ID] == "" {
			delete(landed.By, c.ID)
		}
	}
	return landed, nil
}
