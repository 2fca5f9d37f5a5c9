package git

import (
	"context"
	"slices"
	"strings"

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

// Unmerged lists the paths that have conflicts in the index.
func (r *Repo) Unmerged(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "--unmerged", "-z")
	paths := splitNUL(out)
	for i, entry := range paths {
		_, paths[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(paths), err
}

// Stages is Unmerged with the versions of each path.
func (r *Repo) Stages(ctx context.Context) ([]Unresolved, error) {
	out, err := r.Output(ctx, "ls-files", "--unmerged", "-z")
	return parseStages(splitNUL(out)), err
}

// HasResolved reports whether the index remembers a conflict that was resolved in it. `git reset --hard` makes it forget.
func (r *Repo) HasResolved(ctx context.Context) (bool, error) {
	out, err := r.Output(ctx, "ls-files", "--resolve-undo", "-z")
	return out != "", err
}

// Unstaged lists the tracked files that differ from the index, or are unmerged in it.
func (r *Repo) Unstaged(ctx context.Context) ([]string, error) {
	// Git must first look again at the files whose times have changed.
	if err := r.onIndex(ctx, "", "update-index", "-q", "--unmerged", "--refresh"); err != nil {
		return nil, err
	}
	out, err := r.Output(ctx, "diff-files", "--name-only", "-z", "--ignore-submodules=all")
	return slices.Compact(splitNUL(out)), err
}

// Unwatched returns the files that are marked assume-unchanged or skip-worktree, which Unstaged never lists.
func (r *Repo) Unwatched(ctx context.Context) (map[string]bool, error) {
	out, err := r.Output(ctx, "ls-files", "-v", "--sparse", "-z")
	paths := map[string]bool{}
	for _, line := range splitNUL(out) {
		if tag, path, _ := strings.Cut(line, " "); tag == "S" || tag != strings.ToUpper(tag) {
			paths[path] = true
		}
	}
	return paths, err
}

// Ignored lists those of some files that git does not track, and ignores.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	var ignored []string
	for some := range slices.Chunk(paths, 100) { // a command line has a limit
		args := []string{"ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--"}
		for _, path := range some {
			args = append(args, ":(literal)"+path)
		}
		out, err := r.Output(ctx, args...)
		if err != nil {
			return nil, err
		}
		ignored = append(ignored, splitNUL(out)...)
	}
	return ignored, nil
}

// Untracked lists the files that git neither tracks nor ignores.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	return splitNUL(out), err
}

// UncommittedPaths lists the tracked files whose changes, staged or not, are in no
// commit. It takes no lock on the index.
func (r *Repo) UncommittedPaths(ctx context.Context) ([]string, error) { return r.status(ctx) }

// IsClean reports whether there is no such file, submodules aside.
func (r *Repo) IsClean(ctx context.Context) (bool, error) {
	paths, err := r.status(ctx, "--ignore-submodules=all")
	return len(paths) == 0, err
}

func (r *Repo) status(ctx context.Context, flags ...string) (paths []string, err error) {
	args := append([]string{"status", "--porcelain", "-z", "--untracked-files=no", "--no-renames"}, flags...)
	out, err := r.WithEnv("GIT_OPTIONAL_LOCKS=0").Output(ctx, args...)
	for _, entry := range splitNUL(out) {
		paths = append(paths, entry[len("XY "):])
	}
	return paths, err
}
