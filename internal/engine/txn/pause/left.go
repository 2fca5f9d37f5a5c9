package pause

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// takeUpLeft recovers what the user may miss after leaving a pause with plain git:
// the commits that they made at a stop, and the uncommitted changes that waited.
func (h *held) takeUpLeft(ctx context.Context) error {
	if h.op.Shown && h.op.Reason == git.AtEdit {
		if err := h.findBegun(ctx); err != nil {
			return err
		}
	}
	// A tip that cannot be read must not keep the user from giving up.
	ends, err := h.Store.Commits([]object.ID{h.op.Tip, h.Refs[git.BranchPrefix+h.op.Branch()].ID})
	if err != nil || h.Repo.Branch != h.op.Branch() {
		return h.nameWaiting()
	}
	tree := h.WorkTrees().Own()
	done, err := tree.PutBack(ctx, h.op.Checkout, ends[0].Tree, ends[1].Tree)
	if err != nil {
		return stillPaused(h.WorkTrees().ExplainInTheWay(tree, err))
	}
	if !done {
		return h.nameWaiting()
	}
	return nil
}

// findBegun asks HEAD's reflog what was made of the commit at the stop, so that the stop can start from that.
func (h *held) findBegun(ctx context.Context) error {
	checkout := h.op.Checkout
	reflogs, err := h.Repo.Reflogs(ctx, []string{"HEAD"})
	end := lastMadeOn(checkout.Head, reflogs["HEAD"], h.Refs)
	if err != nil || end == checkout.Head {
		return nil //nolint:nilerr // HEAD may be on a branch with no commit
	}
	if above, err := h.Repo.Contains(ctx, []object.ID{end}, checkout.Floor); err != nil || !above {
		return err
	}
	head, err := h.Store.Commit(end)
	if err != nil {
		return err
	}
	edit, ignored, err := h.editUpTo(head)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		h.User.Notify(h.staysIgnored(ignored).
			Next("if git removed them as you left the stop", h.WorkTrees().Own().Restore(end, ignored)))
	}
	h.op.Begun = &edit
	return stored.Pause(ctx, h.Repo, h.Store, h.op)
}

// lastMadeOn follows a detached HEAD from the checkout of a stop, through commits and resets, but through no other
// checkout. The moves are newest first.
func lastMadeOn(stop object.ID, moves []git.ReflogEntry, refs git.Refs) object.ID {
	start := slices.IndexFunc(moves, func(m git.ReflogEntry) bool {
		return m.ID == stop && m.Message == worktree.ShowReason
	})
	end, onBranch := stop, false
	for i := start - 1; i >= 0; i-- {
		if fromTo, isCheckout := strings.CutPrefix(moves[i].Message, "checkout: moving from "); isCheckout {
			_, to, _ := strings.Cut(fromTo, " to ")
			onBranch = refs[git.BranchPrefix+to].ID != ""
		} else if !onBranch && moves[i+1].ID == end {
			end = moves[i].ID
		}
	}
	return end
}

// nameWaiting gives the way to the changes that waited, where they cannot be put back.
func (h *held) nameWaiting() error {
	op, tree := h.op, h.WorkTrees().Own()
	var back []advice.Command
	if h.Repo.Branch != op.Branch() && h.Refs[git.BranchPrefix+op.Branch()].ID != "" {
		back = []advice.Command{advice.Git("switch", op.Branch())}
	}
	waiting, err := tree.WaitingFiles(op.Checkout)
	if err != nil {
		return err
	}
	if tip, _ := h.Store.Commit(op.Tip); tip != nil && tip.Tree != op.Checkout.Index {
		staged := h.Store.Throwaway(op.Checkout.Index, "what was staged", op.Tip)
		if err := h.Store.Write([]object.ID{staged.ID}); err != nil {
			return err
		}
		h.User.Notify(codeStagedSaved.Noticef("you left the pause with plain git").
			Next("if changes that you had staged before it are missing",
				append(back, advice.Git("cherry-pick", "-n", string(staged.ID)))...))
	}
	if len(waiting) > 0 {
		restore := tree.Restore(op.Checkout.Waiting, waiting)
		h.User.Notify(codeStagedSaved.Noticef("you left the pause with plain git, while your changes to %s waited",
			phrase.Some(waiting)).
			Next("to get those files back as they were", append(back, restore)...))
	}
	return nil
}
