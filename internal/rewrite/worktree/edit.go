package worktree

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// PrepareEdit works out the checkout of a commit that the user is to change, as a merge with no
// conflict. All changes to tracked files wait, so that none is tested or amended with it by mistake.
func (t Tree) PrepareEdit(ctx context.Context, at *object.Commit, floor object.ID) (s *ConflictCheckout, err error) {
	s = &ConflictCheckout{
		Sides:  merge.Sides{Base: at.Tree, Ours: at.Tree, Theirs: at.Tree},
		Marked: at.Tree, Head: at.ID, Floor: floor, shown: at.Tree,
	}
	if err := t.saveIndex(ctx, s); err != nil {
		return nil, err
	}
	differs, diffErr := t.Store.Diff(s.Index, at.Tree)
	unstaged, unstagedErr := t.Repo.Unstaged(ctx)
	untracked, err := t.Repo.Untracked(ctx)
	if err := cmp.Or(diffErr, unstagedErr, err); err != nil {
		return nil, err
	}
	if err := t.refuseUnwatched(ctx, s.Index, object.Paths(differs)); err != nil {
		return nil, err
	}
	ignored, err := t.losingTheirRule(ctx, append(object.Paths(differs), unstaged...))
	if err != nil {
		return nil, err
	}
	s.Own, s.Ignored = git.Names(untracked), git.Names(ignored)
	return s, t.tryShow(ctx, s, unstaged)
}

// NewFiles lists the untracked files that have appeared while a commit is being edited. It refuses
// one that the commit or the branch has too: it may be forgotten, or be meant to go, and we would overwrite it.
func (t Tree) NewFiles(ctx context.Context, s *ConflictCheckout) ([]string, error) {
	untracked, err := t.Repo.Untracked(ctx)
	untracked = slices.DeleteFunc(untracked, s.isOwn)
	known := slices.DeleteFunc(slices.Clone(untracked), func(path string) bool {
		shown, shownErr := t.Store.Find(s.Marked, path)
		later, laterErr := t.Store.Find(s.before(), path)
		err = cmp.Or(err, shownErr, laterErr)
		return !shown.Exists() && !later.Exists()
	})
	if err != nil || len(known) == 0 {
		return untracked, err
	}
	return nil, failure.Failed.Errorf("untracked here, but part of the branch: %s", phrase.Some(known)).
		Next("to have that in the commit", t.add(known...), advice.Zerg("continue")).
		Hint("to leave it out, first move it out of the work tree")
}

// StageEdits stages the changes to tracked files, and returns the index as a tree.
// Files that were untracked before the pause count only as far as head has them.
func (t Tree) StageEdits(ctx context.Context, s *ConflictCheckout, head *object.Commit) (object.ID, error) {
	unstaged, err := t.Repo.Unstaged(ctx)
	if err == nil && len(unstaged) > 0 {
		err = t.Repo.Stage(ctx, unstaged)
	}
	if err != nil {
		return "", err
	}
	tree, err := t.Repo.IndexTree(ctx)
	if err != nil {
		return "", err
	}
	swept, err := t.ownChanges(s, tree, head.Tree)
	if err != nil {
		return "", err
	}
	return t.Store.Edit(tree, slices.DeleteFunc(swept, func(c object.Change) bool { return c.New.Exists() }))
}
