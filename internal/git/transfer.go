package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Reasons why a transfer fails, to test for with [errors.Is].
var (
	// ErrDenied means that the remote wants other credentials.
	ErrDenied = errors.New("access was denied")
	// ErrWorkflowDenied means that the credentials may push, but not change a CI workflow.
	ErrWorkflowDenied = errors.New("a change to a workflow was denied")
)

// transfer runs a command that talks to a remote.
func (r *Repo) transfer(ctx context.Context, args ...string) (string, error) {
	cmd := r.Command(ctx, args...)
	if r.Config.Get("http.lowSpeedTime") == "" && os.Getenv("GIT_HTTP_LOW_SPEED_TIME") == "" {
		// By itself git waits for a silent server for ever, and we hold the lock.
		cmd.Env = append(cmd.Env, "GIT_HTTP_LOW_SPEED_LIMIT=1", "GIT_HTTP_LOW_SPEED_TIME=120")
	}
	out, err := cmd.Output()
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return out, err
	}
	failed.Stderr = HideCredentials(failed.Stderr)
	// Git has one exit status for every failure, so only its words can tell.
	denials := []string{
		"error: 401", "error: 403", "Authentication failed", "Permission denied (", "could not read Username",
		" denied to ", "permission denied for writing",
	}
	if slices.ContainsFunc(denials, func(words string) bool { return strings.Contains(failed.Stderr, words) }) {
		return out, fmt.Errorf("%w: %w", ErrDenied, err)
	}
	return out, err
}

// RemoteTips asks where a push would find the branches. Those that the remote
// lacks are left out. A remote-tracking branch cannot tell: it may be stale, or
// follow another URL.
func (r *Repo) RemoteTips(ctx context.Context, remote Remote, branches ...string) (map[string]object.ID, error) {
	if remote.Push.Effective != remote.Fetch.Effective {
		return r.listRemote(ctx, remote.Push.Effective, branches)
	}
	return r.listRemote(ctx, remote.Name, branches)
}

// listRemote returns the tips of some of a remote's branches or, with none named, of all.
func (r *Repo) listRemote(ctx context.Context, remote string, branches []string) (map[string]object.ID, error) {
	args := []string{"ls-remote", "--heads", "--", remote}
	for _, branch := range branches {
		args = append(args, BranchPrefix+branch)
	}
	out, err := r.transfer(ctx, args...)
	if err != nil {
		return nil, err
	}
	tips := map[string]object.ID{}
	for line := range strings.SplitSeq(out, "\n") {
		id, ref, _ := strings.Cut(line, "\t")
		if branch, ok := strings.CutPrefix(ref, BranchPrefix); ok &&
			(len(branches) == 0 || slices.Contains(branches, branch)) {
			if tips[branch], err = object.ParseID(id); err != nil {
				return nil, err
			}
		}
	}
	return tips, nil
}

// AskDefaultBranch returns the branch that a remote's HEAD is on, or "".
func (r *Repo) AskDefaultBranch(ctx context.Context, remote string) (string, error) {
	out, err := r.Output(ctx, "ls-remote", "--symref", remote, "HEAD")
	target, _, _ := strings.Cut(out, "\t")
	if name, found := strings.CutPrefix(target, "ref: "+BranchPrefix); found {
		return name, err
	}
	return "", err
}
