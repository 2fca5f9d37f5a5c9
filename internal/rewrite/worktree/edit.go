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
	taken := t.takenIn(differs, untracked)
	untracked = slices.DeleteFunc(untracked, func(path string) bool { return slices.Contains(taken, path) })
	s.Own, s.Ignored = git.Names(untracked), git.Names(ignored)
	return s, t.tryShow(ctx, s, append(unstaged, taken...))
}

// takenIn lists the untracked files that some changes add just as they are, as when an earlier
// stop has put them in a commit. They are not in the way, but wait like any other change.
func (t Tree) takenIn(changes []object.Change, untracked []string) (paths []string) {
	for _, c := range changes {
		if !c.Old.Exists() && t.holds(c.Path, c.New) && slices.Contains(untracked, c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths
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

// StageEdits stages the changes to tracked files, and returns the index as a tree. It takes out
// the files that were ignored before the pause, which `git add -A` stages if the commit lacks their rule.
func (t Tree) StageEdits(ctx context.Context, s *ConflictCheckout) (tree object.ID, ignored []string, err error) {
	unstaged, err := t.Repo.Unstaged(ctx)
	if err == nil && len(unstaged) > 0 {
		err = t.Repo.Stage(ctx, unstaged)
	}
	if err != nil {
		return "", nil, err
	}
	staged, err := t.Repo.IndexTree(ctx)
	if err != nil {
		return "", nil, err
	}
	if tree, ignored, err = t.WithoutIgnored(s, staged); err != nil {
		return "", nil, err
	}
	return tree, ignored, t.setIndex(ctx, staged, tree)
}

// WithoutIgnored returns a tree without the files that were ignored before the pause, and those that it had.
func (t Tree) WithoutIgnored(s *ConflictCheckout, tree object.ID) (object.ID, []string, error) {
	swept, err := t.ownChanges(&ConflictCheckout{Ignored: s.Ignored}, tree, s.Marked)
	if err != nil {
		return "", nil, err
	}
	swept = slices.DeleteFunc(swept, func(c object.Change) bool { return c.New.Exists() })
	tree, err = t.Store.Edit(tree, swept)
	return tree, object.Paths(swept), err
}

// OwnIn lists the files of a tree that were untracked before the pause.
func (t Tree) OwnIn(s *ConflictCheckout, tree object.ID) ([]string, error) {
	own, err := t.ownChanges(s, s.Marked, tree)
	return object.Paths(own), err
}

// LeftInPlace lists the files that a later tree lacks, and that are in the work tree all the same.
func (t Tree) LeftInPlace(from, to object.ID) (paths []string, err error) {
	changes, err := t.Store.Diff(from, to)
	for _, c := range changes {
		if !c.New.Exists() && t.hasFile(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths, err
}
