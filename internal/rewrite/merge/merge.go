// Package merge applies a commit's change to another tree, with no index and no
// checkout. It does what is clear itself, and has git decide the rest.
package merge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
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
	// Resolutions are the user's answers so far, for [Merger.Settle].
	Resolutions []Resolution
	// Answered counts the conflicts that an answer has settled, and Reused lists the files that rerere's did.
	Answered int
	Reused   []string
	// Driven lists, by the name of a merge driver, the files in which it has settled a conflict.
	Driven map[string][]string

	repo   *git.Repo
	store  *odb.Store
	custom map[string]bool // by path: whether git merges it in a special way
	merged map[versions]object.ID
}

// New returns a merger whose results go to store.
func New(repo *git.Repo, store *odb.Store) *Merger {
	return &Merger{
		Driven: map[string][]string{},
		repo:   repo, store: store, custom: map[string]bool{}, merged: map[versions]object.ID{},
	}
}

// Pick returns the tree that results from applying the commit's change to onto,
// or a *Conflict.
func (m *Merger) Pick(ctx context.Context, onto object.ID, commit *object.Commit) (object.ID, error) {
	tree, ok, err := m.pick(ctx, onto, commit, m.fileOrAskGit)
	if ok || err != nil {
		return tree, err
	}
	base, err := m.store.ParentTree(commit)
	if err != nil {
		return "", err
	}
	merged, err := m.store.MergeTrees(base, onto, commit.Tree)
	if err != nil || merged.Clean {
		return merged.Tree, err
	}
	return "", &Conflict{commit, merged.Paths()}
}

// PickIfClear is Pick, but reports false where Pick would have git decide.
func (m *Merger) PickIfClear(ctx context.Context, onto object.ID, commit *object.Commit) (object.ID, bool, error) {
	return m.pick(ctx, onto, commit, m.file)
}

// fileMerge applies a change to our version of its file, or reports false.
type fileMerge func(ctx context.Context, ours object.Entry, c object.Change) (object.Entry, bool, error)

func (m *Merger) pick(
	ctx context.Context, onto object.ID, commit *object.Commit, file fileMerge,
) (object.ID, bool, error) {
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
		tree, err := m.trees(ctx, "", v, file)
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

func (m *Merger) trees(ctx context.Context, dir string, v versions, file fileMerge) (object.Entry, error) {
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
		if _, clash := changed[c.OtherKind()]; clash {
			return object.Entry{}, errUnclear
		}
		if ours, both := changed[c.Path]; both {
			c.Path = dir + c.Path
			if changes[i].New, err = m.entries(ctx, ours, c, file); err != nil {
				return object.Entry{}, err
			}
		}
	}
	tree, err := m.store.Tree(v.ours)
	return m.store.PutTree(tree, changes), err
}

// entries merges a path that both sides changed. Whatever one side removed may
// have been renamed, which only git can tell.
func (m *Merger) entries(
	ctx context.Context, ours object.Entry, theirs object.Change, file fileMerge,
) (object.Entry, error) {
	if !ours.Exists() || !theirs.New.Exists() {
		return object.Entry{}, errUnclear
	}
	if theirs.IsDir() {
		return m.trees(ctx, theirs.Path, versions{theirs.Old.ID, ours.ID, theirs.New.ID}, file)
	}
	entry, ok, err := file(ctx, ours, theirs)
	if err == nil && !ok {
		err = errUnclear
	}
	return entry, err
}
