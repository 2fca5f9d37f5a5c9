package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Landed is what a base has of a branch's work.
//
// The base may have changed those lines again since, so its tip cannot tell.
// But if the branch up to C has landed, there is one step of the base, S, to
// which merging C would add nothing:
//
//	main  ── M ── N ── S ── T      S squashes A, B and C, or is the last of their copies
//	         └─ A ── B ── C ── D   D alone is left
type Landed struct {
	// By gives, for each commit that has landed, the step of the base that brought it.
	By map[object.ID]object.ID
	// Through is the newest commit that has landed together with all before it, or empty.
	Through object.ID
}

type landingsKey struct{ tip, since object.ID }

// Landings lists the steps by which a base came to its tip since the first-parent line of a
// commit left it. It returns at once, so that git can read them while the caller goes on.
func (in *Inspector) Landings(ctx context.Context, tip, commit object.ID) func() ([]git.Landing, error) {
	since, ofBase := commit, in.graph.Reach(tip) // the graph has the commits of any trunk but the usual one
	for !ofBase[since] && len(in.graph.Parents(since)) > 0 {
		since = in.graph.Parents(since)[0]
	}
	key := landingsKey{tip, since}
	if in.landings[key] == nil {
		in.landings[key] = git.Go(func() ([]git.Landing, error) {
			if since == tip {
				return nil, nil
			}
			return in.repo.Landings(ctx, tip, since)
		})
	}
	return in.landings[key]
}

// Landed finds which of a branch's commits, given parents first, the base with this tip has.
func (in *Inspector) Landed(ctx context.Context, commits []object.ID, base object.ID) (Landed, error) {
	landed := Landed{By: map[object.ID]object.ID{}}
	if len(commits) == 0 {
		return landed, nil
	}
	all, err := in.store.Commits(slices.Concat(commits, in.graph.Below(commits)))
	if err != nil {
		return landed, err
	}
	own := all[:len(commits)]
	changes, err := in.store.Changes(own)
	if err != nil {
		return landed, err
	}
	steps, err := in.Landings(ctx, base, commits[0])()
	if err != nil || len(steps) == 0 {
		return landed, err
	}
	s := newSearch(in, steps, own)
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
		if landed.By[c.ID], err = s.findCopy(c, changes[i]); err != nil {
			return landed, err
		}
		if landed.By[c.ID] == "" {
			delete(landed.By, c.ID)
		}
	}
	return landed, nil
}
