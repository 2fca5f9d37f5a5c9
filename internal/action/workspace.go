package action

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// openWorkspace opens the repository that the step runs in. In a container job
// another user owns the workspace, and actions/checkout trusts it only for its own step.
func openWorkspace(ctx context.Context) (*git.Repo, error) {
	repo, err := git.Open(ctx, "")
	if errors.Is(err, git.ErrOtherOwner) {
		dir, _ := os.Getwd()
		for dir, _ = filepath.EvalSymlinks(dir); inWorkspace(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			exportConfig("safe.directory", filepath.ToSlash(dir))
		}
		return git.Open(ctx, "")
	}
	if err != nil {
		return nil, failure.WithHint(err, "in a workflow, run actions/checkout before this step")
	}
	return repo, nil
}

// workspace returns the job's folder, or "" if it is not known.
func workspace() string {
	dir, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if err != nil || !filepath.IsAbs(dir) {
		return ""
	}
	return dir
}

func inWorkspace(dir string) bool {
	below, err := filepath.Rel(workspace(), dir)
	return workspace() != "" && err == nil && filepath.IsLocal(below)
}

// isCheckout tells a checkout of the workflow's from another repository on the
// runner, such as one that a test suite has made.
func isCheckout(repo *git.Repo) bool {
	return originURL(repo) != "" && (workspace() == "" || inWorkspace(repo.WorkTree))
}

// isEventRepository tells the repository that the event is about from a second one that the job checked out.
func (c *Checkout) isEventRepository() bool {
	name := strings.ToLower(os.Getenv("GITHUB_REPOSITORY"))
	url := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(originURL(c.repo)), "/"), ".git")
	return name == "" || strings.HasSuffix(url, "/"+name) || strings.HasSuffix(url, ":"+name)
}

func originURL(repo *git.Repo) string { return repo.Config.Get("remote." + remote + ".url") }
