package edit

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// droppedPaths are the paths that the user named, and the files that those came to.
type droppedPaths struct{ named, files []string }

// leftUntracked lists what the work tree still has, the new tip lacks and nothing ignores: the
// next `git add -A` would take it again. A named folder that is wholly gone stands for its files.
func (d droppedPaths) leftUntracked(ctx context.Context, t *txn.Txn, tip object.ID) ([]string, error) {
	c, err := t.Store.Commit(tip)
	if err != nil || t.Options.ToBranch != "" {
		return nil, err
	}
	var left []string
	for _, path := range d.files {
		inFolder := func(folder string) bool { return strings.HasPrefix(path, folder+"/") }
		candidates := []string{path}
		if i := slices.IndexFunc(d.named, inFolder); i >= 0 {
			candidates = []string{d.named[i] + "/", path}
		}
		for _, candidate := range candidates {
			entry, err := t.Store.Find(c.Tree, candidate)
			if err != nil {
				return nil, err
			}
			if _, err := os.Lstat(filepath.Join(t.Repo.WorkTree, path)); err == nil && !entry.Exists() {
				left = append(left, candidate)
				break
			}
		}
	}
	left = slices.Compact(slices.Sorted(slices.Values(left)))
	ignored, err := t.Repo.MatchIgnored(ctx, t.Repo.WorkTree, left)
	return slices.DeleteFunc(left, func(path string) bool { return slices.Contains(ignored, path) }), err
}
