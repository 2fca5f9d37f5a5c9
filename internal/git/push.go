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

// RemoteMovedError means that a remote branch is no longer where it was seen.
type RemoteMovedError struct{ Branch string }

func (e *RemoteMovedError) Error() string { return "the remote branch " + e.Branch + " moved" }

// RemoteTips asks where a push would find the branches. Those that the remote
// lacks are left out. A remote-tracking branch cannot tell: it may be stale, or
// follow another URL.
func (r *Repo) RemoteTips(ctx context.Context, remote Remote, branches ...string) (map[string]object.ID, error) {
	args := []string{"ls-remote", "--heads", "--", remote.Name}
	if remote.Push.Effective != remote.Fetch.Effective {
		args[3] = remote.Push.Effective
	}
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
		if branch := strings.TrimPrefix(ref, BranchPrefix); slices.Contains(branches, branch) {
			if tips[branch], err = object.ParseID(id); err != nil {
				return nil, err
			}
		}
	}
	return tips, nil
}

// BranchPush sends one commit of a local branch to a branch of the remote.
type BranchPush struct {
	Local, Remote string
	// Old is where the remote branch was seen, or empty if it was not there.
	Old, New object.ID
	// Force allows the push to overwrite Old, and no other commit.
	Force bool
}

// Push moves all of the remote's branches or none, with the user's hooks and credentials.
//
// It names each commit by its id, because a branch may move while a slow hook runs.
// Git would then give the pre-push hook no branch name and refuse to push
// submodules, so those two steps run first, by name.
func (r *Repo) Push(ctx context.Context, remote Remote, branches []BranchPush) error {
	if err := r.runPrePush(ctx, remote, branches); err != nil {
		return err
	}
	options := []string{"--no-verify", "--no-follow-tags"}
	atomic := len(branches) > 1
	if atomic {
		options = append(options, "--atomic")
	}
	var byName, byID []string
	for _, b := range branches {
		ref := BranchPrefix + b.Remote
		if b.Force || atomic {
			options = append(options, fmt.Sprintf("--force-with-lease=%s:%s", ref, b.Old))
		}
		byName, byID = append(byName, BranchPrefix+b.Local+":"+ref), append(byID, string(b.New)+":"+ref)
	}
	if len(r.Config.Subsections("submodule")) > 0 && r.pushesSubmodules() {
		if err := r.push(ctx, remote, append(options, "--recurse-submodules=only"), byName); err != nil {
			return err
		}
		options = append(options, "--recurse-submodules=check")
	}
	return r.push(ctx, remote, options, byID)
}

func (r *Repo) push(ctx context.Context, remote Remote, options, refspecs []string) error {
	out, err := r.transfer(ctx, slices.Concat([]string{"push", "--porcelain"}, options, []string{"--", remote.Name}, refspecs)...)
	if ExitCode(err) < 0 {
		return err
	}
	var reasons []string
	for line := range strings.SplitSeq(HideCredentials(out), "\n") {
		fields := strings.Split(line, "\t") // flag, FROM:TO, summary
		switch {
		case len(fields) != 3 || fields[0] != "!":
		case strings.Contains(fields[2], "atomic push failed"): // another branch is the cause
		case strings.HasPrefix(fields[2], "[rejected]"):
			_, branch, _ := strings.Cut(fields[1], ":"+BranchPrefix)
			return &RemoteMovedError{branch}
		case !slices.Contains(reasons, fields[2]):
			reasons = append(reasons, fields[2])
		}
	}
	if len(reasons) == 0 {
		return err
	}
	err = fmt.Errorf("%w\n%s", err, strings.Join(reasons, "\n"))
	if strings.Contains(err.Error(), "to create or update workflow") {
		return fmt.Errorf("%w: %w", ErrWorkflowDenied, err)
	}
	return err
}

// pushesSubmodules reports whether git push would first push the submodules'
// commits. Two settings say so, and the one that git read last counts.
func (r *Repo) pushesSubmodules() bool {
	for _, entry := range slices.Backward(r.Config.entries) {
		switch entry.key {
		case "push.recursesubmodules":
			return entry.value == "on-demand"
		case "submodule.recurse":
			on, _ := r.Config.Bool(entry.key, false) // git push reports a bad value
			return on
		}
	}
	return false
}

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
	denials := []string{"error: 401", "error: 403", "Authentication failed", "Permission denied (", "could not read Username", " denied to "}
	if slices.ContainsFunc(denials, func(words string) bool { return strings.Contains(failed.Stderr, words) }) {
		return out, fmt.Errorf("%w: %w", ErrDenied, err)
	}
	return out, err
}

// SetUpstream makes a branch track a remote's branch, as push -u does.
func (r *Repo) SetUpstream(ctx context.Context, branch, remote, name string) error {
	_, err := r.Output(ctx, "config", "--", "branch."+branch+".merge", BranchPrefix+name)
	if err == nil {
		_, err = r.Output(ctx, "config", "--", "branch."+branch+".remote", remote)
	}
	return err
}
