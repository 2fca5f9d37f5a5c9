package stored

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const keepRefPrefix = git.OwnPrefix + "paused/"

// packFile lies beside the paused operation, and has the objects that its branch lacks.
const packFile = "zerg-paused.pack"

// Pause stores the operation as paused, with its objects. No ref may reach those, since uncommitted work is among
// them. So a reflog keeps them from `git gc`, and a copy outside the object store outlasts a purge of the reflogs.
func Pause(ctx context.Context, repo *git.Repo, store *odb.Store, op *Operation) error {
	trees, parents := op.objects()
	entries := make([]object.Change, len(trees))
	for i, id := range trees {
		entries[i] = object.Change{Path: strconv.Itoa(i) + "/", New: object.Entry{Mode: filemode.Dir, ID: id}}
	}
	root := store.Root(store.PutTree(object.Tree{}, entries))
	keeper := store.Throwaway(root, "git zerg: a paused "+op.Command, parents...)
	if err := store.Write([]object.ID{keeper.ID, store.PutCommit(repo.Blank()).ID}); err != nil {
		return err
	}
	if err := repo.KeepBehind(ctx, keepRefOf(repo, repo.GitDir), keeper.ID); err != nil {
		return err
	}
	pack, err := repo.Pack(ctx, keeper.ID, append(slices.Collect(maps.Values(op.Seen)), op.Tip))
	if err == nil {
		err = textfile.Write(filepath.Join(repo.GitDir, packFile), pack, 0o644)
	}
	if err != nil {
		return cannotStore(err)
	}
	return Write(repo, Paused, op)
}

// Revive brings back what a purge has taken of the paused operation's objects.
func Revive(ctx context.Context, repo *git.Repo) {
	// Earlier releases wrote no pack. Nor may a damaged one keep the user from going on while nothing is missing.
	if pack, err := os.Open(filepath.Join(repo.GitDir, packFile)); err == nil {
		defer pack.Close()
		_ = repo.Unpack(ctx, pack)
	}
}

// objects lists what the operation needs in order to go on.
func (op *Operation) objects() (trees, commits []object.ID) {
	commits = append(slices.Collect(maps.Values(op.Seen)), op.Tip)
	if op.Checkout != nil {
		trees, commits = op.Checkout.Trees(), append(commits, op.Checkout.Head)
	}
	for _, edit := range op.Edits {
		commits = append(append(commits, edit.At), edit.Commits...)
	}
	if op.Begun != nil {
		commits = append(commits, op.Begun.At, op.Begun.End())
	}
	for _, r := range op.Resolutions {
		trees = append(trees, r.Base, r.Ours, r.Theirs, r.Tree)
	}
	if planned, ok := op.Request.Request.(request.Planned); ok && planned.Tree != "" {
		trees = append(trees, planned.Tree)
	}
	slices.Sort(commits)
	return trees, slices.Compact(commits)
}

// keepRefOf names the ref that keeps the objects of a work tree's paused operation.
func keepRefOf(repo *git.Repo, gitDir string) string {
	inside, _ := filepath.Rel(repo.CommonDir, gitDir) // both are absolute
	return fmt.Sprintf("%s%.6x", keepRefPrefix, sha256.Sum256([]byte(filepath.ToSlash(inside))))
}

// Orphans lists the refs left behind by work trees that were removed in the middle of a pause.
func Orphans(repo *git.Repo, refs git.Refs) []string {
	orphans := refs.Under(keepRefPrefix)
	if len(orphans) == 0 {
		return nil
	}
	for gitDir := range repo.Pauses() {
		orphans = slices.DeleteFunc(orphans, func(name string) bool { return name == keepRefOf(repo, gitDir) })
	}
	return orphans
}
