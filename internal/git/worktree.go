package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// AddWorktree checks a commit out, detached, in the empty directory dir. Git's
// record of it is the folder of the same name under CommonDir/worktrees.
func (r *Repo) AddWorktree(ctx context.Context, dir string, commit object.ID, config []string) (*Repo, error) {
	tree := *r
	tree.env = withoutWorkTree(r.env)
	add := tree.WithEnv("GIT_DIR="+r.GitDir).Command(ctx, slices.Concat(config, []string{"worktree", "add", "-q", "--detach", dir, string(commit)})...)
	tree.dir, tree.WorkTree, tree.GitDir, tree.Branch = dir, dir, filepath.Join(r.CommonDir, "worktrees", filepath.Base(dir)), ""
	return &tree, add.Run()
}

// BusyBranches returns the full names of the branches that a work tree has
// checked out, or is rebasing.
func (r *Repo) BusyBranches(ctx context.Context) (map[string]bool, error) {
	out, err := r.Output(ctx, "worktree", "list", "--porcelain", "-z")
	busy := map[string]bool{}
	for _, field := range splitNUL(out) {
		if branch, ok := strings.CutPrefix(field, "branch "); ok {
			busy[branch] = true
		}
	}
	for _, dir := range r.gitDirs() {
		for _, backend := range []string{"rebase-merge", "rebase-apply"} {
			if name, err := os.ReadFile(filepath.Join(dir, backend, "head-name")); err == nil {
				busy[strings.TrimSpace(string(name))] = true
			}
		}
	}
	return busy, err
}
