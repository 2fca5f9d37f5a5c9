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
	// ErrRemoteMoved means that the remote branch is not where it was seen.
	ErrRemoteMoved = errors.New("the remote branch moved")
	// ErrDenied means that the remote wants other credentials.
	ErrDenied = errors.New("access was denied")
)

// RemoteTip asks where a push would find a branch, and returns "" if nowhere.
// A remote-tracking branch cannot tell: it is stale, or follows another URL.
func (r *Repo) RemoteTip(ctx context.Context, remote Remote, branch string) (object.ID, error) {
	where, ref := remote.Name, BranchPrefix+branch
	if remote.Push.Effective != remote.Fetch.Effective {
		where = remote.Push.Effective
	}
	out, err := r.transfer(ctx, "ls-remote", "--heads", "--", where, ref)
	for line := range strings.SplitSeq(out, "\n") {
		if id, name, _ := strings.Cut(line, "\t"); name == ref && err == nil {
			return object.ParseID(id)
		}
	}
	return "", err
}

// PushRequest sends one commit to one branch.
type PushRequest struct {
	Remote Remote
	Branch string
	Tip    object.ID
	// Lease is the one commit that may be overwritten. Without it the push
	// must be a fast-forward.
	Lease object.ID
}

// Push runs git push, with the user's hooks and credentials.
func (r *Repo) Push(ctx context.Context, p PushRequest) error {
	ref := BranchPrefix + p.Branch
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if p.Lease != "" {
		args = append(args, fmt.Sprintf("--force-with-lease=%s:%s", ref, p.Lease))
	}
	out, err := r.transfer(ctx, append(args, "--", p.Remote.Name, string(p.Tip)+":"+ref)...)
	if ExitCode(err) < 0 {
		return err
	}
	var said []string // by the pre-push hook, or about the ref
	for line := range strings.SplitSeq(HideCredentials(out), "\n") {
		fields := strings.Split(line, "\t")
		switch refused := len(fields) == 3 && fields[0] == "!"; {
		case refused && strings.HasPrefix(fields[2], "[rejected]"):
			return ErrRemoteMoved
		case refused:
			said = append(said, fields[2])
		case line != "" && line != "Done" && !strings.HasPrefix(line, "To "):
			said = append(said, line)
		}
	}
	if len(said) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", err, strings.Join(said, "\n"))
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

// FormerTips returns the commits that a branch has pointed at, by its reflog.
func (r *Repo) FormerTips(ctx context.Context, branch string) ([]object.ID, error) {
	ref := BranchPrefix + branch
	out, err := r.Output(ctx, "rev-list", "--walk-reflogs", ref, "--")
	if err != nil {
		return nil, err
	}
	var tips []object.ID
	for id := range strings.FieldsSeq(out) {
		tips = append(tips, object.ID(id))
	}
	// The walk gives what each entry moved to. Once older entries have expired,
	// the tip before a rewrite is left only as what the oldest moved from.
	oldest, err := r.ResolveCommit(ctx, fmt.Sprintf("%s@{%d}", ref, len(tips)))
	if oldest != "" {
		tips = append(tips, oldest)
	}
	return tips, err
}

// Contains reports whether commit is one of the tips, or an ancestor of one.
// A commit that this repository lacks is neither.
func (r *Repo) Contains(ctx context.Context, tips []object.ID, commit object.ID) (bool, error) {
	if slices.Contains(tips, commit) {
		return true, nil
	}
	if id, err := r.ResolveCommit(ctx, string(commit)); id == "" {
		return false, err
	}
	input := string(commit) + "\n" + strings.Join(not(tips), "\n") + "\n"
	out, err := r.Command(ctx, "rev-list", "--max-count=1", "--stdin").Input(input).Output()
	return err == nil && out == "", err
}
