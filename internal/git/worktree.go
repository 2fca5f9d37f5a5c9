package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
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

// Whereabouts says which work tree has which branch. It starts no git if there is only one.
func (r *Repo) Whereabouts(ctx context.Context) (w advice.Whereabouts, err error) {
	w = advice.Whereabouts{Current: r.Branch, Tops: map[string]string{r.Branch: r.WorkTree}}
	if r.HasLinkedWorkTrees() {
		w.Tops, err = WorkTreesByBranch(ctx, r.CommonDir)
	}
	return w, err
}

// IsAddedWorkTree reports whether a work tree was added to the repository, and is not the one that holds it.
func IsAddedWorkTree(top string) bool {
	if top == "" {
		return false
	}
	if info, err := os.Stat(filepath.Join(top, ".git")); err != nil || info.IsDir() {
		return err != nil
	}
	link, _ := os.ReadFile(filepath.Join(top, ".git")) // a submodule's names a folder under modules/
	return filepath.Base(filepath.Dir(string(link))) == "worktrees"
}

// MainWorkTree returns the top of the work tree that holds the repository, or "" if none does, as in a bare one.
func (r *Repo) MainWorkTree() string {
	if filepath.Base(r.CommonDir) != ".git" || r.Config.Get("core.bare") == "true" {
		return ""
	}
	return filepath.Dir(r.CommonDir)
}

// RemoveWorkTree deletes an added work tree, with its ignored files, unless it has uncommitted work.
func (r *Repo) RemoveWorkTree(ctx context.Context, top string) error {
	if exists(top) {
		if err := r.refuseHiddenWork(ctx, top); err != nil {
			return err
		}
	}
	// Git's own look for untracked files heeds this setting.
	_, err := r.Output(ctx, "-c", "status.showUntrackedFiles=normal", "worktree", "remove", top)
	if err != nil && r.hasUncommittedFiles(ctx, top) { // git's own advice is --force, which would destroy them
		return errors.New("it has uncommitted or untracked files; commit, move or delete them, and run this again")
	}
	return err
}

// hasUncommittedFiles reports whether another work tree is known to have changed or untracked files.
func (r *Repo) hasUncommittedFiles(ctx context.Context, top string) bool {
	other, err := r.OtherWorkTree(ctx, top)
	if err != nil {
		return false
	}
	changed, _ := other.UncommittedPaths(ctx)
	untracked, _ := other.Untracked(ctx)
	return len(changed)+len(untracked) > 0
}

// refuseHiddenWork fails if a work tree may hold work that `git worktree remove` does not look for.
func (r *Repo) refuseHiddenWork(ctx context.Context, top string) error {
	out, err := r.Output(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return err
	}
	for _, field := range splitNUL(out) {
		path, ok := strings.CutPrefix(field, "worktree ")
		if ok && strings.HasPrefix(filepath.Clean(path), top+string(filepath.Separator)) && exists(path) {
			return fmt.Errorf("the work tree %s is inside it", path)
		}
	}
	other, err := r.OtherWorkTree(ctx, top)
	if err != nil {
		return err
	}
	unwatched, err := other.Unwatched(ctx)
	for _, path := range slices.Sorted(maps.Keys(unwatched)) {
		if exists(filepath.Join(top, path)) { // one that a sparse checkout leaves out does not
			return fmt.Errorf("git status would hide a change to %s, by assume-unchanged or skip-worktree", path)
		}
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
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
		ofWorkTree := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
		return slices.Contains(ofWorkTree, name)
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
