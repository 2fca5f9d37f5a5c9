package merge

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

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
