package pause

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeStaysUntracked advice.Code = "staysUntracked"
	codeEditSaved      advice.Code = "editSaved"
)

func (h *held) isEditing() bool { return h.isShowing() && h.op.Reason == git.AtEdit }

// takeEdit stores what the user has made of the commit, before that leaves the work tree.
func (h *held) takeEdit(ctx context.Context) error {
	work, checkout := h.WorkTrees().Own(), h.op.Checkout
	if err := h.Repo.RefuseInProgress(ctx); err != nil {
		return err
	}
	if _, err := h.Repo.Staged(ctx, checkout.Head); err != nil { // which refuses unresolved conflicts
		return err
	}
	untracked, err := work.NewFiles(ctx, checkout)
	if err != nil {
		return err
	}
	head, tree, err := h.stagedOnHead(ctx)
	if err == nil && tree != head.Tree && head.ID == checkout.Floor && head.ID == checkout.Head {
		return failure.Failed.Errorf("the branch has no commit here yet that could take your changes").
			Next("commit them first", advice.Git("commit", "-m").Needing("MESSAGE"))
	}
	if err == nil && tree != head.Tree && h.Repo.HasHook(git.PreCommit) {
		if _, err = h.VerifyContent(ctx, txn.Staged); err == nil {
			head, tree, err = h.stagedOnHead(ctx) // the hook may have staged more
		}
	}
	if err != nil {
		return err
	}
	if err := h.storeEdit(ctx, head, tree); err != nil {
		return err
	}
	if len(untracked) > 0 {
		h.User.Notify(codeStaysUntracked.Noticef("these new files were not staged, so they stay untracked: %s",
			phrase.Some(untracked)))
	}
	return nil
}

func (h *held) stagedOnHead(ctx context.Context) (head *object.Commit, tree object.ID, err error) {
	id, err := h.Repo.ResolveCommit(ctx, "HEAD")
	if err == nil {
		head, err = h.Store.Commit(id)
	}
	if err == nil {
		tree, err = h.WorkTrees().Own().StageEdits(ctx, h.op.Checkout, head)
	}
	return head, tree, err
}

// storeEdit amends head to hold a tree, and adds the commits up to it to the answers.
func (h *held) storeEdit(ctx context.Context, head *object.Commit, tree object.ID) (err error) {
	op, edit := h.op, stored.Edit{At: h.op.Checkout.Head}
	amends := tree != head.Tree
	if amends && head.ID == op.Checkout.Floor { // after `git reset HEAD~`, the changes are still the old commit's
		if head, err = h.Store.Commit(edit.At); err != nil {
			return err
		}
	}
	if amends && tree != head.Tree {
		amended := *head
		amended.Tree = tree
		if edit.At == op.Checkout.Floor && head.ID == edit.At {
			amended = *h.Store.Throwaway(tree, "what was changed at the break", head.ID)
		}
		head = h.Store.PutCommit(amended)
	}
	for c := head; c.ID != op.Checkout.Floor; {
		if len(c.Parents) == 0 || len(edit.Commits) > git.MaxRange {
			edit.Commits = []object.ID{head.ID} // it has merged the floor, and so stands as a whole
			break
		}
		edit.Commits = append(edit.Commits, c.ID)
		if c, err = h.Store.Commit(c.Parents[0]); err != nil {
			return err
		}
	}
	slices.Reverse(edit.Commits)
	op.Shown, op.Edits = false, append(op.Edits, edit)
	if err := stored.Pause(ctx, h.Repo, h.Store, op); err != nil || !amends {
		return err
	}
	return h.Repo.DetachHead(ctx, head.ID, "zerg edit: amend") // so that HEAD's reflog keeps it
}

// saveEdits names the commits that hold what the user has done, in an operation that is given up.
func (h *held) saveEdits(ctx context.Context) error {
	if h.isEditing() {
		head, tree, err := h.stagedOnHead(ctx)
		if err == nil {
			err = h.storeEdit(ctx, head, tree)
		}
		if err != nil {
			return err
		}
	}
	for _, edit := range h.op.Edits {
		if n := len(edit.Commits); n > 0 && edit.Commits[n-1] != edit.At {
			last := edit.Commits[n-1]
			h.User.Notify(codeEditSaved.Noticef("what you made of %s is kept as %s", edit.At.Short(), last.Short()).
				Next("if you want it on a branch", advice.Git("branch", "edited-"+last.Short(), string(last))))
		}
	}
	return nil
}
