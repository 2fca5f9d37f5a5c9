// Package merge applies a commit's change to another tree, with no index and no
// checkout. It does what is clear itself, and has git decide the rest.
package merge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/object"
	"github.com/git-zerg/git-zerg/internal/odb"
)

// Conflict is a change that does not apply.
type Conflict struct {
	Commit *object.Commit
	Paths  []string
}

func (c *Conflict) Error() string {
	return fmt.Sprintf("%s conflicts in %s", c.Commit.Label(), strings.Join(c.Paths, ", "))
}

// errUnclear means that a merge is git's to decide.
var errUnclear = errors.New("not clearly safe to merge")

// Merger merges within one store, and remembers what it has merged.
type Merger struct {
	repo   *git.Repo
	store  *odb.Store
	custom map[string]bool // by path: whether git merges it in a special way
	merged map[versions]object.ID
}

// New returns a merger whose results go to store.
func New(repo *git.Repo, store *odb.Store) *Merger {
	return &Merger{repo, store, map[string]bool{}, map[versions]object.ID{}}
}

// Pick returns the tree that results from applying the commit's change to onto,
// or a *Conflict.
func (m *Merger) Pick(ctx context.Context, onto object.ID, commit *object.Commit) (object.ID, error) {
	tree, ok, err := m.PickIfClear(ctx, onto, commit)
	if ok || err != nil {
		return tree, err
	}
	return m.askGit(ctx, onto, commit)
}

// PickIfClear is Pick, but reports false where Pick would have git decide.
func (m *Merger) PickIfClear(ctx context.Context, onto object.ID, commit *object.Commit) (object.ID, bool, error) {
	base, err := m.store.ParentTree(commit)
	if err != nil {
		return "", false, err
	}
	v := versions{base, onto, commit.Tree}
	if base == onto || base == commit.Tree {
		tree, _ := choose(v.base, v.ours, v.theirs)
		return tree, true, nil
	}
	if m.merged[v] == "" {
		tree, err := m.trees(ctx, "", v)
		if errors.Is(err, errUnclear) {
			return "", false, nil
		} else if err != nil {
			return "", false, err
		}
		m.merged[v] = m.store.Root(tree)
	}
	return m.merged[v], true, nil
}

// versions are the three sides of a merge.
type versions struct{ base, ours, theirs object.ID }

func (m *Merger) trees(ctx context.Context, dir string, v versions) (object.Entry, error) {
	changes, err := m.store.Compare(v.base, v.theirs)
	if err != nil {
		return object.Entry{}, err
	}
	ourChanges, err := m.store.Compare(v.base, v.ours)
	if err != nil {
		return object.Entry{}, err
	}
	changed := make(map[string]object.Entry, len(ourChanges))
	for _, c := range ourChanges {
		changed[c.Path] = c.New
	}
	for i, c := range changes {
		if _, clash := changed[otherKind(c.Path)]; clash {
			return object.Entry{}, errUnclear
		}
		if ours, both := changed[c.Path]; both {
			c.Path = dir + c.Path
			if changes[i].New, err = m.entries(ctx, ours, c); err != nil {
				return object.Entry{}, err
			}
		}
	}
	tree, err := m.store.Tree(v.ours)
	return m.store.PutTree(tree, changes), err
}

// otherKind turns the name of a file into that of a directory, and back.
func otherKind(name string) string {
	if file, isDir := strings.CutSuffix(name, "/"); isDir {
		return file
	}
	return name + "/"
}

// entries merges a path that both sides changed. Whatever one side removed may
// have been renamed, which only git can tell.
func (m *Merger) entries(ctx context.Context, ours object.Entry, theirs object.Change) (object.Entry, error) {
	if !ours.Exists() || !theirs.New.Exists() {
		return object.Entry{}, errUnclear
	}
	if theirs.IsDir() {
		return m.trees(ctx, theirs.Path, versions{theirs.Old.ID, ours.ID, theirs.New.ID})
	}
	entry, ok, err := m.file(ctx, ours, theirs)
	if err == nil && !ok {
		err = errUnclear
	}
	return entry, err
}

// askGit makes the three trees a base commit and its two children, which every
// supported git can merge.
func (m *Merger) askGit(ctx context.Context, onto object.ID, commit *object.Commit) (object.ID, error) {
	baseTree, err := m.store.ParentTree(commit)
	if err != nil {
		return "", err
	}
	throwaway := func(tree object.ID, name string, parents ...object.ID) object.ID {
		return m.store.PutCommit(object.Commit{Tree: tree, Parents: parents, Author: object.Nobody, Committer: object.Nobody, Message: name}).ID
	}
	base := throwaway(baseTree, "base")
	ours, theirs := throwaway(onto, "ours", base), throwaway(commit.Tree, "theirs", base)
	var merged git.Merged
	err = m.store.Lend([]object.ID{ours, theirs}, func(repo *git.Repo) (err error) {
		merged, err = repo.MergeTree(ctx, ours, theirs)
		return err
	})
	if err != nil || merged.Clean {
		return merged.Tree, err
	}
	return "", &Conflict{commit, merged.Conflicts}
}
