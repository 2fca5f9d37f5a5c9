package txn

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
)

// Staged stands for the user's own index in [Txn.VerifyContent].
const Staged object.ID = ""

// VerifyContent runs the pre-commit hook, which may refuse. Call it before content from the index
// or the work tree first goes into a commit. tree is that content: the hook finds it staged, against HEAD.
//
// A hook may stage more, as a formatter does. So the tree is returned as the hook has left it,
// and a caller that passes [Staged] reads the index only afterwards.
func (t *Txn) VerifyContent(ctx context.Context, tree object.ID) (object.ID, error) {
	if t.DryRun || t.Options.NoVerify || !t.Repo.HasHook(git.PreCommit) {
		return tree, nil
	}
	repo, err := withStaged(ctx, t, tree)
	if err != nil {
		return "", err
	}
	t.User.LendTerminal()
	if err := repo.WithEnv("GIT_EDITOR=:").RunHook(ctx, git.PreCommit, "", t.User.Output()); err != nil {
		return "", failure.Failed.Errorf("the changes were refused by %w", err).
			Hint("mend what it found, or skip the hook with --no-verify")
	}
	if tree == Staged {
		return tree, nil
	}
	return repo.IndexTree(ctx)
}

// VerifyMerge runs the pre-merge-commit hook, which may refuse. It finds the merged tree staged.
// As with git merge, what it stages itself does not go into the commit.
func (t *Txn) VerifyMerge(ctx context.Context, name string, tree object.ID) error {
	if t.DryRun || t.Options.NoVerify || !t.Repo.HasHook(git.PreMerge) {
		return nil
	}
	repo, err := withStaged(ctx, t, tree)
	if err != nil {
		return err
	}
	t.User.LendTerminal()
	if err := repo.WithEnv("GIT_EDITOR=:").RunHook(ctx, git.PreMerge, "", t.User.Output()); err != nil {
		return failure.Failed.Errorf("the merge of %s was refused by %w", name, err).
			With(advice.Again{With: "--no-verify"}.Hint(ctx, "to skip the hook"))
	}
	return nil
}

// withStaged returns the repository with an index that holds a tree.
func withStaged(ctx context.Context, t *Txn, tree object.ID) (*git.Repo, error) {
	if tree == Staged {
		return t.Repo.WithEnv("GIT_INDEX_FILE=" + t.Repo.IndexFile()), nil
	}
	dir, err := t.Space.Dir("index")
	if err == nil {
		err = t.Store.Write([]object.ID{tree})
	}
	if err != nil {
		return nil, err
	}
	return t.Repo.WithIndexOf(ctx, tree, filepath.Join(dir, "index"))
}

// VerifyRebase runs the pre-rebase hook, which may refuse.
func (t *Txn) VerifyRebase(ctx context.Context, args ...string) error {
	if t.DryRun || t.Options.NoVerify || t.Options.ToBranch != "" {
		return nil
	}
	if err := runHook(ctx, t, git.PreRebase, "", args...); err != nil {
		return failure.Failed.Errorf("the rewrite was refused by %w", err).Hint("skip the hook with --no-verify")
	}
	return nil
}

// runPostRewrite runs post-rewrite. The refs have moved by now, so nothing here is an error.
func runPostRewrite(ctx context.Context, t *Txn, rewritten []commits.Rewritten) {
	if t.Options.ToBranch != "" || len(rewritten) == 0 || !t.Repo.HasHook(git.PostRewrite) {
		return
	}
	path, err := writePairs(t.Space, rewritten)
	if err == nil {
		err = runHook(ctx, t, git.PostRewrite, path, "rebase")
	}
	if err != nil {
		t.User.Notify(codeHookFailed.Noticef("the rewrite is done, but post-rewrite failed: %v", err))
	}
}

// runPostFiles runs the hooks that look after a work tree whose files have changed, such as by installing
// what they need. As after a pull, post-merge follows a sync, and post-checkout all but its fast-forward.
func runPostFiles(ctx context.Context, t *Txn, f follower) {
	merges := t.Command == report.CommandSync && f.Repo.HasHook(git.PostMerge)
	checksOut := f.Repo.HasHook(git.PostCheckout)
	if !merges && !checksOut || f.update.From == f.update.Files && f.update.Leaves == "" {
		return
	}
	if unfinished, _ := worktree.Noted(f.Repo); unfinished != nil { // the user has been told
		return
	}
	t.User.LendTerminal()
	err := f.Repo.SetRef(ctx, "ORIG_HEAD", f.oldTip) // by which such hooks tell what has changed
	if err == nil && checksOut && t.Command == report.CommandSync && f.update.Leaves == "" {
		var forward bool
		forward, err = f.Repo.Contains(ctx, []object.ID{f.update.Tip}, f.oldTip)
		checksOut = !forward
	}
	if checksOut {
		args := []string{string(f.oldTip), string(f.update.Tip), wholeBranch}
		err = cmp.Or(err, f.Repo.RunHook(ctx, git.PostCheckout, "", t.User.Output(), args...))
	}
	if merges {
		const noSquash = "0"
		err = cmp.Or(err, f.Repo.RunHook(ctx, git.PostMerge, "", t.User.Output(), noSquash))
	}
	if err != nil {
		t.User.Notify(codeHookFailed.Noticef("the files are updated, but a hook failed: %v", err))
	}
}

// AfterCheckout runs post-checkout, once the files have gone to a commit that is to be edited, or back from it.
func (t *Txn) AfterCheckout(ctx context.Context, from, to object.ID) {
	if err := runHook(ctx, t, git.PostCheckout, "", string(from), string(to), wholeBranch); err != nil {
		t.User.Notify(codeHookFailed.Noticef("the files are updated, but a hook failed: %v", err))
	}
}

// wholeBranch tells post-checkout that more than single files were checked out.
const wholeBranch = "1"

func runHook(ctx context.Context, t *Txn, hook git.Hook, stdin string, args ...string) error {
	if t.Repo.HasHook(hook) {
		t.User.LendTerminal()
	}
	return t.Repo.RunHook(ctx, hook, stdin, t.User.Output(), args...)
}

// writePairs writes the input of post-rewrite, and returns its path.
func writePairs(space *scratch.Space, rewritten []commits.Rewritten) (string, error) {
	var list strings.Builder
	for _, pair := range rewritten {
		fmt.Fprintln(&list, pair.Old, pair.New)
	}
	f, err := space.File("hook")
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(list.String())
	return f.Name(), scratch.Unusable(cmp.Or(err, f.Close()))
}
