package txn

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// follower is a work tree whose files go along with its branch.
type follower struct {
	worktree.Tree
	update worktree.Update
	// oldTip is the commit that it has checked out.
	oldTip object.ID
}

// findFollowers works out what an operation does to each work tree.
func findFollowers(ctx context.Context, trees WorkTrees, refs git.Refs, entry oplog.Entry) ([]follower, error) {
	if len(entry.Files) == 0 {
		return nil, nil
	}
	tops, err := trees.Tops(ctx)
	if err != nil {
		return nil, err
	}
	var followers []follower
	for _, branch := range slices.Sorted(maps.Keys(tops)) {
		if !slices.ContainsFunc(entry.Files, func(m oplog.FileMove) bool { return m.Branch == git.Name(branch) }) {
			continue
		}
		update, err := updateFor(trees.store, refs, branch, entry)
		if err != nil {
			return nil, err
		}
		if update.From == update.Files && update.From == update.Index && update.Leaves == "" {
			continue
		}
		tree, err := trees.Open(ctx, branch, tops[branch])
		if err != nil {
			return nil, err
		}
		followers = append(followers, follower{tree, update, refs[git.BranchPrefix+branch].ID})
	}
	return followers, nil
}

// switchedTo names the branch that a work tree goes to, if it leaves its own.
func switchedTo(followers []follower, repo *git.Repo) string {
	for _, f := range followers {
		if f.update.Leaves != "" && f.Repo == repo {
			return string(f.update.Branch)
		}
	}
	return ""
}

// updateFor adds up the moves that concern a work tree on a branch.
func updateFor(store *odb.Store, refs git.Refs, branch string, entry oplog.Entry) (u worktree.Update, err error) {
	tip, err := store.Commit(refs[git.BranchPrefix+branch].ID)
	if err != nil {
		return u, err
	}
	u = worktree.Update{Branch: git.Name(branch), From: tip.Tree, Files: tip.Tree, Index: tip.Tree}
	for _, m := range entry.Files {
		if m.Branch != u.Branch {
			continue
		}
		if m.Staged == m.From && u.Index == tip.Tree { // the index is known to differ from the tip
			staged, err := store.Commit(m.Staged)
			if err != nil {
				return u, err
			}
			u.From, u.Files, u.Index = staged.Tree, staged.Tree, staged.Tree
		}
		if u.Index, err = moved(store, u.Index, m); err == nil && !m.IndexOnly {
			u.Files, err = moved(store, u.Files, m)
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
	u.Tip = refs[name].ID
	if i := slices.IndexFunc(entry.Refs, func(r git.RefUpdate) bool { return r.Name == name }); i >= 0 {
		u.Tip = entry.Refs[i].New
	}
	return u, nil
}

// moved returns a tree after a move. It is a merge because an undo may go back
// past an absorb, whose hunks must stay in the files.
func moved(store *odb.Store, tree object.ID, m oplog.FileMove) (object.ID, error) {
	ends, err := store.Commits([]object.ID{m.From, m.To})
	if err != nil {
		return "", err
	}
	merged, err := store.MergeTrees(ends[0].Tree, tree, ends[1].Tree)
	if err == nil && !merged.Clean {
		err = failure.Failed.Errorf("the files cannot go back that far, since later operations changed %s",
			phrase.Some(merged.Paths())).
			With(OldHistory(m.To))
	}
	return merged.Tree, err
}

func treesOf(followers []follower) (trees []object.ID) {
	for _, f := range followers {
		trees = append(trees, f.update.Trees()...)
	}
	return trees
}

// OldHistory is the way to a tip that an undo cannot go back to.
func OldHistory(tip object.ID) advice.Hint {
	return advice.Next("to get the old history beside it",
		advice.Git("branch", "before-rewrite-"+tip.Short(), string(tip)))
}

// permitOtherWorkTrees refuses to change another work tree unless the user has allowed that, for this
// operation or for the one that it takes back. It returns the moves as they go in the log.
func permitOtherWorkTrees(
	ctx context.Context, t *Txn, moves []oplog.FileMove, followers []follower,
) ([]oplog.FileMove, error) {
	allowed, err := t.MayChangeOtherWorkTrees()
	moves = slices.Clone(moves)
	for _, f := range followers {
		if f.Repo == t.Repo || err != nil {
			continue
		}
		branch := cmp.Or(f.update.Leaves, f.update.Branch)
		for i, m := range moves {
			if m.Branch != branch {
				continue
			}
			if moves[i].AnyWorkTree = m.AnyWorkTree || allowed; !moves[i].AnyWorkTree {
				return nil, failure.Failed.Errorf("%s would move, and is checked out in %s", branch, f.Repo.WorkTree).
					With(AgainWithWorkTrees(ctx))
			}
		}
	}
	return moves, err
}

// tryAll works out how uncommitted changes come along, and fails if a work tree could not follow.
func tryAll(ctx context.Context, trees WorkTrees, followers []follower) (err error) {
	for i, f := range followers {
		if followers[i].update, err = f.Plan(ctx, f.update); err != nil {
			return trees.ExplainInTheWay(f.Tree, err)
		}
	}
	return nil
}

// follow updates a work tree whose branch has moved, so nothing here is an error.
// Its note also has the branches' records, and so stays until awaitRecords returns.
func (f follower) follow(ctx context.Context, awaitRecords func()) (notices []advice.Notice) {
	kept, err := f.Apply(ctx, f.update)
	if awaitRecords(); err == nil {
		f.Forget()
	} else {
		notices = append(notices, codeFilesBehind.Noticef(
			"%s has moved, but its files have not: %v; mend that, and the next git-zerg command there will finish it",
			f.update.Branch, err))
	}
	if len(kept) > 0 {
		notices = append(notices, codeFilesKept.Noticef(
			"these files were changed while %s moved, and stay as they are, without what came in: %s",
			f.update.Branch, phrase.Some(kept)).With(f.MergedVersions(f.update, kept)...))
	}
	return notices
}
