package txn

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// FinishInterrupted updates the files of a work tree whose branch moved just before a
// crash. Every operation does so first, so this is for callers that only read.
func FinishInterrupted(ctx context.Context, caller Caller) error {
	repo, err := git.Open(ctx, caller.Dir)
	if err != nil {
		return err
	}
	if update, err := worktree.Noted(repo); update == nil || repo.Branch == "" {
		return err
	}
	t := newTxn(repo, NewUser(caller), report.CommandSync)
	defer t.Close()
	return start(ctx, t, false)
}

func finishInterrupted(ctx context.Context, t *Txn) error {
	update, err := worktree.Noted(t.Repo)
	if update == nil || err != nil {
		return err
	}
	tree, current := t.WorkTrees().Own(), git.Name(t.Repo.Branch)
	onBranch := current == update.Branch || current == update.Leaves
	begun := update.Entry == unlogged || oplog.Has(t.Refs, update.Entry)
	if !onBranch || !begun || t.Refs[git.BranchPrefix+string(update.Branch)].ID != update.Tip {
		tree.Forget() // the refs never moved, or the user has gone on from there
		return nil
	}
	if err := finishRecords(ctx, t.Repo, update.Records); err != nil {
		return err
	}
	kept, err := tree.Apply(ctx, *update)
	if err != nil {
		return failure.WithHint(err, "an earlier command moved %s, and was cut short before it had updated the files",
			update.Branch)
	}
	tree.Forget()
	t.User.Notify(codeFinished.Noticef(
		"an earlier command was cut short after it had moved %s; the files are now up to date", update.Branch))
	if len(kept) > 0 {
		t.User.Notify(codeFilesKept.Noticef(
			"these files were changed since, and stay as they are, without what came in: %s", phrase.Some(kept)).
			With(tree.MergedVersions(*update, kept)...))
	}
	t.Repo.Branch = string(update.Branch)
	t.Refs, err = t.Repo.Refs(ctx)
	return err
}

// finishRecords makes those changes of the config that are still to be made.
func finishRecords(ctx context.Context, repo *git.Repo, records []git.ConfigChange) error {
	records = slices.DeleteFunc(records, func(c git.ConfigChange) bool { return repo.Config.Get(c.Key) != c.Old })
	if len(records) == 0 {
		return nil
	}
	if err := repo.ChangeConfig(ctx, records...); err != nil {
		return err
	}
	now, err := git.Open(ctx, repo.WorkTree)
	if err == nil {
		repo.Config = now.Config
	}
	return err
}
