package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// FilesTree returns the tree that `git add -A` would make of the work tree, less the untracked
// files that leave picks. It works on a copy of the index in dir, which is an empty directory.
func (r *Repo) FilesTree(ctx context.Context, dir string, leave func(path string) bool) (object.ID, error) {
	index := filepath.Join(dir, "index")
	if err := copyIndex(r.IndexFile(), index); err != nil {
		return "", err
	}
	untracked := Go(func() ([]string, error) { return r.Untracked(ctx) })
	aside := r.WithEnv("GIT_INDEX_FILE=" + index)
	run := func(input string, args ...string) (string, error) {
		return aside.Command(ctx, append([]string{"-c", "core.splitIndex=false"}, args...)...).Input(input).Output()
	}
	_, err := run("", "add", "--update")
	paths, listErr := untracked()
	if err := cmp.Or(err, listErr); err != nil {
		return "", err
	}
	// A folder in that list is another repository or work tree, which nobody means to commit.
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") || leave(path) })
	if len(paths) > 0 {
		if _, err := run(terminated(paths, "\x00"), "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	tree, err := run("", "write-tree")
	return object.ID(tree), err
}

// copyIndex keeps the time of the index, by which git tells the files that it must read again.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// IndexEntries is [Repo.Staged], but for a file from `git add -N`, which it lists as the empty file that the index has.
func (r *Repo) IndexEntries(ctx context.Context, commit object.ID) ([]object.Change, error) {
	return r.staged(ctx, commit, "--ita-visible-in-index")
}

// Author returns the user's identity and the time, as a new commit has them for its author.
func (r *Repo) Author(ctx context.Context) (object.Ident, error) {
	out, err := r.Output(ctx, "var", "GIT_AUTHOR_IDENT")
	if err != nil {
		_, unnamed := r.Committer(ctx) // which says how to set a name
		return "", cmp.Or(unnamed, err)
	}
	return object.Ident(out), nil
}

// RunFilter runs a line of the user's in a shell, in the directory where we were started.
func (r *Repo) RunFilter(ctx context.Context, line, input string, stdout, stderr io.Writer) error {
	cmd := r.shell(ctx, line+"\nexit") // which takes the place for arguments, and keeps the line's status
	cmd.name, cmd.Dir = line, filepath.Join(r.WorkTree, r.Prefix)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	return cmd.Input(input).Run()
}
