package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Staged lists how the index differs from a commit. It only reads the index.
func (r *Repo) Staged(ctx context.Context, commit object.ID) ([]object.Change, error) {
	out, err := r.Output(ctx, "diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ita-invisible-in-index",
		"--ignore-submodules=none", string(commit), "--")
	var changes []object.Change
	for fields := splitNUL(out); err == nil && len(fields) >= 2; fields = fields[2:] {
		c := object.Change{Path: fields[1]}
		var status string
		if _, err := fmt.Sscanf(fields[0], ":%o %o %s %s %s", &c.Old.Mode, &c.New.Mode, &c.Old.ID, &c.New.ID, &status); err != nil {
			return nil, fmt.Errorf("read the staged changes: %w", err)
		}
		if status == "U" {
			return nil, failure.Failed.Errorf("%s has unresolved conflicts", c.Path).Hint("resolve them and stage the file with `git add`")
		}
		for _, entry := range []*object.Entry{&c.Old, &c.New} {
			if entry.Mode == filemode.Empty {
				entry.ID = ""
			}
		}
		changes = append(changes, c)
	}
	return changes, err
}

// Unmerged lists the paths that have conflicts in the index.
func (r *Repo) Unmerged(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "--unmerged", "-z")
	paths := splitNUL(out)
	for i, entry := range paths {
		_, paths[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(paths), err
}
