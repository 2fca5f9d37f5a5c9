package git

import (
	"context"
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
		c, status := parseRaw(fields[0], fields[1])
		if status == "U" {
			return nil, failure.Failed.Errorf("%s has unresolved conflicts", c.Path).Hint("resolve them and stage the file with `git add`")
		}
		changes = append(changes, c)
	}
	return changes, err
}

// parseRaw reads a line of git's raw diff format, ":MODE MODE ID ID STATUS".
func parseRaw(line, path string) (c object.Change, status string) {
	f := strings.Fields(strings.TrimPrefix(line, ":"))
	return object.Change{Path: path, Old: parseEntry(f[0], f[2]), New: parseEntry(f[1], f[3])}, f[4]
}

func parseEntry(mode, id string) object.Entry {
	if mode, _ := filemode.New(mode); mode != filemode.Empty { // git writes only octal
		return object.Entry{Mode: mode, ID: object.ID(id)}
	}
	return object.Entry{}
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
