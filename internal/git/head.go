package git

import (
	"context"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// CurrentBranch returns the branch to work on. It fails if HEAD is detached or
// git is in the middle of an operation.
func (r *Repo) CurrentBranch(ctx context.Context) (string, error) {
	if err := r.RefuseInProgress(ctx); err != nil {
		return "", err
	}
	if r.Branch == "" {
		if pause, paused := r.Pauses()[filepath.Clean(r.GitDir)]; paused {
			return "", r.pausedError(r.GitDir, pause)
		}
		return "", failure.Failed.Errorf("HEAD is detached, so there is no branch to work on; %w",
			failure.ErrUnchanged).
			Next("to switch to your branch", advice.Git("switch").Needing("NAME")).
			Next("to start one here", advice.Git("switch", "-c").Needing("NAME"))
	}
	return r.Branch, nil
}

// RefuseInProgress fails if git is in the middle of a rebase, a merge or the like.
func (r *Repo) RefuseInProgress(ctx context.Context) error {
	op := r.inProgress(ctx)
	if op == "" {
		return nil
	}
	return failure.Failed.Errorf("a git %s is in progress; %w", op, failure.ErrUnchanged).
		Next("to finish it", advice.Git(op, "--continue")).
		Next("to give it up", advice.Git(op, "--abort"))
}

func (r *Repo) inProgress(ctx context.Context) string {
	reftable := r.Config.Get("extensions.refStorage") == "reftable"
	for _, state := range []struct {
		name, command string
		isRef         bool
	}{
		{"rebase-merge", "rebase", false},
		{"rebase-apply/applying", "am", false},
		{"rebase-apply", "rebase", false},
		{"MERGE_HEAD", "merge", false},
		{"CHERRY_PICK_HEAD", "cherry-pick", true},
		{"REVERT_HEAD", "revert", true},
	} {
		_, err := os.Lstat(filepath.Join(r.GitDir, state.name))
		if err != nil && state.isRef && reftable {
			_, err = r.Output(ctx, "rev-parse", "-q", "--verify", state.name)
		}
		if err == nil {
			return state.command
		}
	}
	return ""
}

// DetachHead points HEAD at a commit, and leaves the index and the files alone.
func (r *Repo) DetachHead(ctx context.Context, commit object.ID, reason string) error {
	update := "option no-deref\x00update HEAD\x00" + string(commit) + "\x00\x00"
	return r.updateRefCommand(ctx, reason).Input(update).Run()
}

// AttachHead points HEAD at a branch, and leaves the index and the files alone.
func (r *Repo) AttachHead(ctx context.Context, branch, reason string) error {
	return r.onIndex(ctx, "", "symbolic-ref", "-m", reason, "HEAD", BranchPrefix+branch)
}

// Visit creates a branch at a commit and switches to it. The function that it
// returns switches back, and deletes the branch.
func (r *Repo) Visit(
	ctx context.Context, branch string, commit object.ID,
) (leave func(context.Context) error, err error) {
	back := []string{"switch", "--quiet", "--no-guess", r.Branch}
	if r.Branch == "" {
		at, err := r.ResolveCommit(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		back = []string{"switch", "--quiet", "--detach", string(at)}
	}
	if _, err := r.Output(ctx, "switch", "--quiet", "--no-track", "--create="+branch, string(commit)); err != nil {
		return nil, err
	}
	r.Branch = branch
	return func(ctx context.Context) error {
		if _, err := r.Output(ctx, back...); err != nil {
			return err
		}
		return r.DeleteRefs(ctx, []string{BranchPrefix + branch})
	}, nil
}
