package stack

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Inspector compares commits by what they change, since rebases and squashes leave no id the same.
type Inspector struct {
	repo  *git.Repo
	store *odb.Store
	graph *git.Graph

	landings map[landingsKey]func() ([]git.Landing, error)
	bases    map[string]object.ID // by the commits below, as one text
}

// NewInspector returns an inspector for the commits of a graph.
func NewInspector(repo *git.Repo, store *odb.Store, graph *git.Graph) *Inspector {
	return &Inspector{repo, store, graph, map[landingsKey]func() ([]git.Landing, error){}, map[string]object.ID{}}
}

// BaseTree returns the tree that a branch would have without its own commits,
// given the commits below those. If none of these has all the others, it is
// their merge, as git's own merge bases are.
func (in *Inspector) BaseTree(ctx context.Context, below []object.ID) (tree object.ID, err error) {
	key := fmt.Sprint(below)
	if tree = in.bases[key]; tree == "" {
		if tree, err = in.mergeBases(ctx, below); err == nil {
			in.bases[key] = tree
		}
	}
	return tree, err
}

func (in *Inspector) mergeBases(ctx context.Context, below []object.ID) (object.ID, error) {
	below, err := in.repo.Newest(ctx, below)
	if err != nil || len(below) == 0 { // a history that starts at a root commit has none
		return in.repo.Format.EmptyTree(), err
	}
	base, err := in.store.Commit(below[0])
	for _, next := range below[1:] {
		var merged git.Merged
		if err == nil {
			merged, err = in.store.MergeCommits(base.ID, next)
		}
		if err == nil {
			base = in.store.Throwaway(merged.Tree, "base", base.ID, next)
		}
	}
	if err != nil {
		return "", err
	}
	return base.Tree, nil
}

// patch stands for a change: the same lines come and go in the same files, wherever they stand.
type patch [sha256.Size]byte

func (in *Inspector) patchOf(changes []object.Change) (patch, error) {
	h := sha256.New()
	for _, c := range changes {
		fmt.Fprintf(h, "%q %t\n", c.Path, c.Old.Mode != c.New.Mode)
		texts, ok, err := in.store.Texts(c.Old, c.New)
		if err != nil {
			return patch{}, err
		}
		if !ok {
			fmt.Fprintln(h, c.New.ID)
			continue
		}
		before, after := texts[0], texts[1]
		for _, hunk := range linediff.Diff(before, after) {
			fmt.Fprintf(h, "-%q +%q\n", before.Slice(hunk.Old).Bytes(), after.Slice(hunk.New).Bytes())
		}
	}
	return patch(h.Sum(nil)), nil
}
