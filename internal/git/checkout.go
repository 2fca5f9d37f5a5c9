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
	isOther := func(pair string) bool { return !strings.HasPrefix(pair, "GIT_OBJECT_DIRECTORY=") }
	return r.WithEnv(slices.DeleteFunc(slices.Clone(lent.env), isOther)...)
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
	// With submodule.recurse, git would reset a submodule's files, and lose the changes to them.
	args := slices.Concat([]string{"read-tree", "-m", "--no-recurse-submodules"}, flags[how])
	return r.onIndex(ctx, "", append(args, string(from), string(to))...)
}

// HasSubmodules reports whether the work tree lists any.
func (r *Repo) HasSubmodules() bool { return exists(filepath.Join(r.WorkTree, ".gitmodules")) }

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
	return r.onIndex(ctx, terminated(paths, "\x00"),
		"checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin")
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

// WithIndexOf returns the repository with a new index, at path, that holds a tree.
func (r *Repo) WithIndexOf(ctx context.Context, tree object.ID, path string) (*Repo, error) {
	with := r.WithEnv("GIT_INDEX_FILE=" + path)
	return with, with.onIndex(ctx, "", "-c", "core.splitIndex=false", "read-tree", string(tree))
}

// Snapshot stages some files as they are in a new index at path, which starts as a tree. It returns the
// repository with that index, and the index as a tree. The user's own index stays as it is.
func (r *Repo) Snapshot(ctx context.Context, start object.ID, paths []string, path string) (*Repo, object.ID, error) {
	// A sparse checkout would have git pass over the files outside it.
	with := r.withSettings("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false",
		"core.ignoreStat=false", "core.safecrlf=false")
	with, err := with.WithIndexOf(ctx, start, path)
	if err == nil {
		err = with.Stage(ctx, paths)
	}
	if err != nil {
		return nil, "", err
	}
	tree, err := with.IndexTree(ctx)
	return with, tree, err
}

// withSettings returns the repository with more config, of the form KEY=VALUE, for the gits that it runs.
func (r *Repo) withSettings(settings ...string) *Repo {
	const name = "GIT_CONFIG_PARAMETERS="
	all := "'" + strings.Join(settings, "' '") + "'"
	for _, pair := range slices.Backward(r.env) {
		if given, ok := strings.CutPrefix(pair, name); ok {
			all = strings.TrimSpace(given + " " + all)
			break
		}
	}
	return r.WithEnv(name + all)
}

// resetWatch is a file that `git reset` removes, and that means nothing to git outside a merge of its own.
const resetWatch = "MERGE_MODE"

// WatchForReset lets [Repo.WasReset] tell of a reset from now on.
func (r *Repo) WatchForReset() error {
	return os.WriteFile(filepath.Join(r.GitDir, resetWatch), nil, 0o666)
}

// WasReset reports whether the whole index was reset, or committed, since [Repo.WatchForReset].
func (r *Repo) WasReset() bool {
	_, err := os.Lstat(filepath.Join(r.GitDir, resetWatch))
	return err != nil
}

// StopWatchingForReset leaves nothing of [Repo.WatchForReset].
func (r *Repo) StopWatchingForReset() { _ = os.Remove(filepath.Join(r.GitDir, resetWatch)) } // it may be gone
