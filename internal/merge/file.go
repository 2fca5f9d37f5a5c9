package merge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/linediff"
	"github.com/git-zerg/git-zerg/internal/object"
)

// file applies a change to our version of its file, and reports false if that
// is not clearly safe.
func (m *Merger) file(ctx context.Context, ours object.Entry, c object.Change) (object.Entry, bool, error) {
	if !c.Old.IsFile() || !ours.IsFile() || !c.New.IsFile() {
		return object.Entry{}, false, nil
	}
	mode, ok := choose(c.Old.Mode, ours.Mode, c.New.Mode)
	id, same := choose(c.Old.ID, ours.ID, c.New.ID)
	if !ok || same {
		return object.Entry{Mode: mode, ID: id}, ok, nil
	}
	id, err := m.contents(ctx, ours, c)
	return object.Entry{Mode: mode, ID: id}, id != "", err
}

// choose merges values of which at most one side has its own.
func choose[T comparable](base, ours, theirs T) (T, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

func (m *Merger) contents(ctx context.Context, ours object.Entry, c object.Change) (object.ID, error) {
	if _, known := m.custom[c.Path]; !known {
		custom, err := m.repo.CustomMerges(ctx, []string{c.Path})
		if err != nil {
			return "", err
		}
		m.custom[c.Path] = custom[c.Path]
	}
	key := versions{c.Old.ID, ours.ID, c.New.ID}
	if m.custom[c.Path] {
		return "", nil
	}
	if id, done := m.merged[key]; done {
		return id, nil
	}
	var texts [3]linediff.Text
	for i, entry := range []object.Entry{c.Old, ours, c.New} {
		text, ok, err := m.store.Text(entry)
		if !ok {
			return "", err
		}
		texts[i] = text
	}
	m.merged[key] = ""
	if text, ok := linediff.Merge(texts[0], texts[1], texts[2]); ok {
		m.merged[key] = m.store.PutText(text)
	}
	return m.merged[key], nil
}

// Prepare reads, in a few batches, what picking these commits in turn onto a
// tree will need. It reads no file that merely comes along.
func (m *Merger) Prepare(ctx context.Context, onto object.ID, commits []*object.Commit) error {
	for len(commits) > 0 {
		base, err := m.store.ParentTree(commits[0])
		if err != nil {
			return err
		}
		if base == onto {
			onto = commits[0].Tree
		} else if base != commits[0].Tree {
			break
		}
		commits = commits[1:]
	}
	diffs, err := m.store.Changes(commits)
	if err != nil {
		return err
	}
	return m.PrepareFiles(ctx, diffs)
}

// PrepareFiles is Prepare for changes that are already known.
func (m *Merger) PrepareFiles(ctx context.Context, diffs [][]object.Change) error {
	type state struct {
		blobs   []object.ID
		last    object.Entry
		tangled bool // its changes do not simply follow one another
	}
	files := map[string]*state{}
	var order []string
	for _, c := range slices.Concat(diffs...) {
		if files[c.Path] == nil {
			files[c.Path], order = &state{last: c.Old}, append(order, c.Path)
		}
		f := files[c.Path]
		f.tangled, f.last = f.tangled || f.last != c.Old, c.New
		if c.Old.IsFile() && c.New.IsFile() {
			f.blobs = append(f.blobs, c.Old.ID, c.New.ID)
		}
	}
	var blobs []object.ID
	var paths []string
	for _, path := range order {
		if !files[path].tangled {
			continue
		}
		blobs = append(blobs, files[path].blobs...)
		if _, known := m.custom[path]; !known {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return m.store.Prefetch(blobs)
	}
	attributes := git.Go(func() (map[string]bool, error) { return m.repo.CustomMerges(ctx, paths) })
	err := m.store.Prefetch(blobs)
	custom, attributesErr := attributes()
	maps.Copy(m.custom, custom)
	return cmp.Or(err, attributesErr)
}
