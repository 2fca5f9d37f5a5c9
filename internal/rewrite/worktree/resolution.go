package worktree

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// ErrReset says that git has taken the whole merge out of the work tree, as `git reset --hard`
// does, and that nothing has been edited since.
var ErrReset = errors.New("the conflict was reset")

// Unresolved explains the files that are still unmerged in the index.
func (t Tree) Unresolved(ctx context.Context, s *Scene, names [2]string) ([]File, error) {
	stages, err := t.Repo.Stages(ctx)
	if err != nil {
		return nil, err
	}
	return t.Explain(s.Sides, s.Marked, names, stages)
}

// NotResolved is the refusal to go on past some files. It offers to stage only those with markers, which are checked later.
func (t Tree) NotResolved(files []File) error {
	var all, marked, unmarked []string
	for _, f := range files {
		if all = append(all, f.Path); f.Markers {
			marked = append(marked, f.Path)
		} else {
			unmarked = append(unmarked, f.Path)
		}
	}
	err := failure.Conflict.Errorf("not resolved yet: %s", phrase.Some(all))
	if len(unmarked) > 0 {
		err = err.Hint("choose a side for %s, where there are no markers to edit; `git zerg resolve` lists the commands", phrase.Some(unmarked))
	}
	if len(marked) == 0 {
		return err
	}
	return err.Hint("edit %s, then run: %s && git zerg continue", phrase.Some(marked), t.stagingCommand("git add", marked...))
}

// CheckNotReset fails if an index with no unmerged file came about by a reset, and not by resolving.
// Taken for a resolution, it would undo all that the other side did.
func (t Tree) CheckNotReset(ctx context.Context, s *Scene) error {
	if resolved, err := t.Repo.HasResolved(ctx); resolved || err != nil {
		return err
	}
	tree, err := t.Repo.IndexTree(ctx)
	if err != nil {
		return err
	}
	undone, err := t.Undone(s, tree)
	if err != nil {
		return err
	}
	staged, err := t.Store.Diff(s.Ours, tree)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(object.Paths(staged), s.isOwn)
	wasReset := len(changed) == 0 || len(undone) > 0
	if len(s.Conflicts) == 0 { // as over a renamed folder, where git has no resolution to remember
		wasReset = len(changed) == 0 && len(undone) > 0
	}
	if !wasReset {
		return nil
	}
	unstaged, err := t.Repo.Unstaged(ctx)
	if changed = append(changed, slices.DeleteFunc(unstaged, s.isOwn)...); err != nil || len(changed) == 0 {
		return cmp.Or(err, ErrReset)
	}
	slices.Sort(changed)
	for _, path := range s.Conflicts {
		undone = append(undone, string(path))
	}
	return failure.Conflict.Errorf("a reset has taken the merge out of the work tree, so going on would undo the other side's changes to %s", phrase.Some(undone)).
		Hint("to drop your edits since then and get the conflict back, run: git restore -SW -s %s%s && git zerg resolve", s.Head.Short(), t.pathspecs(slices.Compact(changed)...))
}

// Undone lists the files that merged cleanly, and that a tree has as if there had been no merge.
func (t Tree) Undone(s *Scene, tree object.ID) (paths []string, err error) {
	merged, err := t.Store.Diff(s.Ours, s.Marked)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(s.Ours, tree)
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.Path] = true
	}
	for _, c := range merged {
		if !changed[c.Path] && !s.isOwn(c.Path) && !s.isInConflict(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths, err
}

// Resolution returns the tree that the user has made of a conflict with no unmerged file, and refuses one that is not finished.
func (t Tree) Resolution(ctx context.Context, s *Scene) (object.ID, error) {
	edited, strays, err := t.edited(ctx, s)
	if err != nil {
		return "", err
	}
	if edited = append(edited, slices.DeleteFunc(strays, s.isInConflict)...); len(edited) > 0 {
		return "", failure.Conflict.Errorf("changed and not staged: %s", phrase.Some(edited)).
			Hint("to make that part of the resolution, run: %s && git zerg continue", t.stagingCommand("git add", edited...))
	}
	tree, err := t.Repo.IndexTree(ctx)
	if err == nil {
		tree, err = t.withOwnFrom(s, tree, s.Marked)
	}
	if err == nil {
		err = t.checkMarkers(s, tree)
	}
	if err != nil {
		return "", err
	}
	return tree, t.Repo.RunRerere(ctx)
}

// StagedOwn lists the user's own files that were staged during the pause. That does not make them part of the resolution.
func (t Tree) StagedOwn(ctx context.Context, s *Scene) ([]string, error) {
	staged, err := t.Repo.Staged(ctx, s.Index)
	return slices.DeleteFunc(object.Paths(staged), func(path string) bool { return !s.isOwn(path) }), err
}

// edited lists the files that differ from the index, but for the user's own. strays are
// those that the merge brought and that are untracked now, as after a plain `git reset`.
func (t Tree) edited(ctx context.Context, s *Scene) (edited, strays []string, err error) {
	if edited, err = t.Repo.Unstaged(ctx); err != nil {
		return nil, nil, err
	}
	untracked, err := t.Repo.Untracked(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range slices.DeleteFunc(untracked, s.isOwn) {
		if entry, err := t.Store.Find(s.Marked, path); err != nil {
			return nil, nil, err
		} else if entry.Exists() && !entry.IsDir() {
			strays = append(strays, path)
		}
	}
	return slices.DeleteFunc(edited, s.isOwn), strays, nil
}

// stagingCommand completes `git add` or `git rm` for some paths.
func (t Tree) stagingCommand(command string, paths ...string) string {
	if sparse, _ := t.Repo.Config.Bool("core.sparseCheckout", false); sparse {
		command += " --sparse"
	}
	return command + t.pathspecs(paths...)
}

// pathspecs ends a command with paths that start at the top, so that it works where the user stands.
func (t Tree) pathspecs(paths ...string) string {
	words := " --"
	for _, path := range paths {
		if t.Repo.Prefix != "" || strings.ContainsAny(path, `*?[\:`) {
			path = ":(top,literal)" + path
		}
		words += " " + phrase.Quote(path)
	}
	return words
}

// checkMarkers refuses a conflict marker that neither side had as text of its own.
func (t Tree) checkMarkers(s *Scene, tree object.ID) error {
	var marked []string
	for _, path := range s.Conflicts {
		counts, err := t.countMarkers(string(path), tree, s.Ours, s.Theirs)
		if err != nil {
			return err
		}
		if counts[0] > counts[1]+counts[2] {
			marked = append(marked, string(path))
		}
	}
	if len(marked) > 0 {
		return failure.Conflict.Errorf("conflict markers are left in %s", phrase.Some(marked)).
			Hint("remove them, then run: %s && git zerg continue", t.stagingCommand("git add", marked...))
	}
	return nil
}

func (s *Scene) isOwn(path string) bool { return slices.Contains(s.Own, git.Name(path)) }

// isInConflict reports whether a path is one to resolve, or is or lies in the place of a file that git set aside.
func (s *Scene) isInConflict(path string) bool {
	return slices.ContainsFunc(s.Conflicts, func(name git.Name) bool {
		own := displaced().FindStringSubmatch(string(name))
		return string(name) == path || own != nil && strings.HasPrefix(path+"/", own[1]+"/")
	})
}
