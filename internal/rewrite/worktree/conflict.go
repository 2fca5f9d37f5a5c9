package worktree

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
)

// Scene is a conflict as it is put in a work tree, and what is needed to take it out again.
//
// The work tree is ours to change only while HEAD is detached: that comes first
// on the way in, and last on the way out. So every step can be run again after a crash.
type Scene struct {
	merge.Sides
	// Conflicts are the paths to resolve, and Marked is the merge with markers in them.
	Conflicts []git.Name `json:"conflicts"`
	Marked    object.ID  `json:"marked"`
	// Head is the commit at which HEAD is detached.
	Head object.ID `json:"head"`
	// Index is the user's index as it was.
	Index object.ID `json:"index"`
	// Own are the files with uncommitted changes that stay in place. They are no part of the resolution.
	Own []git.Name `json:"own"`

	shown  object.ID
	stages []git.Unresolved
}

// Prepare works out the scene of a conflict, whose markers name the sides by labels. It changes nothing.
func (t Tree) Prepare(ctx context.Context, head object.ID, conflict *merge.Unsettled, labels [2]string) (s *Scene, err error) {
	s = &Scene{Sides: conflict.Sides, Conflicts: git.Names(conflict.Paths()), stages: conflict.Conflicts}
	if s.Marked, err = t.relabel(conflict.Merged, labels); err != nil {
		return nil, err
	}
	if s.Index, err = t.Repo.IndexTree(ctx); err != nil {
		return nil, err
	}
	dirty, err := t.uncommitted(ctx, head)
	if err != nil {
		return nil, err
	}
	differs, err := t.Store.Diff(head, s.Marked)
	if err != nil {
		return nil, err
	}
	// Staged changes to the files that the conflict needs wait in Index. Any other change to them is in the way.
	needed := append(conflict.Paths(), object.Paths(differs)...)
	unstaged, err := t.Repo.Unstaged(ctx)
	if blocking := slices.DeleteFunc(unstaged, func(path string) bool { return !slices.Contains(needed, path) }); err != nil || len(blocking) > 0 {
		return nil, cmp.Or(err, error(&InTheWay{Paths: blocking}))
	}
	if err := t.refuseUnwatched(ctx, s.Index, needed); err != nil {
		return nil, err
	}
	s.Own = git.Names(slices.DeleteFunc(dirty, func(path string) bool { return slices.Contains(needed, path) }))
	if s.shown, err = t.withOwnFrom(s, s.Marked, s.Index); err != nil {
		return nil, err
	}
	return s, t.Try(ctx, Update{From: s.Index, Files: s.shown, Index: s.shown})
}

// Trees lists what the repository must keep for as long as the scene is in use.
func (s *Scene) Trees() []object.ID {
	return slices.DeleteFunc([]object.ID{s.Base, s.Ours, s.Theirs, s.Marked, s.Index, s.shown}, func(id object.ID) bool { return id == "" })
}

// relabel has the markers name the sides, where git named our throwaway commits.
func (t Tree) relabel(merged git.Merged, labels [2]string) (object.ID, error) {
	var files []object.Change
	for _, path := range merged.Paths() {
		entry, err := t.Store.Find(merged.Tree, path)
		if err != nil {
			return "", err
		}
		text, ok, err := t.Store.Text(entry)
		if err != nil {
			return "", err
		}
		if data := text.Bytes(); ok {
			for side, id := range merged.Labels {
				data = bytes.ReplaceAll(data, []byte(id), []byte(labels[side]))
			}
			files = append(files, object.Change{Path: path, New: object.Entry{Mode: entry.Mode, ID: t.Store.PutBlob(data)}})
		}
	}
	return t.Store.Edit(merged.Tree, files)
}

// withOwnFrom returns a tree with the user's own files as another tree has them.
func (t Tree) withOwnFrom(s *Scene, tree, source object.ID) (object.ID, error) {
	changes, err := t.ownChanges(s, tree, source)
	if err != nil {
		return "", err
	}
	return t.Store.Edit(tree, changes)
}

func (t Tree) ownChanges(s *Scene, from, to object.ID) ([]object.Change, error) {
	changes, err := t.Store.Diff(from, to)
	return slices.DeleteFunc(changes, func(c object.Change) bool { return !s.isOwn(c.Path) }), err
}

// IsIn reports whether the work tree is still on the scene's detached HEAD, or on a commit made there.
func (t Tree) IsIn(ctx context.Context, s *Scene) (bool, error) {
	if s == nil || t.Repo.Branch != "" {
		return false, nil
	}
	head, err := t.Repo.ResolveCommit(ctx, "HEAD")
	if err != nil {
		return false, err
	}
	return t.Repo.Contains(ctx, []object.ID{head}, s.Head)
}

// Show puts a prepared scene in the work tree.
func (t Tree) Show(ctx context.Context, s *Scene) error {
	if err := t.Repo.DetachHead(ctx, s.Head, "zerg resolve"); err != nil {
		return err
	}
	if err := t.switchTrees(ctx, s.Index, s.shown, git.IndexAndFiles); err != nil {
		return err
	}
	var files []string
	for _, u := range s.stages {
		if entry, _ := t.Store.Find(s.shown, u.Path); entry.IsFile() { // Prepare has read it
			files = append(files, u.Path)
		}
	}
	if err := t.Repo.WriteFiles(ctx, files); err != nil {
		return err
	}
	if err := t.Repo.SetStages(ctx, s.stages); err != nil {
		return err
	}
	return t.Repo.RunRerere(ctx)
}

// Clear takes the scene out of the work tree, with all that was done to resolve it.
func (t Tree) Clear(ctx context.Context, s *Scene) error {
	if err := t.Repo.ClearRerere(ctx); err != nil {
		return err
	}
	tree, err := t.stageAll(ctx, s)
	if err != nil {
		return err
	}
	// `git add -A` takes in the user's own files too.
	own, err := t.ownChanges(s, tree, s.Index)
	if err == nil && len(own) > 0 {
		if err = t.Repo.SetEntries(ctx, own); err == nil {
			tree, err = t.Repo.IndexTree(ctx)
		}
	}
	if err != nil {
		return err
	}
	return t.switchTrees(ctx, tree, s.Index, git.IndexAndFiles)
}

// KeepBeside has Clear leave in place, as the user's own, the files outside the merge that
// were made or changed during the pause. It returns them.
func (t Tree) KeepBeside(ctx context.Context, s *Scene) ([]string, error) {
	tree, err := t.stageAll(ctx, s)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(tree, s.Index)
	if err != nil {
		return nil, err
	}
	entryIn := func(root object.ID, path string) object.Entry {
		entry, findErr := t.Store.Find(root, path)
		err = cmp.Or(err, findErr)
		return entry
	}
	beside := slices.DeleteFunc(changes, func(c object.Change) bool {
		tookASide := c.Old == entryIn(s.Ours, c.Path) || c.Old == entryIn(s.Theirs, c.Path)
		return s.isOwn(c.Path) || s.isInConflict(c.Path) || c.New != entryIn(s.Marked, c.Path) || tookASide
	})
	s.Own = append(s.Own, git.Names(object.Paths(beside))...)
	return object.Paths(beside), err
}

// stageAll stages the scene's files as they are, and returns the index as a tree.
func (t Tree) stageAll(ctx context.Context, s *Scene) (object.ID, error) {
	edited, strays, err := t.edited(ctx, s)
	if err == nil {
		err = t.Repo.Stage(ctx, append(edited, strays...))
	}
	if err != nil {
		return "", err
	}
	return t.Repo.IndexTree(ctx)
}

// Return puts HEAD back on a branch that it left at one commit. The branch is
// now at another if someone has moved it, and at none if it was deleted.
func (t Tree) Return(ctx context.Context, branch string, left, now object.ID) error {
	reason := "zerg: return to " + branch
	if now == "" {
		return t.Repo.DetachHead(ctx, left, reason)
	}
	ends, err := t.Store.Commits([]object.ID{left, now})
	if err == nil {
		err = t.switchTrees(ctx, ends[0].Tree, ends[1].Tree, git.IndexAndFiles)
	}
	if err != nil {
		return err
	}
	return t.Repo.AttachHead(ctx, branch, reason)
}
