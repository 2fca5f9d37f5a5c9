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
	codeStaysIgnored   advice.Code = "staysIgnored"
	codeNowTracked     advice.Code = "nowTracked"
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
	if err == nil && tree != head.Tree && head.ID == checkout.Floor && head.ID == h.stoppedAt() {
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
	own, err := work.OwnIn(checkout, tree)
	if err != nil {
		return err
	}
	if err := h.storeEdit(ctx, head, tree); err != nil {
		return err
	}
	if len(own) > 0 {
		h.User.Notify(codeNowTracked.Noticef("these files were untracked before the pause, and go into your edit "+
			"since they were staged: %s", phrase.Some(own)))
	}
	if len(untracked) > 0 {
		h.User.Notify(codeStaysUntracked.Noticef("these new files were not staged, so they stay untracked: %s",
			phrase.Some(untracked)))
	}
	return nil
}

// stoppedAt returns the commit that the user is to replace.
func (h *held) stoppedAt() object.ID {
	if h.op.Begun != nil {
		return h.op.Begun.At
	}
	return h.op.Checkout.Head
}

func (h *held) stagedOnHead(ctx context.Context) (head *object.Commit, tree object.ID, err error) {
	id, err := h.Repo.ResolveCommit(ctx, "HEAD")
	if err == nil {
		head, err = h.Store.Commit(id)
	}
	if err != nil {
		return nil, "", err
	}
	tree, ignored, err := h.WorkTrees().Own().StageEdits(ctx, h.op.Checkout)
	if len(ignored) > 0 {
		h.User.Notify(h.staysIgnored(ignored))
	}
	return head, tree, err
}

func (h *held) staysIgnored(paths []string) advice.Notice {
	return codeStaysIgnored.Noticef("%s ignores these files, so they stay out of your edit: %s",
		h.op.Branch(), phrase.Some(paths))
}

// storeEdit amends head to hold a tree, and adds the commits up to it to the answers.
func (h *held) storeEdit(ctx context.Context, head *object.Commit, tree object.ID) error {
	op, found := h.op, head.ID
	at, err := h.Store.Commit(h.stoppedAt())
	if err != nil {
		return err
	}
	if tree != head.Tree && head.ID == op.Checkout.Floor {
		head = at // after `git reset HEAD~`, the changes are still the old commit's
	}
	if tree != head.Tree {
		amended := *head
		amended.Tree = tree
		if at.ID == op.Checkout.Floor && head.ID == at.ID {
			amended = *h.Store.Throwaway(tree, "what was changed at the break", head.ID)
		}
		head = h.Store.PutCommit(amended)
	}
	edit, _, err := h.editUpTo(head)
	if err != nil {
		return err
	}
	untracked, err := h.WorkTrees().Own().LeftInPlace(op.Checkout.Marked, tree)
	if err != nil {
		return err
	}
	edit.Untracked = append(edit.Untracked, git.Names(untracked)...)
	op.Shown, op.Begun, op.Edits = false, nil, append(op.Edits, edit)
	if err := stored.Pause(ctx, h.Repo, h.Store, op); err != nil || edit.End() == found {
		return err
	}
	return h.Repo.DetachHead(ctx, edit.End(), "zerg edit: amend") // so that HEAD's reflog keeps it
}

// editUpTo returns the edit that ends at head, and the ignored files that it has taken out of its commits.
func (h *held) editUpTo(head *object.Commit) (edit stored.Edit, ignored []string, err error) {
	checkout := h.op.Checkout
	edit = stored.Edit{At: h.stoppedAt(), Floor: checkout.Floor}
	if h.op.Begun != nil {
		edit.Untracked = h.op.Begun.Untracked
	}
	var made []*object.Commit
	for c := head; c.ID != checkout.Floor; {
		if len(c.Parents) == 0 || len(made) > git.MaxRange {
			made = []*object.Commit{head} // it has merged the floor, and so stands as a whole
			break
		}
		made = append(made, c)
		if c, err = h.Store.Commit(c.Parents[0]); err != nil {
			return edit, nil, err
		}
	}
	for _, c := range slices.Backward(made) {
		tree, swept, err := h.WorkTrees().Own().WithoutIgnored(checkout, c.Tree)
		if err != nil {
			return edit, nil, err
		}
		if ignored = append(ignored, swept...); len(ignored) > 0 {
			clean := *c
			if clean.Tree = tree; len(edit.Commits) > 0 {
				clean.Parents = append([]object.ID{edit.End()}, c.Parents[1:]...)
			}
			c = h.Store.PutCommit(clean)
		}
		edit.Commits = append(edit.Commits, c.ID)
	}
	return edit, slices.Compact(slices.Sorted(slices.Values(ignored))), nil
}

// saveEdit stores what the user has done at the stop, in an operation that is given up.
func (h *held) saveEdit(ctx context.Context) error {
	if !h.isEditing() {
		return nil
	}
	head, tree, err := h.stagedOnHead(ctx)
	if err != nil {
		return err
	}
	return h.storeEdit(ctx, head, tree)
}

// nameEdits names the commits that hold what the user has done.
func (h *held) nameEdits() {
	edits := h.op.Edits
	if h.op.Begun != nil {
		edits = append(slices.Clone(edits), *h.op.Begun)
	}
	for _, edit := range edits {
		if last := edit.End(); len(edit.Commits) > 0 && last != edit.At {
			h.User.Notify(codeEditSaved.Noticef("what you made of %s is kept as %s", edit.At.Short(), last.Short()).
				Next("if you want it on a branch", advice.Git("branch", "edited-"+last.Short(), string(last))))
		}
	}
}
