package history

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// follower is a work tree whose files go along with its branch.
type follower struct {
	worktree.Tree
	update worktree.Update
}

// followers works out what an operation does to each work tree.
func (s *session) followers(ctx context.Context, entry oplog.Entry) (followers []follower, err error) {
	if len(entry.Files) == 0 {
		return nil, nil
	}
	tops, err := s.workTreeTops(ctx)
	if err != nil {
		return nil, err
	}
	for _, branch := range slices.Sorted(maps.Keys(tops)) {
		if !slices.ContainsFunc(entry.Files, func(m oplog.FileMove) bool { return m.Branch == git.Name(branch) }) {
			continue
		}
		update, err := s.updateFor(branch, entry)
		if err != nil {
			return nil, err
		}
		if update.From == update.Files && update.From == update.Index && update.Leaves == "" {
			continue
		}
		tree, err := s.workTree(ctx, branch, tops[branch])
		if err != nil {
			return nil, err
		}
		if update.Leaves != "" && tree.Repo == s.repo {
			s.result.SwitchedTo = string(update.Branch)
		}
		followers = append(followers, follower{tree, update})
	}
	return followers, nil
}

// workTreeTops returns the top of each work tree, by the branch that it has checked out.
func (s *session) workTreeTops(ctx context.Context) (map[string]string, error) {
	if !s.repo.HasLinkedWorkTrees() {
		return map[string]string{s.repo.Branch: s.repo.WorkTree}, nil
	}
	return git.WorkTreesByBranch(ctx, s.repo.CommonDir)
}

func (s *session) ownWorkTree() worktree.Tree { return worktree.Tree{Repo: s.repo, Store: s.store} }

func (s *session) workTree(ctx context.Context, branch, top string) (tree worktree.Tree, err error) {
	tree = s.ownWorkTree()
	if branch != s.repo.Branch {
		if tree.Repo, err = s.repo.OtherWorkTree(ctx, top); err != nil {
			return tree, failure.Failed.Errorf("%s is checked out in %s, which cannot be opened", branch, top).Hint("if that is gone, run: git worktree prune")
		}
	}
	return tree, nil
}

// updateFor adds up the moves that concern a work tree on a branch.
func (s *session) updateFor(branch string, entry oplog.Entry) (u worktree.Update, err error) {
	tip, err := s.store.Commit(s.refs[git.BranchPrefix+branch].ID)
	if err != nil {
		return u, err
	}
	u = worktree.Update{Branch: git.Name(branch), From: tip.Tree, Files: tip.Tree, Index: tip.Tree}
	for _, m := range entry.Files {
		if m.Branch != u.Branch {
			continue
		}
		if u.Index, err = s.moved(u.Index, m); err == nil && !m.IndexOnly {
			u.Files, err = s.moved(u.Files, m)
		}
		if err != nil {
			return u, err
		}
		if m.SwitchTo != "" {
			u.Branch = m.SwitchTo
		}
	}
	if u.Branch != git.Name(branch) {
		u.Leaves = git.Name(branch)
	}
	name := git.BranchPrefix + string(u.Branch)
	u.Tip = s.refs[name].ID
	if i := slices.IndexFunc(entry.Refs, func(r git.RefUpdate) bool { return r.Name == name }); i >= 0 {
		u.Tip = entry.Refs[i].New
	}
	return u, nil
}

// moved returns a tree after a move. It is a merge because an undo may go back
// past an absorb, whose hunks must stay in the files.
func (s *session) moved(tree object.ID, m oplog.FileMove) (object.ID, error) {
	ends, err := s.store.Commits([]object.ID{m.From, m.To})
	if err != nil {
		return "", err
	}
	merged, err := s.store.MergeTrees(ends[0].Tree, tree, ends[1].Tree)
	if err == nil && !merged.Clean {
		err = failure.Failed.Errorf("the files cannot go back that far, since later operations changed %s", phrase.Some(merged.Paths())).
			Hint("to get the old history beside it, run: git branch before-rewrite-%s %s", m.To.Short(), m.To)
	}
	return merged.Tree, err
}

func treesOf(followers []follower) (trees []object.ID) {
	for _, f := range followers {
		trees = append(trees, f.update.Files, f.update.Index)
	}
	return trees
}

// tryAll fails if a work tree could not follow.
func (s *session) tryAll(ctx context.Context, followers []follower) error {
	for _, f := range followers {
		if err := f.Try(ctx, f.update); err != nil {
			return s.explainInTheWay(f.Repo, err)
		}
	}
	return nil
}

func (s *session) explainInTheWay(tree *git.Repo, err error) error {
	blocked, inTheWay := errors.AsType[*worktree.InTheWay](err)
	if !inTheWay {
		return err
	}
	if blocked.Ignored {
		var moves []string
		for _, path := range blocked.Paths {
			path = filepath.ToSlash(filepath.Join(tree.WorkTree, path))
			moves = append(moves, "mv -n "+phrase.Quote(path)+" "+phrase.Quote(path+".mine"))
		}
		return failure.Failed.Errorf("%w", err).Hint("to put yours aside before you try again, run: %s", strings.Join(moves, " && "))
	}
	stash := "git stash"
	if tree.WorkTree != s.repo.WorkTree {
		stash = "git -C " + phrase.Quote(tree.WorkTree) + " stash"
	}
	return failure.Failed.Errorf("%w", err).
		Hint("commit them, or put them aside with `%s --include-untracked`; then run the command again", stash).
		Hint("afterwards, get them back with `%s pop`", stash)
}

// follow updates a work tree whose branch has moved, so nothing here is an error.
func (s *session) follow(ctx context.Context, f follower) {
	s.progress("updating files", 0, 0)
	kept, err := f.Apply(ctx, f.update)
	if err != nil {
		s.warnf("%s has moved, but its files have not: %v; mend that, and the next git zerg command there will finish it", f.update.Branch, err)
	}
	if len(kept) > 0 {
		s.warnf("these files were changed while %s moved, and stay as they are, without what came in: %s", f.update.Branch, phrase.Some(kept))
	}
}
