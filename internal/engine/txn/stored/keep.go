package stored

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

const keepRefPrefix = git.OwnPrefix + "paused/"

// Pause stores the operation as paused, with a ref that keeps its objects from `git gc`.
// The ref holds only the trees, which not even a purge may take. The commits are left to its reflog.
func Pause(ctx context.Context, repo *git.Repo, store *odb.Store, op *Operation) error {
	trees, parents := op.objects()
	entries := make([]object.Change, len(trees))
	for i, id := range trees {
		entries[i] = object.Change{Path: strconv.Itoa(i) + "/", New: object.Entry{Mode: filemode.Dir, ID: id}}
	}
	root := store.Root(store.PutTree(object.Tree{}, entries))
	keeper := store.Throwaway(root, "git zerg: a paused "+op.Command, parents...)
	shown := store.Throwaway(root, "git zerg: a paused "+op.Command)
	if err := store.Write([]object.ID{keeper.ID, shown.ID}); err != nil {
		return err
	}
	if err := repo.KeepBehind(ctx, keepRefOf(repo, repo.GitDir), shown.ID, keeper.ID); err != nil {
		return err
	}
	return Write(repo, Paused, op)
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
