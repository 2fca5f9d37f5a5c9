package landed

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// BaseTree returns the tree that a branch would have without its own commits,
// given the commits below those. If none of these has all the others, it is
// their merge, as git's own merge bases are.
func (f *Finder) BaseTree(ctx context.Context, below []object.ID) (tree object.ID, err error) {
	key := fmt.Sprint(below)
	if tree = f.bases[key]; tree == "" {
		if tree, err = f.mergeBases(ctx, below); err == nil {
			f.bases[key] = tree
		}
	}
	return tree, err
}

func (f *Finder) mergeBases(ctx context.Context, below []object.ID) (object.ID, error) {
	below, err := f.repo.Newest(ctx, below)
	if err != nil || len(below) == 0 { // a history that starts at a root commit has none
		return f.repo.Format.EmptyTree(), err
	}
	base, err := f.store.Commit(below[0])
	for _, next := range below[1:] {
		var merged git.Merged
		if err == nil {
			merged, err = f.store.MergeCommits(base.ID, next)
		}
		if err == nil {
			base = f.store.Throwaway(merged.Tree, "base", base.ID, next)
		}
	}
	if err != nil {
		return "", err
	}
	return base.Tree, nil
}
