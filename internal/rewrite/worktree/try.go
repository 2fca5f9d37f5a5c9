package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Plan is Try for an update that takes uncommitted changes along. It returns the update to make.
func (t Tree) Plan(ctx context.Context, u Update) (Update, error) {
	staying, err := t.droppedFiles(u.From, u.Files)
	if err == nil && len(staying) > 0 {
		u.Files, err = t.Store.Edit(u.Files, staying)
	}
	if err == nil {
		err = t.Try(ctx, u)
	}
	if blocked, ok := errors.AsType[*InTheWay](err); !ok || blocked.Ignored {
		return u, err
	}
	carried, carryErr := t.planCarry(ctx, u)
	if carried == nil {
		return u, cmp.Or(carryErr, err)
	}
	u.Carried = carried
	return u, t.Try(ctx, u)
}

// Try fails where Apply would. The repository need not have the new trees yet.
func (t Tree) Try(ctx context.Context, u Update) error {
	readIndex := git.Go(func() ([]object.Change, error) { return t.Repo.IndexEntries(ctx, u.From) })
	changes, err := t.Store.Diff(u.From, u.plainEnd())
	isClear := u.Carried == nil && u.Index == u.Files && t.isPlainlyClear(changes)
	entries, indexErr := readIndex() // git's trial will meet that error too, if it matters
	if err != nil || isClear && indexErr == nil && len(entries) == 0 {
		return err
	}
	if err := t.refuseOverlooked(ctx, changes, entries); err != nil {
		return err
	}
	return t.lend(u.Trees(), func(t Tree) error {
		if err := t.switchTrees(ctx, u.From, u.plainEnd(), git.Trial); err != nil {
			return err
		}
		if u.Carried != nil {
			if _, err := t.carryFiles(ctx, *u.Carried, git.Trial); err != nil {
				return err
			}
		}
		return t.switchTrees(ctx, u.Files, u.Index, git.IndexTrial)
	})
}

// lend runs f with a git that has some new trees, and that adds no object to the repository.
func (t Tree) lend(trees []object.ID, f func(Tree) error) error {
	return t.Store.Lend(trees, func(lent *git.Repo) error { return f(Tree{t.Repo.WithObjectsOf(lent), t.Store}) })
}

// isPlainlyClear reports whether the files that are to change are, byte for byte, what the old
// tree has. With nothing staged, that is the usual case, and git's own trial walks the whole
// index, which takes half as long as the update. Any doubt is left to git.
func (t Tree) isPlainlyClear(changes []object.Change) bool {
	differs := func(c object.Change) bool { return !t.holds(c.Path, c.Old) }
	half := len(changes) / 2
	firstDiffers := git.Go(func() (bool, error) { return slices.ContainsFunc(changes[:half], differs), nil })
	doubt := t.Repo.IsIndexLocked() || slices.ContainsFunc(changes[half:], differs) ||
		len(t.takenPlaces(changes)) > 0
	moreDoubt, _ := firstDiffers()
	return !doubt && !moreDoubt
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
	update := advice.Git("update-index").In(t.Repo.WorkTree)
	return failure.Failed.Errorf(
		"changes to %s would be overwritten; git status hides them, by assume-unchanged or skip-worktree",
		phrase.Some(edited)).
		Next("to have git look at them again",
			update.With("--no-assume-unchanged", "--").With(edited...),
			update.With("--no-skip-worktree", "--").With(edited...))
}

// holds reports whether the work tree has just this entry at a path, which for the absent entry is nothing.
func (t Tree) holds(path string, entry object.Entry) bool {
	name := filepath.Join(t.Repo.WorkTree, path)
	info, err := os.Lstat(name)
	if !entry.Exists() {
		return errors.Is(err, fs.ErrNotExist)
	}
	if err != nil || !entry.IsFile() || !info.Mode().IsRegular() || info.Size() > git.MaxBlob ||
		(info.Mode()&0o100 != 0) != (entry.Mode == filemode.Executable) {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	id, err := t.Repo.Format.HashBlob(file, info.Size())
	return err == nil && id == entry.ID
}
