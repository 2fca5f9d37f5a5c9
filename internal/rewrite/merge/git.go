package merge

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// askGit makes three trees a base commit and its two children, which every
// supported git can merge.
func (m *Merger) askGit(ctx context.Context, v versions) (merged git.Merged, err error) {
	throwaway := func(tree object.ID, name string, parents ...object.ID) object.ID {
		return m.store.PutCommit(object.Commit{Tree: tree, Parents: parents, Author: object.Nobody, Committer: object.Nobody, Message: name}).ID
	}
	base := throwaway(v.base, "base")
	ours, theirs := throwaway(v.ours, "ours", base), throwaway(v.theirs, "theirs", base)
	err = m.store.Lend([]object.ID{ours, theirs}, func(repo *git.Repo) (err error) {
		merged, err = repo.MergeTree(ctx, ours, theirs)
		return err
	})
	return merged, err
}

// fileByAnyMeans has git merge a file that is not clear to us. A file that all
// three sides have takes no part in a rename, so git gets trees of that file
// alone, and need not be lent all else that is new.
func (m *Merger) fileByAnyMeans(ctx context.Context, ours object.Entry, c object.Change) (object.Entry, bool, error) {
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
	merged, err := m.askGit(ctx, versions{trees[0], trees[1], trees[2]})
	if err != nil || !merged.Clean {
		return entry, false, err
	}
	files, err := m.store.Diff("", merged.Tree)
	if err != nil || len(files) != 1 {
		return entry, false, err
	}
	return files[0].New, true, nil
}
