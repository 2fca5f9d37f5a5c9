// Package worktree owns all that an operation does to a user's index and files:
// it takes them along when their branch moves, and puts a conflict in them.
//
// Files cannot move in the transaction that moves the refs. So an update is
// tried first, then noted in the work tree's git directory, and made after the refs
// have moved. If a crash comes between the two, the next command finds the note.
package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const noteFormat = 1

// Update takes a work tree from one tree to another.
type Update struct {
	Format int `json:"format"`
	// Entry is the ref of the log entry, which exists once the refs have moved.
	Entry string `json:"entry"`
	// Branch is the branch that is checked out afterwards, and Tip is its commit then.
	Branch git.Name  `json:"branch"`
	Tip    object.ID `json:"tip"`
	// Leaves is the branch that was checked out before, if that is another.
	Leaves git.Name `json:"leaves,omitempty"`
	// The files go from the tree From to Files. The index goes on to Index, which
	// differs only where a file is to stay as it is.
	From  object.ID `json:"from"`
	Files object.ID `json:"files"`
	Index object.ID `json:"index"`
}

// Tree is one work tree.
type Tree struct {
	Repo  *git.Repo
	Store *odb.Store
}

// InTheWay is the error for uncommitted changes that an update would overwrite.
type InTheWay struct {
	Paths []string
	// Ignored is set if they are files that git ignores, and so does not stash.
	Ignored bool
}

func (e *InTheWay) Error() string {
	if e.Ignored {
		return "the ignored " + phrase.Some(e.Paths) + " would be overwritten"
	}
	return "uncommitted changes to " + phrase.Some(e.Paths) + " would be overwritten"
}

func (t Tree) switchTrees(ctx context.Context, from, to object.ID, how git.Checkout) error {
	if from == to || t.Repo.SwitchTrees(ctx, from, to, how) == nil {
		return nil
	}
	// To git, a file that was only touched counts as changed until it has looked.
	blocking, err := t.inTheWay(ctx, from, to)
	if err == nil {
		err = t.Repo.SwitchTrees(ctx, from, to, how)
	}
	if err != nil && len(blocking) > 0 {
		return &InTheWay{Paths: object.Paths(blocking)}
	}
	if err == nil {
		return nil
	}
	changes, _ := t.Store.Diff(from, to) // it only serves to explain
	return cmp.Or(t.refuseUnwatched(ctx, from, object.Paths(changes)), error(failure.Failed.Errorf("cannot update the files in %s: %w", t.Repo.WorkTree, err).
		Hint("check the free space, and remove a .lock file that git names if no other git is running; then run the command again")))
}

// inTheWay lists the changes between two trees that meet an uncommitted one.
func (t Tree) inTheWay(ctx context.Context, from, to object.ID) ([]object.Change, error) {
	dirty, err := t.uncommitted(ctx, from)
	if err != nil {
		return nil, err
	}
	changes, err := t.Store.Diff(from, to)
	return slices.DeleteFunc(changes, func(c object.Change) bool {
		return !slices.ContainsFunc(dirty, func(path string) bool {
			return path == c.Path || strings.HasPrefix(path, c.Path+"/") || strings.HasPrefix(c.Path, path+"/")
		})
	}), err
}

// uncommitted lists the files that are staged, changed or untracked, against a tree.
func (t Tree) uncommitted(ctx context.Context, tree object.ID) ([]string, error) {
	unstaged, err := t.Repo.Unstaged(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := t.Repo.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	staged, err := t.Repo.Staged(ctx, tree)
	return slices.Concat(paths, object.Paths(staged), unstaged), err
}

// Note records an update that is to follow the refs.
func (t Tree) Note(u Update) error {
	u.Format = noteFormat
	f, err := os.Create(notePath(t.Repo))
	if err == nil {
		git.Share(f)
		err = cmp.Or(json.NewEncoder(f).Encode(u), f.Close())
	}
	if err != nil {
		return failure.Failed.Errorf("cannot write to the git directory: %w", err).Hint("check its permissions and free space")
	}
	return nil
}

// Forget removes the note.
func (t Tree) Forget() { _ = os.Remove(notePath(t.Repo)) } // one that stays is found to be done

// Apply makes a noted update. The refs have moved by now, so it cannot refuse: a
// file that was changed in the meantime stays as it is, and is returned.
func (t Tree) Apply(ctx context.Context, u Update) (kept []string, err error) {
	err = t.switchTrees(ctx, u.From, u.Files, git.IndexAndFiles)
	if _, blocked := errors.AsType[*InTheWay](err); blocked {
		kept, err = t.switchAround(ctx, u)
	}
	if err == nil {
		err = t.switchTrees(ctx, u.Files, u.Index, git.IndexOnly)
	}
	if err == nil && u.Leaves != "" {
		err = t.Repo.AttachHead(ctx, string(u.Branch), "checkout: moving from "+string(u.Leaves)+" to "+string(u.Branch))
	}
	if err == nil {
		t.Forget()
	}
	return kept, err
}

// switchAround updates all but the files that are in the way. Those that a killed git had already written are then clean.
func (t Tree) switchAround(ctx context.Context, u Update) (kept []string, err error) {
	blocking, err := t.inTheWay(ctx, u.From, u.Files)
	if err != nil {
		return nil, err
	}
	// Git removes a file before it writes the new one, so one that is missing is not in the way.
	blocking = slices.DeleteFunc(blocking, func(c object.Change) bool {
		_, err := os.Lstat(filepath.Join(t.Repo.WorkTree, c.Path))
		return errors.Is(err, fs.ErrNotExist)
	})
	if err := t.Repo.SetEntries(ctx, blocking); err != nil {
		return nil, err
	}
	if err := t.switchTrees(ctx, u.From, u.Files, git.IndexAndFiles); err != nil {
		return nil, err
	}
	unstaged, err := t.Repo.Unstaged(ctx)
	return slices.DeleteFunc(unstaged, func(path string) bool {
		return !slices.ContainsFunc(blocking, func(c object.Change) bool { return c.Path == path })
	}), err
}

// Noted returns the update that a work tree still has to make, or nil.
func Noted(repo *git.Repo) (*Update, error) {
	text, err := textfile.Read(notePath(repo), textfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var u Update
	if err == nil && json.Unmarshal([]byte(text), &u) == nil && u.Format > noteFormat {
		return nil, failure.Failed.Errorf("a newer git-zerg was interrupted in this work tree").Hint("run any command of that version, or upgrade this one")
	}
	return &u, err // a note that is cut short was written before any ref moved, and matches no branch
}

func notePath(repo *git.Repo) string { return filepath.Join(repo.GitDir, "zerg-files.json") }
