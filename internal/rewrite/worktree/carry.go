package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Carried is how uncommitted changes come along, at the paths where they meet an update. It takes two merges:
//
//	the old tip ── the index ── the files
//	     │             │            │
//	the new tip ── NewIndex ─── NewFiles
//
// Nothing is put aside meanwhile. Each file, and each entry of the index, goes from its old
// state to its new one in one step, and both states are in the repository before a ref moves.
type Carried struct {
	// Rest is the new tree with these paths left as they were, which git can switch to.
	Rest     object.ID `json:"rest"`
	Index    object.ID `json:"index"`
	NewIndex object.ID `json:"newIndex"`
	// Files and NewFiles hold only the files that are to be written or removed.
	Files    object.ID `json:"files"`
	NewFiles object.ID `json:"newFiles"`
}

// versions are the trees of a work tree, whole.
type versions struct{ tip, index, files object.ID }

// planCarry merges the uncommitted changes with an update. It returns nil if they cannot come along.
func (t Tree) planCarry(ctx context.Context, u Update) (_ *Carried, err error) {
	old, next := versions{tip: u.From}, versions{tip: u.Files}
	if old.index, err = t.stagedWithin(ctx, old.tip, next.tip); err != nil {
		return nil, err
	}
	if next.index, err = t.mergeUncommitted(ctx, old.tip, old.index, next.tip); err != nil {
		return nil, err
	}
	if old.files, err = t.filesWithin(ctx, old, next.index); err != nil {
		return nil, err
	}
	if next.files, err = t.mergeUncommitted(ctx, old.index, old.files, next.index); err != nil {
		return nil, err
	}
	paths, err := t.carriedPaths(old, next)
	if err != nil {
		return nil, err
	}
	untracking, err := t.Store.Diff(u.Files, u.Index)
	if err != nil || len(paths) == 0 || len(within(untracking, paths)) > 0 {
		return nil, err
	}
	return t.carriedAt(paths, old, next)
}

// stagedWithin returns a tree with those staged changes that bear on its move to another.
func (t Tree) stagedWithin(ctx context.Context, from, to object.ID) (object.ID, error) {
	changes, err := t.Store.Diff(from, to)
	if err != nil {
		return "", err
	}
	staged, err := t.Repo.Staged(ctx, from)
	if err != nil {
		return "", err
	}
	moving := object.Paths(changes)
	mayBeRenamed := slices.ContainsFunc(within(staged, moving), func(c object.Change) bool { return !c.New.Exists() })
	if !mayBeRenamed {
		staged = within(staged, moving)
	}
	return t.Store.Edit(from, staged)
}

// filesWithin returns the index with the files as they are, wherever the user has touched one that is to change.
func (t Tree) filesWithin(ctx context.Context, old versions, newIndex object.ID) (object.ID, error) {
	changes, err := t.Store.Diff(old.index, newIndex)
	if err != nil {
		return "", err
	}
	dirty, err := t.uncommitted(ctx, old.tip)
	if err != nil {
		return "", err
	}
	renames, err := t.Repo.IntendedRenames(ctx)
	if err != nil {
		return "", err
	}
	var touched []string
	for _, c := range changes {
		if to, renamed := renames[c.Path]; renamed {
			touched = append(touched, c.Path, to)
		} else if slices.Contains(dirty, c.Path) && t.hasFile(c.Path) { // as for git, a missing one is not in the way
			touched = append(touched, c.Path)
		}
	}
	return t.withFiles(ctx, old.index, touched)
}

// withFiles returns a tree with some files as the work tree has them. The repository gains no object.
func (t Tree) withFiles(ctx context.Context, tree object.ID, paths []string) (with object.ID, err error) {
	if len(paths) == 0 {
		return tree, nil
	}
	err = t.lend([]object.ID{tree}, func(t Tree) (err error) {
		_, with, err = t.snapshot(ctx, tree, paths)
		return err
	})
	return with, err
}

func (t Tree) snapshot(ctx context.Context, start object.ID, paths []string) (*git.Repo, object.ID, error) {
	dir, err := t.Store.TempDir("index")
	if err != nil {
		return nil, "", err
	}
	return t.Repo.Snapshot(ctx, start, paths, filepath.Join(dir, "index"))
}

// hasFile reports whether a file or a link is at a path, and not merely behind a link to a folder.
func (t Tree) hasFile(path string) bool {
	found, info := t.firstNonFolder(path, map[string]os.FileInfo{})
	return found == path && info != nil && !info.IsDir()
}

// mergeUncommitted makes the user's changes our side, which is the one that a merge driver keeps in doubt.
func (t Tree) mergeUncommitted(ctx context.Context, base, users, next object.ID) (object.ID, error) {
	merged, err := t.Store.MergeTrees(base, users, next)
	if err != nil || merged.Clean {
		return merged.Tree, err
	}
	paths := merged.Paths()
	for i, path := range paths {
		if own := displaced().FindStringSubmatch(path); own != nil {
			paths[i] = own[1]
		}
	}
	if len(paths) == 0 { // as over a renamed folder
		changes, err := t.Store.Diff(base, users)
		if err != nil {
			return "", err
		}
		paths = object.Paths(changes)
	}
	blocked := t.blockedAt(ctx, paths)
	blocked.Conflicts = true
	return "", blocked
}

// carriedPaths lists the paths with uncommitted changes, before or after, and those that are in their place.
func (t Tree) carriedPaths(old, next versions) (paths []string, err error) {
	for _, v := range []versions{old, next} {
		for _, pair := range [][2]object.ID{{v.tip, v.index}, {v.index, v.files}} {
			changes, err := t.Store.Diff(pair[0], pair[1])
			if err != nil {
				return nil, err
			}
			paths = append(paths, object.Paths(changes)...)
		}
	}
	changes, err := t.Store.Diff(old.tip, next.tip)
	return append(paths, object.Paths(within(changes, paths))...), err
}

// carriedAt cuts the way from one set of versions to another down to some paths.
func (t Tree) carriedAt(paths []string, old, next versions) (c *Carried, err error) {
	// part returns onto with what differs, at the paths, between two trees.
	part := func(onto, from, to object.ID) (tree object.ID) {
		var changes []object.Change
		if err == nil {
			changes, err = t.Store.Diff(from, to)
		}
		if err == nil {
			tree, err = t.Store.Edit(onto, within(changes, paths))
		}
		return tree
	}
	c = &Carried{
		Rest:  part(next.tip, next.tip, old.tip),
		Index: old.index, NewIndex: part(old.index, old.index, next.index),
		Files: part("", next.files, old.files), NewFiles: part("", old.files, next.files),
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// within returns the changes at, above or below some paths.
func within(changes []object.Change, paths []string) []object.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c object.Change) bool { return !overlapsAny(paths, c.Path) })
}

// carry writes the merged files, and then their entries. It can be run again after a crash.
// What the user has changed since it was planned stays as it is; the files are returned.
func (t Tree) carry(ctx context.Context, c Carried) (kept []string, err error) {
	if kept, err = t.carryFiles(ctx, c, git.IndexAndFiles); err != nil {
		return nil, err
	}
	entries, err := t.Store.Diff(c.Index, c.NewIndex)
	if err != nil {
		return nil, err
	}
	since, err := t.Repo.Staged(ctx, c.Index)
	if err != nil {
		return nil, err
	}
	staged := object.Paths(since)
	entries = slices.DeleteFunc(entries, func(c object.Change) bool { return slices.Contains(staged, c.Path) })
	return kept, t.Repo.SetEntries(ctx, entries)
}

// carryFiles has git write the merged files, through an index of their own.
func (t Tree) carryFiles(ctx context.Context, c Carried, how git.Checkout) (kept []string, err error) {
	changes, err := t.Store.Diff(c.Files, c.NewFiles)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	present := slices.DeleteFunc(object.Paths(changes), func(path string) bool { return !t.hasFile(path) })
	now, err := t.withFiles(ctx, c.Files, present)
	if err != nil {
		return nil, err
	}
	edits, err := t.Store.Diff(c.Files, now)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		i := slices.IndexFunc(changes, func(c object.Change) bool { return c.Path == edit.Path })
		if i >= 0 && edit.New != changes[i].New {
			kept = append(kept, edit.Path)
		}
	}
	changes = slices.DeleteFunc(changes, func(c object.Change) bool { return overlapsAny(kept, c.Path) })
	end, err := t.Store.Edit(now, changes)
	if err != nil {
		return nil, err
	}
	return kept, t.lend([]object.ID{now, end}, func(t Tree) (err error) {
		if t.Repo, _, err = t.snapshot(ctx, now, present); err != nil {
			return err
		}
		return t.switchTrees(ctx, now, end, how)
	})
}

func (t Tree) hasAll(trees []object.ID) bool {
	return !slices.ContainsFunc(trees, func(id object.ID) bool {
		_, err := t.Store.Tree(id)
		return err != nil
	})
}

// MergedVersions names the merge of each file that [Tree.Apply] has kept as it was, if one was made.
// A power cut may have left such a file half written.
func (t Tree) MergedVersions(u Update, kept []string) (hints []advice.Hint) {
	if u.Carried == nil {
		return nil
	}
	for _, path := range kept {
		if entry, _ := t.Store.Find(u.Carried.NewFiles, path); entry.Exists() { // `git gc` may have taken it
			hints = append(hints, advice.Next("to see "+path+" with your earlier changes and what came in",
				advice.Git("show", string(entry.ID))))
		}
	}
	return hints
}
