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

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Try fails where Apply would. The repository need not have the new trees yet.
func (t Tree) Try(ctx context.Context, u Update) error {
	if u.Index == u.Files && t.isPlainlyClear(ctx, u.From, u.Files) {
		return nil
	}
	if err := t.refuseIgnored(ctx, u.From, u.Files); err != nil {
		return err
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

// refuseIgnored fails if a new file would take the place of an ignored one with other contents.
// Git would overwrite it, but it may be a .env, and no undo could bring it back.
func (t Tree) refuseIgnored(ctx context.Context, from, to object.ID) error {
	changes, err := t.Store.Diff(from, to)
	taken := slices.DeleteFunc(changes, func(c object.Change) bool {
		info, err := os.Lstat(filepath.Join(t.Repo.WorkTree, c.Path))
		return c.Old.Exists() || err != nil || !info.Mode().IsRegular() || t.holds(c.Path, c.New)
	})
	if err != nil || len(taken) == 0 {
		return err
	}
	ignored, err := t.Repo.Ignored(ctx, object.Paths(taken))
	if err != nil || len(ignored) == 0 {
		return err
	}
	return &InTheWay{Paths: ignored, Ignored: true}
}

// refuseUnwatched fails if one of some files differs from a tree, and git has been told not to look at it.
func (t Tree) refuseUnwatched(ctx context.Context, tree object.ID, paths []string) error {
	unwatched, err := t.Repo.Unwatched(ctx)
	if err != nil {
		return err
	}
	var edited []string
	for _, path := range paths {
		if !unwatched[path] || t.holds(path, object.Entry{}) || slices.Contains(edited, path) {
			continue
		}
		if entry, err := t.Store.Find(tree, path); err != nil {
			return err
		} else if entry.IsFile() && !t.holds(path, entry) {
			edited = append(edited, path)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	command, names := "git -C "+phrase.Quote(t.Repo.WorkTree)+" update-index", ""
	for _, path := range edited {
		names += " " + phrase.Quote(path)
	}
	return failure.Failed.Errorf("changes to %s would be overwritten; git status hides them, by assume-unchanged or skip-worktree", phrase.Some(edited)).
		Hint("to have git look at them again, run: %s --no-assume-unchanged --%s && %[1]s --no-skip-worktree --%[2]s", command, names)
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
