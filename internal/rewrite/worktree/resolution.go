package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/markers"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// ErrReset says that git has taken the whole merge out of the work tree, as `git reset --hard`
// does, and that nothing has been edited since.
var ErrReset = errors.New("the conflict was reset")

// Unresolved explains the files that are still unmerged in the index, as they are now.
func (t Tree) Unresolved(ctx context.Context, s *ConflictCheckout, names [2]string) ([]File, error) {
	if err := t.reopenUnchosen(ctx, s); err != nil {
		return nil, err
	}
	stages, err := t.Repo.Stages(ctx)
	if err != nil {
		return nil, err
	}
	files, err := t.Explain(s.Sides, s.Marked, names, stages)
	for i := range files {
		if err == nil && files[i].Markers {
			files[i], err = t.asEdited(files[i], s, stages[i])
		}
	}
	return files, err
}

// asEdited brings a file that was given markers up to date with the work tree.
func (t Tree) asEdited(f File, s *ConflictCheckout, u git.Unresolved) (File, error) {
	text, isText := t.readText(f.Path)
	if !isText {
		f.Markers, f.Hunks, f.Reason = false, nil, f.Reason+", and is gone or no longer text"
		return f, nil
	}
	left, err := t.hasMarkers(s, f.Path, text)
	if err != nil {
		return f, err
	}
	if !left {
		f.Markers, f.Hunks, f.Edited, f.Reason = false, nil, true, "no markers are left, so continue stages it"
		return f, nil
	}
	base, _, err := t.Store.Text(u.Base)
	f.Hunks = markers.Hunks(text, base)
	return f, err
}

func (t Tree) readText(path string) (linediff.Text, bool) {
	name := filepath.Join(t.Repo.WorkTree, path)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxBlob {
		return nil, false
	}
	data, err := os.ReadFile(name)
	text, isText := linediff.Split(data)
	return text, isText && err == nil
}

// StageEdited stages the files whose markers the user has removed, and returns the others.
func (t Tree) StageEdited(ctx context.Context, files []File) (left []File, err error) {
	var edited []string
	for _, f := range files {
		if f.Edited {
			edited = append(edited, f.Path)
		} else {
			left = append(left, f)
		}
	}
	if len(edited) == 0 {
		return left, nil
	}
	return left, t.Repo.Stage(ctx, edited)
}

// reopenUnchosen makes those files unmerged again that a plain `git reset` has left at our side.
// To git they are resolved, though nobody chose a side.
func (t Tree) reopenUnchosen(ctx context.Context, s *ConflictCheckout) error {
	if !s.WatchesReset || !t.Repo.WasReset() {
		return nil
	}
	if head, err := t.Repo.ResolveCommit(ctx, "HEAD"); err != nil || head != s.Head { // a commit was made
		return err
	}
	resolved, err := t.Repo.Resolved(ctx)
	if err != nil || len(resolved) == 0 {
		return err
	}
	staged, err := t.Repo.Staged(ctx, s.Head)
	if err != nil {
		return err
	}
	unstaged, err := t.Repo.Unstaged(ctx)
	if err != nil {
		return err
	}
	touched := append(unstaged, object.Paths(staged)...)
	unchosen := slices.DeleteFunc(resolved, func(u git.Unresolved) bool { return slices.Contains(touched, u.Path) })
	if err := t.Repo.SetStages(ctx, unchosen); err != nil {
		return err
	}
	return t.Repo.WatchForReset()
}

// NotResolved is the refusal to go on past some files.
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
		err = err.Next("choose a side for "+phrase.Some(unmarked)+", where there are no markers to edit; "+
			"to list the commands, run", advice.Zerg("resolve"))
	}
	if len(marked) == 0 {
		return err
	}
	return err.Next("edit "+phrase.Some(marked)+", then run", advice.Zerg("continue"))
}

// CheckNotReset fails if an index with no unmerged file came about by a reset, and not by resolving.
// Taken for a resolution, it would undo all that the other side did.
func (t Tree) CheckNotReset(ctx context.Context, s *ConflictCheckout) error {
	if resolved, err := t.Repo.Resolved(ctx); len(resolved) > 0 || err != nil {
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
	return failure.Conflict.Errorf(
		"a reset has taken the merge out of the work tree, so going on would undo the other side's changes to %s",
		phrase.Some(undone)).
		Next("to drop your edits since then and get the conflict back",
			t.onPaths(advice.Git("restore", "-SW", "-s", s.Head.Short()), slices.Compact(changed)...),
			advice.Zerg("resolve"))
}

// Undone lists the files that merged cleanly, and that a tree has as if there had been no merge.
func (t Tree) Undone(s *ConflictCheckout, tree object.ID) (paths []string, err error) {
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

// Resolution returns the tree that the user has made of a conflict with no unmerged file,
// and refuses one that is not finished.
func (t Tree) Resolution(ctx context.Context, s *ConflictCheckout) (object.ID, error) {
	edited, strays, err := t.edited(ctx, s)
	if err != nil {
		return "", err
	}
	if edited = append(edited, slices.DeleteFunc(strays, s.isInConflict)...); len(edited) > 0 {
		return "", failure.Conflict.Errorf("changed and not staged: %s", phrase.Some(edited)).
			Next("to make that part of the resolution", t.add(edited...), advice.Zerg("continue"))
	}
	tree, err := t.Repo.IndexTree(ctx)
	if err == nil {
		tree, err = t.withOwnFrom(s, tree, s.Marked)
	}
	if err == nil {
		err = t.checkMarkers(s, tree)
	}
	return tree, err
}

// StagedOwn lists the user's own files that were staged during the pause.
// That does not make them part of the resolution.
func (t Tree) StagedOwn(ctx context.Context, s *ConflictCheckout) ([]string, error) {
	staged, err := t.Repo.Staged(ctx, s.Index)
	return slices.DeleteFunc(object.Paths(staged), func(path string) bool { return !s.isOwn(path) }), err
}

// edited lists the files that differ from the index, but for the user's own. strays are
// those that the merge brought and that are untracked now, as after a plain `git reset`.
func (t Tree) edited(ctx context.Context, s *ConflictCheckout) (edited, strays []string, err error) {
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

// staging completes `git add` or `git rm` for some paths.
func (t Tree) staging(command advice.Command, paths ...string) advice.Command {
	if sparse, _ := t.Repo.Config.Bool("core.sparseCheckout", false); sparse {
		command = command.With("--sparse")
	}
	return t.onPaths(command, paths...)
}

func (t Tree) add(paths ...string) advice.Command { return t.staging(advice.Git("add"), paths...) }

// onPaths ends a command with paths that start at the top, so that it works where the user stands.
func (t Tree) onPaths(command advice.Command, paths ...string) advice.Command {
	command = command.With("--")
	for _, path := range paths {
		if t.Repo.Prefix != "" || strings.ContainsAny(path, `*?[\:`) {
			path = ":(top,literal)" + path
		}
		command = command.With(path)
	}
	return command
}

// checkMarkers refuses a conflict marker that neither side had as text of its own.
func (t Tree) checkMarkers(s *ConflictCheckout, tree object.ID) error {
	var marked []string
	for _, path := range s.Conflicts {
		text, err := t.textIn(tree, string(path))
		if err != nil {
			return err
		}
		if left, err := t.hasMarkers(s, string(path), text); err != nil {
			return err
		} else if left {
			marked = append(marked, string(path))
		}
	}
	if len(marked) > 0 {
		return failure.Conflict.Errorf("conflict markers are left in %s", phrase.Some(marked)).
			Next("remove them, then run", t.add(marked...), advice.Zerg("continue"))
	}
	return nil
}

// hasMarkers reports whether a version of a file in conflict still has some of its markers.
func (t Tree) hasMarkers(s *ConflictCheckout, path string, text linediff.Text) (bool, error) {
	left, err := t.addsMarkers(s.Sides, path, text)
	if left || err != nil {
		return left, err
	}
	marked, err := t.textIn(s.Marked, path)
	return markers.KeepsSeparator(path, marked, text), err
}

func (s *ConflictCheckout) isOwn(path string) bool {
	return slices.Contains(s.Own, git.Name(path)) || slices.ContainsFunc(s.Ignored, func(name git.Name) bool {
		return string(name) == path || strings.HasSuffix(string(name), "/") && strings.HasPrefix(path, string(name))
	})
}

// isInConflict reports whether a path is one to resolve, or is or lies in the place of a file that git set aside.
func (s *ConflictCheckout) isInConflict(path string) bool {
	return slices.ContainsFunc(s.Conflicts, func(name git.Name) bool {
		own := displaced().FindStringSubmatch(string(name))
		return string(name) == path || own != nil && strings.HasPrefix(path+"/", own[1]+"/")
	})
}
