package worktree

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// PutBack does what is left of [Tree.Clear] after the user has returned to the branch with plain git: it brings
// back the changes that waited. The branch had the tree left, and has the tree now. PutBack reports false,
// and does nothing, if the changes conflict with that move. It can be run again after a crash.
func (t Tree) PutBack(ctx context.Context, s *ConflictCheckout, left, now object.ID) (bool, error) {
	index, indexErr := t.Store.MergeTrees(left, s.Index, now)
	files, err := t.Store.MergeTrees(left, s.before(), now)
	if err := cmp.Or(indexErr, err); err != nil || !index.Clean || !files.Clean {
		return false, err
	}
	staged, stagedErr := t.Store.Diff(now, index.Tree)
	changed, err := t.Store.Diff(now, files.Tree)
	if err := cmp.Or(stagedErr, err); err != nil || len(staged)+len(changed) == 0 {
		return true, err
	}
	dirty, err := t.uncommitted(ctx, now)
	if err != nil {
		return false, err
	}
	// The user's own files never left the work tree, so what they hold now is the newer.
	paths := slices.DeleteFunc(object.Paths(slices.Concat(staged, changed)), func(path string) bool {
		return s.isOwn(path) && slices.Contains(dirty, path)
	})
	if err := t.Store.Write([]object.ID{index.Tree, files.Tree}); err != nil {
		return false, err
	}
	if err := t.writeWaiting(ctx, files.Tree, paths, dirty); err != nil {
		return false, err
	}
	entries, err := t.changesOfIndex(ctx, index.Tree, paths)
	if err == nil {
		err = t.Repo.SetEntries(ctx, entries)
	}
	if err != nil {
		return false, err
	}
	return true, t.restoreIntents(ctx, s)
}

// writeWaiting writes and stages some files as a tree has them, unless one has other uncommitted changes.
func (t Tree) writeWaiting(ctx context.Context, files object.ID, paths, dirty []string) error {
	touched := slices.DeleteFunc(slices.Clone(dirty), func(path string) bool { return !slices.Contains(paths, path) })
	found, err := t.withFiles(ctx, files, touched)
	if err != nil {
		return err
	}
	rivals, err := t.Store.Diff(files, found)
	if err != nil {
		return err
	}
	if len(rivals) > 0 {
		return t.blockedAt(ctx, object.Paths(rivals))
	}
	if err := t.Repo.Stage(ctx, touched); err != nil {
		return err
	}
	from, err := t.Repo.IndexTree(ctx)
	if err != nil {
		return err
	}
	changes, err := t.changesOfIndex(ctx, files, paths)
	if err != nil {
		return err
	}
	to, err := t.Store.Edit(from, changes)
	if err == nil {
		err = t.Store.Write([]object.ID{to})
	}
	if err != nil {
		return err
	}
	return t.switchTrees(ctx, from, to, git.IndexAndFiles)
}

// changesOfIndex lists what takes the index to a tree, at some paths.
func (t Tree) changesOfIndex(ctx context.Context, tree object.ID, paths []string) ([]object.Change, error) {
	index, err := t.Repo.IndexTree(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(index, tree)
	return within(changes, paths), err
}
