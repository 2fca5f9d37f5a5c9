package git

import (
	"context"
	"path/filepath"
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
