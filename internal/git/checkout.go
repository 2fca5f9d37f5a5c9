package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// WithObjectsOf returns the repository with the objects that lent has; see odb's Lend.
func (r *Repo) WithObjectsOf(lent *Repo) *Repo {
	return r.WithEnv(slices.DeleteFunc(slices.Clone(lent.env), func(pair string) bool { return !strings.HasPrefix(pair, "GIT_OBJECT_DIRECTORY=") })...)
}

// Checkout says how much [Repo.SwitchTrees] does.
type Checkout int

// What it may update.
const (
	IndexAndFiles Checkout = iota
	IndexOnly
	// Trial does nothing, but fails where IndexAndFiles would.
	Trial
	// IndexTrial does the same for IndexOnly.
	IndexTrial
)

// SwitchTrees goes from one tree to another as `git switch` does: it writes only
// the files that differ, keeps uncommitted changes, and fails before it would overwrite one.
func (r *Repo) SwitchTrees(ctx context.Context, from, to object.ID, how Checkout) error {
	flags := [...][]string{IndexAndFiles: {"-u"}, IndexOnly: {"-i"}, Trial: {"-u", "-n"}, IndexTrial: {"-i", "-n"}}
	return r.onIndex(ctx, "", slices.Concat([]string{"read-tree", "-m"}, flags[how], []string{string(from), string(to)})...)
}

// IsIndexLocked reports whether a git is at work on the index, or died while it was.
func (r *Repo) IsIndexLocked() bool {
	_, err := os.Lstat(filepath.Join(r.GitDir, "index.lock"))
	return err == nil
}

// SetEntries puts each change's New entry in the index, and leaves the files alone.
func (r *Repo) SetEntries(ctx context.Context, changes []object.Change) error {
	var input strings.Builder
	for _, c := range changes {
		input.WriteString(r.indexLine(c.Path, c.New, 0))
	}
	return r.onIndex(ctx, input.String(), "update-index", "-z", "--index-info")
}

// SetStages marks paths as unmerged in the index.
func (r *Repo) SetStages(ctx context.Context, files []Unresolved) error {
	var input strings.Builder
	for _, f := range files {
		for stage, entry := range []object.Entry{{}, f.Base, f.Ours, f.Theirs} {
			if stage == 0 || entry.Exists() {
				input.WriteString(r.indexLine(f.Path, entry, stage))
			}
		}
	}
	return r.onIndex(ctx, input.String(), "update-index", "-z", "--index-info")
}

// indexLine is a line for `git update-index --index-info`, to which mode 0 means removal.
func (r *Repo) indexLine(path string, entry object.Entry, stage int) string {
	return fmt.Sprintf("%o %s %d\t%s\x00", uint32(entry.Mode), cmp.Or(entry.ID, r.Format.EmptyTree()), stage, path)
}

// Stage puts the files in the index as they are, or takes them out if they are gone.
func (r *Repo) Stage(ctx context.Context, paths []string) error {
	return r.onIndex(ctx, terminated(paths, "\x00"), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
}

// WriteFiles writes files from the index, even where a sparse checkout leaves them out.
func (r *Repo) WriteFiles(ctx context.Context, paths []string) error {
	return r.onIndex(ctx, terminated(paths, "\x00"), "checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin")
}

// IndexTree writes the index as a tree.
func (r *Repo) IndexTree(ctx context.Context) (object.ID, error) {
	out, err := r.indexCommand(ctx, "write-tree").Output()
	return object.ID(out), err
}

func (r *Repo) onIndex(ctx context.Context, input string, args ...string) error {
	return r.indexCommand(ctx, args...).Input(input).Run()
}

// indexCommand prepares a git that no signal cuts short, since it would leave
// the index locked and files half written.
func (r *Repo) indexCommand(ctx context.Context, args ...string) *Cmd {
	cmd := r.Command(context.WithoutCancel(ctx), args...)
	shield(cmd.Cmd)
	return cmd
}
