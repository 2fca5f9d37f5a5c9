package merge

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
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
	texts, ok, err := m.store.Texts(c.Old, ours, c.New)
	if !ok {
		return "", err
	}
	m.merged[key] = ""
	if text, ok := linediff.Merge(texts[0], texts[1], texts[2]); ok {
		m.merged[key] = m.store.PutText(text)
	}
	return m.merged[key], nil
}

// fileOrAskGit has git merge a file that is not clear to us. A file that all
// three sides have takes no part in a rename, so git gets trees of that file
// alone, and need not be lent all else that is new.
func (m *Merger) fileOrAskGit(ctx context.Context, ours object.Entry, c object.Change) (object.Entry, bool, error) {
	entry, ok, err := m.file(ctx, ours, c)
	if ok || err != nil || !c.Old.IsFile() || !ours.IsFile() || !c.New.IsFile() || m.custom[c.Path] {
		return entry, ok, err
	}
	var trees [3]object.ID
	for i, side := range []object.Entry{c.Old, ours, c.New} {
		if trees[i], err = m.store.Edit("", []object.Change{{Path: c.Path, New: side}}); err != nil {
			return entry, false, err
		}
	}
	merged, err := m.store.MergeTrees(trees[0], trees[1], trees[2])
	if err != nil || !merged.Clean {
		return entry, false, err
	}
	files, err := m.store.Diff("", merged.Tree)
	if err != nil || len(files) != 1 {
		return entry, false, err
	}
	return files[0].New, true, nil
}
