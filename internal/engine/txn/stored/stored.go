// Package stored owns the file of an operation that has stopped, and what keeps its objects.
package stored

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Format is that of the files that this version writes.
const Format = 2

// File is a place for an operation, in the git directory of its work tree.
type File string

// The files.
const (
	// Paused holds the operation that has the work tree, and keeps others off its branches.
	Paused File = git.PausedFile
	// Stopped holds the last operation that met a conflict, for `resolve`. It stands in nobody's way.
	Stopped File = "zerg-stopped.json"
)

// Edit is what the user has made of a commit at which an operation stopped.
type Edit struct {
	At object.ID `json:"at"`
	// Commits stand in its place, oldest first.
	Commits []object.ID `json:"commits"`
	// Floor is what they stand on.
	Floor object.ID `json:"floor,omitempty"`
	// Untracked are the files that it takes out of the commit and ignores. The user keeps those.
	Untracked []git.Name `json:"untracked,omitempty"`
}

// End returns the last of the commits or, if there is none, the floor.
func (e Edit) End() object.ID {
	if len(e.Commits) == 0 {
		return cmp.Or(e.Floor, e.At)
	}
	return e.Commits[len(e.Commits)-1]
}

// Operation is what was asked for, and the answers so far. No half-done work is
// stored: an operation goes on by running again from the start.
type Operation struct {
	Format int `json:"format"`
	git.Pause
	// Tip is where the branch stood.
	Tip     object.ID       `json:"tip"`
	Request request.Stored  `json:"request"`
	Options request.Options `json:"options"`
	// Seen holds the remote tips that it works with.
	Seen        map[git.Name]object.ID `json:"seen,omitempty"`
	Resolutions []merge.Resolution     `json:"resolutions,omitempty"`
	Edits       []Edit                 `json:"edits,omitempty"`
	// Begun is an edit that is not finished. The next stop starts from it, and not from the old commit.
	Begun *Edit `json:"begun,omitempty"`
	// Earlier is the log's entry for the stacks that moved before this one's conflict was resolved.
	Earlier object.ID `json:"earlier,omitempty"`

	// Editing or Conflict is what it waits for, as its Reason says.
	Editing  *report.Commit   `json:"editing,omitempty"`
	Conflict *report.Conflict `json:"conflict,omitempty"`
	// Checkout is the conflict that is in the work tree. Shown is set once all of it is.
	Checkout *worktree.ConflictCheckout `json:"scene,omitempty"`
	Shown    bool                       `json:"shown,omitempty"`

	// KeptScript is a temporary file that format 1 left beside a conflict. It goes when the operation does.
	KeptScript git.Name `json:"keptScript,omitempty"`
}

// New returns the operation for a request that has not run yet.
func New(req request.Request, opts request.Options) *Operation {
	return &Operation{
		Format: Format, Pause: git.Pause{Command: string(req.Command())},
		Request: request.Stored{Request: req}, Options: opts,
	}
}

// Branch is the one that it ran on.
func (op *Operation) Branch() string { return string(op.Branches[0]) }

// Read returns the operation in a file, or nil.
func Read(repo *git.Repo, file File) (*Operation, error) {
	path := filepath.Join(repo.GitDir, string(file))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var op *Operation
	if err == nil {
		op, err = decode(data)
	}
	switch {
	case errors.Is(err, errNewer):
		return nil, failure.Failed.Errorf("the stored operation %w", err).Hint("upgrade git-zerg")
	case err != nil:
		files := phrase.Quote(path)
		if file == Paused {
			files += " " + phrase.Quote(filepath.Join(repo.GitDir, packFile))
		}
		return nil, failure.Failed.Errorf("the stored operation in %s is damaged; no branch has moved", path).
			Hint("remove it, and then switch back to your branch: rm -f %s", files)
	}
	return op, nil
}

var (
	errNewer      = errors.New("from a newer git-zerg")
	errIncomplete = errors.New("a part is missing")
)

func decode(data []byte) (*Operation, error) {
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, err
	}
	if head.Format > Format {
		return nil, fmt.Errorf("is in format %d, %w", head.Format, errNewer)
	}
	op := &Operation{}
	err := json.Unmarshal(data, op)
	if err == nil && op.Format == 1 {
		err = migrate(op, data)
	}
	if unknown, ok := errors.AsType[*request.UnknownKindError](err); ok {
		return nil, fmt.Errorf("is of the kind %q, %w", unknown.Kind, errNewer)
	}
	switch {
	case err != nil:
		return nil, err
	case op.Format != Format, op.Request.Request == nil, len(op.Branches) == 0, op.Reason == "":
		return nil, errIncomplete
	case op.Reason != git.AtConflict && op.Reason != git.AtEdit:
		return nil, fmt.Errorf("waits for the reason %q, %w", op.Reason, errNewer)
	case op.Shown && op.Checkout == nil, op.Shown && op.Reason == git.AtConflict && op.Conflict == nil,
		op.Reason == git.AtEdit && op.Editing == nil:
		return nil, errIncomplete
	}
	return op, nil
}

// Write replaces a file, whole or not at all.
func Write(repo *git.Repo, file File, op *Operation) error {
	data, err := json.MarshalIndent(op, "", "  ")
	if err == nil {
		err = textfile.Write(filepath.Join(repo.GitDir, string(file)), string(data)+"\n", 0o644)
	}
	if err != nil {
		return cannotStore(err)
	}
	return nil
}

func cannotStore(err error) error {
	return failure.Failed.Errorf("cannot store the operation: %w", err).
		Hint("check the free space and the permissions of the git directory")
}

// ForgetStopped removes the stopped operation. Should that fail, `resolve` checks that it still fits.
func ForgetStopped(repo *git.Repo) { _ = os.Remove(filepath.Join(repo.GitDir, string(Stopped))) }

// Forget removes all that is stored of an operation.
func Forget(ctx context.Context, repo *git.Repo, op *Operation) error {
	ForgetStopped(repo)
	if path := string(op.KeptScript); strings.HasPrefix(filepath.Base(path), "zerg_") {
		_ = os.Remove(path) // the user or the system may have done so
	}
	for _, name := range []string{packFile, string(Paused)} {
		if err := os.Remove(filepath.Join(repo.GitDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return repo.DeleteRefs(ctx, []string{keepRefOf(repo, repo.GitDir)})
}
