// Package replay runs a rebase script and returns the tree of each commit that
// it makes. Runners write no commit of the new history and move no ref, so both
// give the same commits and each is the other's test oracle.
package replay

import (
	"cmp"
	"context"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// Runner runs the script of one stretch on top of a commit. A change that does
// not apply is a *merge.Conflict.
type Runner interface {
	Run(ctx context.Context, file *script.File, onto *object.Commit) (trees []object.ID, err error)
}

// Memory is the runner that needs no index and no checkout.
type Memory struct {
	Store  *odb.Store
	Merger *merge.Merger
	// Progress is told how many of the script's commits are applied.
	Progress func(done, total int)
}

// Run implements Runner.
func (m Memory) Run(ctx context.Context, file *script.File, onto *object.Commit) ([]object.ID, error) {
	s, err := file.Read()
	if err != nil {
		return nil, err
	}
	verbs, commits, err := applied(m.Store, s)
	if err != nil {
		return nil, err
	}
	ready, err := m.Merger.Prepare(ctx, onto.Tree, commits)
	if err != nil {
		return nil, err
	}
	var trees []object.ID
	tree := onto.Tree
	for i, c := range commits {
		if err := cmp.Or(ctx.Err(), ready(i)); err != nil {
			return nil, err
		}
		m.Progress(i, len(commits))
		if tree, err = m.Merger.Pick(ctx, tree, c); err != nil {
			return nil, err
		}
		if verbs[i] != script.Pick {
			trees = trees[:len(trees)-1]
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

// applied returns the lines of a compiled script that change the tree.
func applied(store *odb.Store, s script.Script) ([]script.Verb, []*object.Commit, error) {
	var verbs []script.Verb
	var ids []object.ID
	for _, line := range s.Lines {
		if line.Commit != "" && line.Verb != script.Drop {
			verbs, ids = append(verbs, line.Verb), append(ids, object.ID(line.Commit))
		}
	}
	commits, err := store.Commits(ids)
	return verbs, commits, err
}
