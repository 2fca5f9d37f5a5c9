package worktree

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Git stops at most uncommitted changes that a switch would spoil. It overlooks ignored files, and two more:
//
//   - A new file that is staged is deleted, if a file or a link takes the place of its folder, or the reverse.
//   - A file that was renamed by `mv a b; git add -N b` comes back under its old name.

// IsSafeForGit reports whether git alone can take the files from one tree to another, and overlook none.
func (t Tree) IsSafeForGit(from, to object.ID) bool {
	if dropped, err := t.droppedFiles(from, to); err != nil || len(dropped) > 0 {
		return false
	}
	changes, err := t.Store.Diff(from, to)
	isMissing := func(c object.Change) bool { return c.Old.IsFile() && t.holds(c.Path, object.Entry{}) }
	return err == nil && len(t.takenPlaces(changes)) == 0 && !slices.ContainsFunc(changes, isMissing)
}

// refuseOverlooked fails if some changes meet one of those two. entries are how the index differs from the old tree.
func (t Tree) refuseOverlooked(ctx context.Context, changes, entries []object.Change) error {
	var paths []string
	mayIntend := false
	for _, e := range entries {
		if e.Old.Exists() {
			continue
		}
		mayIntend = mayIntend || e.New.ID == t.Store.EmptyBlob()
		displaces := func(c object.Change) bool { return c.New.Exists() && c.Path != e.Path && overlap(c.Path, e.Path) }
		if slices.ContainsFunc(changes, displaces) {
			paths = append(paths, e.Path)
		}
	}
	if mayIntend {
		renames, err := t.Repo.IntendedRenames(ctx)
		if err != nil {
			return err
		}
		for _, c := range changes {
			if renames[c.Path] != "" {
				paths = append(paths, c.Path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return t.blockedAt(ctx, paths)
}

// refuseDisplaced is refuseOverlooked for a caller that has not read the index. It does so only if a place is taken.
func (t Tree) refuseDisplaced(ctx context.Context, from object.ID, changes []object.Change) error {
	if len(t.takenPlaces(changes)) == 0 {
		return nil
	}
	entries, err := t.Repo.Staged(ctx, from)
	if err != nil {
		return err
	}
	return t.refuseOverlooked(ctx, changes, entries)
}
