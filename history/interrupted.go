package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// FinishInterrupted updates the files of a work tree whose branch moved just before
// a crash. Every operation does so first, so this is for callers that only read.
//
// Of opts, it heeds Dir, Feature, Wait and Warn.
func FinishInterrupted(ctx context.Context, opts Options) error {
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return err
	}
	if update, err := worktree.Noted(repo); update == nil || repo.Branch == "" {
		return err
	}
	_, err = withSession(ctx, newOperation(CommandSync), opts, func(*session) error { return nil })
	return err
}

// finishInterrupted updates the files of a work tree whose branch moved just before a crash.
func (s *session) finishInterrupted(ctx context.Context) error {
	update, err := worktree.Noted(s.repo)
	if update == nil || err != nil {
		return err
	}
	tree := s.ownWorkTree()
	onBranch := git.Name(s.repo.Branch) == update.Branch || git.Name(s.repo.Branch) == update.Leaves
	if !onBranch || s.refs[update.Entry].ID == "" || s.refs[git.BranchPrefix+string(update.Branch)].ID != update.Tip {
		tree.Forget() // the refs never moved, or the user has gone on from there
		return nil
	}
	kept, err := tree.Apply(ctx, *update)
	if err != nil {
		return failure.WithHint(err, "an earlier command moved %s, and was cut short before it had updated the files", update.Branch)
	}
	s.warnf("an earlier command was cut short after it had moved %s; the files are now up to date", update.Branch)
	if len(kept) > 0 {
		s.warnf("these files were changed since, and stay as they are, without what came in: %s", phrase.Some(kept))
	}
	s.repo.Branch = string(update.Branch)
	s.refs, err = s.repo.Refs(ctx)
	return err
}
