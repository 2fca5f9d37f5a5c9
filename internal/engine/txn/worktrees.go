package txn

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// MayChangeOtherWorkTrees reports whether the user lets the operation move files where someone else may be at work.
func (t *Txn) MayChangeOtherWorkTrees() (bool, error) {
	return t.Options.WorkTrees.IsOnBySetting(t.Repo.Config, "workTrees", false)
}

// AgainWithWorkTrees is the hint of a command that was refused for lack of that leave.
func AgainWithWorkTrees(ctx context.Context) advice.Hint {
	return advice.Again{With: "--work-trees"}.Hint(ctx, "if nobody is at work there")
}

// WorkTrees finds and opens the work trees of a repository.
type WorkTrees struct {
	repo  *git.Repo
	store *odb.Store
	// again runs the operation once more, if a command is known to.
	again *advice.Command
}

// again returns the command that runs the operation once more, or nil.
func (t *Txn) again() *advice.Command {
	if len(t.Edits) > 0 || t.Merger != nil && len(t.Merger.Resolutions) > 0 {
		return new(advice.Zerg("continue"))
	}
	switch req := t.Checkpoint.Request.(type) {
	case request.Sync:
		return new(t.CatchUp)
	case request.Undo:
		if req.ID != "" {
			return new(advice.Zerg("undo", req.ID))
		}
		return new(advice.Zerg("undo"))
	}
	return nil
}

// Tops returns the top of each work tree, by the branch that it has checked out.
func (w WorkTrees) Tops(ctx context.Context) (map[string]string, error) {
	where, err := w.repo.Whereabouts(ctx)
	return where.Tops, err
}

// Own returns the work tree that the operation runs in.
func (w WorkTrees) Own() worktree.Tree { return worktree.Tree{Repo: w.repo, Store: w.store} }

// Open returns the work tree at top, which has the branch checked out.
func (w WorkTrees) Open(ctx context.Context, branch, top string) (tree worktree.Tree, err error) {
	tree = w.Own()
	if branch == w.repo.Branch {
		return tree, nil
	}
	if tree.Repo, err = w.repo.OtherWorkTree(ctx, top); err != nil {
		return tree, failure.Failed.Errorf("%s is checked out in %s, which cannot be opened", branch, top).
			Next("if that is gone", advice.Git("worktree", "prune"))
	}
	return tree, nil
}

// ExplainInTheWay adds the way out to an error that says that files of a work tree are in the way.
func (w WorkTrees) ExplainInTheWay(tree worktree.Tree, err error) error {
	blocked, inTheWay := errors.AsType[*worktree.InTheWay](err)
	if !inTheWay {
		return err
	}
	top, refusal := tree.Repo.WorkTree, failure.Failed.Errorf("%w", err)
	if len(blocked.Loose) > 0 {
		refusal = refusal.Hint("to put yours aside before you try again, run: %s", putAside(tree.Repo, blocked))
	}
	if len(blocked.Loose) >= len(blocked.Paths) {
		return refusal
	}
	if blocked.OnlyIndex {
		return refusal.Next("to unstage them before you try again, which leaves the files as they are",
			tree.Unstage(blocked.Paths))
	}
	stash := tree.Stash(blocked)
	if top != w.repo.WorkTree {
		for i, command := range stash {
			stash[i] = command.In(top)
		}
	}
	pop := stash[len(stash)-1].With("pop")
	const entryStays = "after a conflict, the stash entry stays until you drop it"
	if w.again != nil {
		// Only for a sync: to a rewrite or an undo, a new commit would change what the command means.
		if slices.Index(w.again.Argv, "sync") == len(advice.Zerg().Argv) {
			refusal = refusal.Hint("commit them and sync again, and you meet that as an ordinary conflict")
		}
		return refusal.Next("to go on, and get them back with markers where they conflict",
			append(stash, *w.again, pop)...).Hint(entryStays)
	}
	return refusal.
		Next("before you run the command again, put them aside", stash...).
		Next("afterwards, get them back, with markers where they conflict", pop).
		Hint(entryStays)
}

// putAside returns the shell line that renames files which git does not track. No command of git's
// does that. A stash would copy what may be a secret, and could not be popped where the name is taken.
// What was ignored stays so, since the rule may not match the new name.
func putAside(repo *git.Repo, blocked *worktree.InTheWay) string {
	top := repo.WorkTree
	var steps, ignored []string
	for _, f := range blocked.Loose {
		from := filepath.ToSlash(filepath.Join(top, f.Path))
		to := filepath.ToSlash(filepath.Join(top, f.Place+".mine"+strings.TrimPrefix(f.Path, f.Place)))
		if mkdir := "mkdir -p " + phrase.Quote(path.Dir(to)); f.Place != f.Path && !slices.Contains(steps, mkdir) {
			steps = append(steps, mkdir)
		}
		steps = append(steps, "mv -n "+phrase.Quote(from)+" "+phrase.Quote(to))
		if f.IsSubmodule { // git may refuse to fetch while its folder is missing
			steps = append(steps, "mkdir "+phrase.Quote(from))
		} else if blocked.Ignored {
			ignored = append(ignored, f.Place+".mine")
		}
	}
	if len(ignored) > 0 {
		steps = append(steps, repo.ExcludeByShell(slices.Compact(ignored))...)
	}
	return strings.Join(steps, " && ")
}
