package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// RebaseTree is a throwaway work tree in which git rebase runs. HEAD is detached
// there, so a git that outlives us has no branch to move.
type RebaseTree struct {
	*Repo
	// Stdout, if set, receives what exec lines print.
	Stdout io.Writer
}

// rebaseConfig returns the options that keep the user's config from changing what
// a rebase does. Hooks, signing and notes belong to the commits that we write.
func rebaseConfig() []string {
	var options []string
	for setting := range strings.FieldsSeq(`core.hooksPath=` + os.DevNull + ` core.commentChar=# core.autocrlf=false
		core.safecrlf=false core.fsmonitor=false commit.gpgSign=false commit.cleanup=whitespace i18n.commitEncoding=UTF-8
		notes.rewrite.rebase=false notes.rewrite.amend=false rerere.enabled=false submodule.recurse=false gc.auto=0
		maintenance.auto=false diff.algorithm=histogram rebase.autoSquash=false rebase.autoStash=false rebase.updateRefs=false
		rebase.forkPoint=false rebase.rebaseMerges=false rebase.stat=false rebase.abbreviateCommands=false
		rebase.missingCommitsCheck=ignore rebase.backend=merge user.useConfigOnly=false merge.renames=true`) {
		options = append(options, "-c", setting)
	}
	return options
}

// AddRebaseTree checks a commit out in the empty directory dir. The caller
// removes dir and the tree's GitDir, even after an error.
func (r *Repo) AddRebaseTree(ctx context.Context, dir string, commit object.ID) (*RebaseTree, error) {
	tree := *r
	tree.env = withoutWorkTree(r.env)
	addArgs := append(rebaseConfig(), "worktree", "add", "-q", "--detach", dir, string(commit))
	add := tree.WithEnv("GIT_DIR="+r.GitDir).Command(ctx, addArgs...)
	tree.dir, tree.WorkTree, tree.Branch = dir, dir, ""
	tree.GitDir = filepath.Join(r.CommonDir, "worktrees", filepath.Base(dir))
	return &RebaseTree{Repo: &tree}, add.Run()
}

func (t *RebaseTree) command(ctx context.Context, args ...string) *Cmd {
	cmd := t.Command(ctx, append(rebaseConfig(), args...)...)
	cmd.Env, cmd.Stdout = append(cmd.Env, "GIT_EDITOR=:"), t.Stdout
	return cmd
}

// Start replays onto a commit the todo list that the shell command editor writes.
func (t *RebaseTree) Start(ctx context.Context, onto object.ID, editor string) error {
	cmd := t.command(ctx, "rebase", "-q", "-i", "--strategy=ort", "--empty=keep", string(onto), string(onto))
	cmd.Env = append(cmd.Env, "GIT_SEQUENCE_EDITOR="+editor)
	return cmd.Run()
}

// Continue goes on with a rebase that has stopped.
func (t *RebaseTree) Continue(ctx context.Context) error {
	return t.command(ctx, "rebase", "--continue").Run()
}

// Done returns the lines of the todo list that git has started on.
func (t *RebaseTree) Done() string {
	text, _ := os.ReadFile(filepath.Join(t.GitDir, "rebase-merge", "done"))
	return string(text)
}

// StoppedAtCommit reports whether git stopped because it could not apply a commit.
func (t *RebaseTree) StoppedAtCommit() bool {
	_, err := os.Stat(filepath.Join(t.GitDir, "rebase-merge", "stopped-sha"))
	return err == nil
}

// AmendWouldEmpty reports whether what is staged takes back all that HEAD did.
func (t *RebaseTree) AmendWouldEmpty(ctx context.Context) bool {
	stagedAs := func(rev string) bool {
		_, err := t.Output(ctx, "diff-index", "--cached", "--quiet", "--ignore-submodules=none", rev, "--")
		return err == nil
	}
	return stagedAs("HEAD^") && !stagedAs("HEAD")
}

// Amend folds what is staged into HEAD, even if that leaves it empty.
func (t *RebaseTree) Amend(ctx context.Context) error {
	return t.command(ctx, "commit", "-q", "--amend", "--no-edit", "--allow-empty", "--allow-empty-message").Run()
}

// FirstChanged returns a tracked file that differs from rev or, with none given, from the index; or "".
func (t *RebaseTree) FirstChanged(ctx context.Context, rev ...string) string {
	args := append(append([]string{"diff", "--name-only", "--no-relative", "-z"}, rev...), "--")
	out, _ := t.command(ctx, args...).Output()
	path, _, _ := strings.Cut(out, "\x00")
	return path
}

// NewObjects lists the objects that HEAD needs and the old commits do not.
func (t *RebaseTree) NewObjects(ctx context.Context, old []object.ID) ([]object.ID, error) {
	var known strings.Builder
	for _, id := range old {
		fmt.Fprintf(&known, "^%s\n^%[1]s^{tree}\n", id)
	}
	out, err := t.Command(ctx, "rev-list", "--objects", "--no-object-names", "--missing=allow-promisor",
		"HEAD", "--stdin", "--").Input(known.String()).Output()
	return idsIn(out), err
}

// Trees returns the tree of each commit above onto, oldest first.
func (t *RebaseTree) Trees(ctx context.Context, onto object.ID) ([]object.ID, error) {
	out, err := t.Output(ctx, "rev-list", "--reverse", "--no-commit-header", "--format=%T", "--encoding=UTF-8",
		"HEAD", "^"+string(onto), "--")
	if err != nil {
		return nil, fmt.Errorf("read the rebased commits: %w", err)
	}
	return idsIn(out), nil
}
