package git

import (
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Staged lists how the index differs from a commit. It only reads the index.
func (r *Repo) Staged(ctx context.Context, commit object.ID) ([]object.Change, error) {
	return r.staged(ctx, commit, "--ita-invisible-in-index")
}

func (r *Repo) staged(ctx context.Context, commit object.ID, intents string) ([]object.Change, error) {
	out, err := r.Output(ctx, "diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", intents,
		"--ignore-submodules=none", string(commit), "--")
	var changes []object.Change
	for fields := splitNUL(out); err == nil && len(fields) >= 2; fields = fields[2:] {
		c, status := parseRaw(fields[0], fields[1])
		if status == "U" {
			return nil, failure.Failed.Errorf("%s has unresolved conflicts", c.Path).
				Next("resolve them, and stage the file with", advice.Git("add").Needing("FILE"))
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

// Resolved lists the conflicts that the index remembers as resolved. `git reset --hard` makes it forget.
func (r *Repo) Resolved(ctx context.Context) ([]Unresolved, error) {
	out, err := r.Output(ctx, "ls-files", "--resolve-undo", "-z")
	return parseStages(splitNUL(out)), err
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

// MovedSubmodules lists those that have another commit checked out than the index names.
func (r *Repo) MovedSubmodules(ctx context.Context) (paths []string, err error) {
	if !r.HasSubmodules() {
		return nil, nil
	}
	out, err := r.Output(ctx, "diff-files", "--raw", "-z", "--no-abbrev", "--ignore-submodules=dirty")
	for fields := splitNUL(out); len(fields) >= 2; fields = fields[2:] {
		if c, _ := parseRaw(fields[0], fields[1]); c.Old.Mode == filemode.Submodule && c.New.Mode == filemode.Submodule {
			paths = append(paths, c.Path)
		}
	}
	return paths, err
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

// Ignored lists the files at or below some paths that git does not track, and ignores.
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

// AllIgnored lists all that git ignores. A folder that holds nothing else is listed whole, with a slash.
func (r *Repo) AllIgnored(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	return splitNUL(out), err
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
