package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Try fails where Apply would. The repository need not have the new trees yet.
func (t Tree) Try(ctx context.Context, u Update) error {
	if u.Index == u.Files && t.isPlainlyClear(ctx, u.From, u.Files) {
		return nil
	}
	return t.Store.Lend([]object.ID{u.Files, u.Index}, func(lent *git.Repo) error {
		t := Tree{t.Repo.WithObjectsOf(lent), t.Store}
		if err := t.switchTrees(ctx, u.From, u.Files, git.Trial); err != nil {
			return err
		}
		return t.switchTrees(ctx, u.Files, u.Index, git.IndexTrial)
	})
}

// isPlainlyClear reports whether the files that are to change are, byte for byte and
// in the index, what the old tree has. That is the usual case, and git's own trial
// walks the whole index, which takes half as long as the update. Any doubt is left to git.
func (t Tree) isPlainlyClear(ctx context.Context, from, to object.ID) bool {
	staged := git.Go(func() ([]object.Change, error) { return t.Repo.Staged(ctx, from) })
	changes, err := t.Store.Diff(from, to)
	differs := func(c object.Change) bool { return !t.holds(c.Path, c.Old) }
	half := len(changes) / 2
	firstDiffers := git.Go(func() (bool, error) { return slices.ContainsFunc(changes[:half], differs), nil })
	doubt := err != nil || t.Repo.IsIndexLocked() || slices.ContainsFunc(changes[half:], differs)
	moreDoubt, _ := firstDiffers()
	anyStaged, err := staged()
	return !doubt && !moreDoubt && err == nil && len(anyStaged) == 0
}

// holds reports whether the work tree has just this entry at a path, which for the absent entry is nothing.
func (t Tree) holds(path string, entry object.Entry) bool {
	name := filepath.Join(t.Repo.WorkTree, path)
	info, err := os.Lstat(name)
	if !entry.Exists() {
		return errors.Is(err, fs.ErrNotExist)
	}
	if err != nil || !entry.IsFile() || !info.Mode().IsRegular() || info.Size() > git.MaxBlob || (info.Mode()&0o100 != 0) != (entry.Mode == filemode.Executable) {
		return false
	}
	data, err := os.ReadFile(name)
	return err == nil && t.Repo.Format.Hash(object.Raw{Type: plumbing.BlobObject, Data: data}) == entry.ID
}
