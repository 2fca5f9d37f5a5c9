package git

import (
	"context"
	"strings"
)

// Intents lists the files from `git add -N`. No tree can hold that mark.
func (r *Repo) Intents(ctx context.Context) ([]string, error) {
	out, err := r.diffFiles(ctx, "--name-only", "--diff-filter=A")
	return splitNUL(out), err
}

// IntendedRenames gives the new name of each file that `git status` shows as renamed and not staged,
// as after `mv a b; git add -N b`.
func (r *Repo) IntendedRenames(ctx context.Context) (map[string]string, error) {
	out, err := r.diffFiles(ctx, "--name-status", "--diff-filter=R", "--find-renames", "--no-rename-empty")
	renames := map[string]string{}
	for fields := splitNUL(out); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	return renames, err
}

func (r *Repo) diffFiles(ctx context.Context, flags ...string) (string, error) {
	args := []string{"diff-files", "-z", "--ita-invisible-in-index", "--ignore-submodules=all"}
	return r.Output(ctx, append(args, flags...)...)
}

// Intend marks files as `git add -N` does.
func (r *Repo) Intend(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return r.onIndex(ctx, ":(top,literal)"+strings.Join(paths, "\x00:(top,literal)"),
		"add", "--intent-to-add", "--force", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
}
