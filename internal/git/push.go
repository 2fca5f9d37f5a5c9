package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// RemoteMovedError means that a remote branch is no longer where it was seen.
type RemoteMovedError struct{ Branch string }

func (e *RemoteMovedError) Error() string { return "the remote branch " + e.Branch + " moved" }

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
	args := slices.Concat([]string{"push", "--porcelain"}, options, []string{"--", remote.Name}, refspecs)
	out, err := r.transfer(ctx, args...)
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
	if refusesForce().MatchString(err.Error()) {
		return fmt.Errorf("%w: %w", ErrForceDenied, err)
	}
	return err
}

// ErrForceDenied means that the remote takes no forced push to a branch.
var ErrForceDenied = errors.New("the server refuses a forced push")

// refusesForce matches how git, GitHub, GitLab and Gitea say so.
var refusesForce = phrase.Pattern(`(?i)non-fast-forward|force[d -]+push`)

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
