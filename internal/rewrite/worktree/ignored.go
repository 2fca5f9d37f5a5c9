package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// refuseIgnored fails if an update would destroy an ignored file, or a submodule's checkout. Git would go ahead,
// but it may be a .env, and no undo could bring it back.
func (t Tree) refuseIgnored(ctx context.Context, changes []object.Change) error {
	ignored, err := t.ignoredInTheWay(ctx, changes)
	if err != nil || len(ignored) == 0 {
		return err
	}
	blocked := &InTheWay{Loose: ignored, Ignored: true}
	for _, f := range ignored {
		blocked.Paths = append(blocked.Paths, f.Path)
	}
	return blocked
}

// ignoredInTheWay returns the ignored files that some changes would destroy.
func (t Tree) ignoredInTheWay(ctx context.Context, changes []object.Change) ([]Loose, error) {
	places, submodules := t.takenPlaces(changes), t.displacedSubmodules(changes)
	if len(places) == 0 {
		return submodules, nil
	}
	ignored, err := t.Repo.Ignored(ctx, places)
	return append(submodules, looseAt(places, ignored)...), err
}

// displacedSubmodules lists the checked-out submodules whose place is to go to files. Git would
// remove such a one with its uncommitted changes and, if its repository is inside, with its history.
func (t Tree) displacedSubmodules(changes []object.Change) (displaced []Loose) {
	for _, c := range changes {
		if c.Old.Mode != filemode.Submodule {
			continue
		}
		file := fileInPlaceOf(c.Path, changes)
		if _, err := os.Lstat(filepath.Join(t.Repo.WorkTree, c.Path, ".git")); file != "" && err == nil {
			displaced = append(displaced, Loose{Path: c.Path, Place: min(c.Path, file), IsSubmodule: true})
		}
	}
	return displaced
}

// fileInPlaceOf returns a file or a link that some changes put at, above or below a submodule, or "".
func fileInPlaceOf(submodule string, changes []object.Change) string {
	for _, c := range changes {
		if c.New.Exists() && c.New.Mode != filemode.Submodule && overlap(c.Path, submodule) {
			return c.Path
		}
	}
	return ""
}

// takenPlaces lists the paths that git would clear for new files: where a file is to go and
// anything is, and where a folder is to go and a file or a link is. Even the very same file
// counts: it would become tracked, and the way back would then delete it.
func (t Tree) takenPlaces(changes []object.Change) (places []string) {
	seen := map[string]os.FileInfo{}
	for _, c := range changes {
		if c.Old.Exists() {
			continue
		}
		switch path, info := t.firstNonFolder(c.Path, seen); {
		case info == nil:
		case path == c.Path && info.IsDir() && c.New.Mode == filemode.Submodule:
		default:
			places = append(places, path)
		}
	}
	return slices.Compact(places)
}

// firstNonFolder goes down a path until it ends or meets no folder, and returns what is there, or nil.
func (t Tree) firstNonFolder(path string, seen map[string]os.FileInfo) (string, os.FileInfo) {
	for end := 0; ; end++ {
		if slash := strings.IndexByte(path[end:], '/'); slash >= 0 {
			end += slash
		} else {
			end = len(path)
		}
		info, known := seen[path[:end]]
		if !known {
			info, _ = os.Lstat(filepath.Join(t.Repo.WorkTree, path[:end])) // git will meet any other error too
			seen[path[:end]] = info
		}
		if info == nil || !info.IsDir() || end == len(path) {
			return path[:end], info
		}
	}
}

// droppedFiles returns the way back of those changes between two trees that delete a file which was dropped from
// the history, and left to the user. `git switch` to a branch that still has such a file makes it tracked again.
func (t Tree) droppedFiles(from, to object.ID) ([]object.Change, error) {
	excluded := t.Repo.Exclusions()
	if len(excluded) == 0 {
		return nil, nil
	}
	back, err := t.Store.Diff(to, from)
	return slices.DeleteFunc(slices.Clone(back), func(c object.Change) bool {
		takesPlace := func(other object.Change) bool { return other.Old.Exists() && overlap(other.Path, c.Path) }
		return !excluded.Has(c.Path) || slices.ContainsFunc(back, takesPlace)
	}), err
}

// losingTheirRule lists the ignored files and folders, if some paths that are to change include a .gitignore.
// It leaves out those paths themselves.
func (t Tree) losingTheirRule(ctx context.Context, changing []string) ([]string, error) {
	if !slices.ContainsFunc(changing, func(path string) bool { return filepath.Base(path) == ".gitignore" }) {
		return nil, nil
	}
	all, err := t.Repo.AllIgnored(ctx)
	if err != nil {
		return nil, err
	}
	var apart, shared []string
	for _, path := range all {
		if overlapsAny(changing, strings.TrimSuffix(path, "/")) {
			shared = append(shared, path)
		} else {
			apart = append(apart, path)
		}
	}
	files, err := t.Repo.Ignored(ctx, shared)
	files = slices.DeleteFunc(files, func(path string) bool { return overlapsAny(changing, path) })
	return append(apart, files...), err
}
