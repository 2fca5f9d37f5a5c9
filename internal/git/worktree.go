package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkTreesByBranch returns the top of each work tree of a repository, by the
// short name of the branch that it has checked out.
func WorkTreesByBranch(ctx context.Context, commonDir string) (map[string]string, error) {
	out, err := atGitDir(commonDir).Output(ctx, "worktree", "list", "--porcelain", "-z")
	tops, top := map[string]string{}, ""
	for _, field := range splitNUL(out) {
		if path, ok := strings.CutPrefix(field, "worktree "); ok {
			top = filepath.Clean(path)
		} else if branch, ok := strings.CutPrefix(field, "branch "+BranchPrefix); ok {
			tops[branch] = top
		}
	}
	return tops, err
}

// BusyBranches returns the full names of the branches that a work tree has
// checked out, or is rebasing.
func (r *Repo) BusyBranches(ctx context.Context) (map[string]bool, error) {
	tops, err := WorkTreesByBranch(ctx, r.CommonDir)
	busy := map[string]bool{}
	for branch := range tops {
		busy[BranchPrefix+branch] = true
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

// OtherWorkTree returns the repository as another of its work trees sees it.
func (r *Repo) OtherWorkTree(ctx context.Context, top string) (*Repo, error) {
	other, err := (&Repo{dir: top, env: withoutWorkTree(r.env)}).discover(ctx)
	if err == nil {
		other.Config = r.Config
	}
	return other, err
}

// withoutWorkTree leaves out the variables that would point git at the user's own index and files.
func withoutWorkTree(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
}

// HasLinkedWorkTrees reports whether the repository may have more than one work tree.
func (r *Repo) HasLinkedWorkTrees() bool { return len(r.gitDirs()) > 1 }

// gitDirs lists the git directory of each work tree.
func (r *Repo) gitDirs() []string {
	dirs := []string{filepath.Clean(r.CommonDir)}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // there may be none
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
	}
	return dirs
}
