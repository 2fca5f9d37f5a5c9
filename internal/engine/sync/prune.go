package sync

import (
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const codeWorkTreeLanded advice.Code = "workTreeLanded"

// prune deletes the branches that have landed. If the current one is among them, its work tree goes
// to the next one of the stack, or else to the trunk. An added work tree never takes the trunk, which the
// main one could then neither switch to nor bring forward: its branch stays until that work tree is removed.
// removed means that --remove-work-trees has done what it can, so that running it again would not help.
func prune(
	t *txn.Txn, snapshot *stack.Snapshot, out restack.Outcome, again advice.Call, removed bool,
) (last restack.Finale) {
	held := heldBranches{tried: removed}
	for _, result := range out.Branches {
		if result.State != report.BranchLanded {
			continue
		}
		b, next, home := snapshot.Branch(result.Name), "", trunkHome{}
		if b.Name == t.Repo.Branch {
			next, home = nextBranch(snapshot, b, out), homeOf(b.Trunk.Name, t.Repo, out.Checkouts)
		}
		if reason, hints := whyItIsKept(b, next, home, out.Checkouts, again.With("--prune")); reason != "" {
			if !held.add(b, home, out.Checkouts) {
				const text = "%s has landed, and is not deleted, because %s"
				t.User.Notify(codeNotPruned.Noticef(text, b.Name, reason).
					With(hints...))
			}
			last.Entries = append(last.Entries, restack.Entry{Name: b.Name, End: restack.Stay{Reason: reason}})
			continue
		}
		last.Entries = append(last.Entries, restack.Entry{Name: b.Name, End: restack.Delete{}})
		if b.Name != t.Repo.Branch {
			continue
		}
		if last.SwitchTo = next; next == b.Trunk.Name && t.Refs[git.BranchPrefix+next].ID == "" {
			last.Entries = append(last.Entries, restack.Entry{Name: next, End: restack.At{Commit: b.Trunk.Tip}})
		}
	}
	if len(held.names) > 0 {
		t.User.Notify(held.notice(again.With("--remove-work-trees")))
	}
	return last
}

// nextBranch names the lowest branch that stood on the current one and can be checked out,
// or else the nearest such below it, or else the trunk.
func nextBranch(snapshot *stack.Snapshot, current *stack.Branch, out restack.Outcome) string {
	if named := snapshot.Subject; named != current && !named.Landed.Whole && !out.Checkouts.Elsewhere(named.Name) {
		return named.Name
	}
	for _, result := range out.Branches {
		b := snapshot.Branch(result.Name)
		goesOn := result.State == report.BranchMoved || result.State == report.BranchUnchanged
		if b == nil || !goesOn || out.Checkouts.Elsewhere(b.Name) {
			continue
		}
		if slices.Contains(b.Lower(), current) || wasBelow(snapshot, current, b) {
			return b.Name
		}
	}
	for _, lower := range slices.Backward(current.Lower()) {
		hasLanded := lower.Landed.Whole || slices.ContainsFunc(out.Branches, func(r report.BranchResult) bool {
			return r.Name == lower.Name && r.State == report.BranchLanded
		})
		if !hasLanded && !lower.RemoteOnly && !out.Checkouts.Elsewhere(lower.Name) {
			return lower.Name
		}
	}
	return current.Trunk.Name
}

// trunkHome is the other work tree that has the trunk, or is to be free to take it.
type trunkHome struct {
	top string
	// first puts it on a branch, if it is on none. A sync needs one.
	first []advice.Command
}

func homeOf(trunk string, repo *git.Repo, checkouts restack.Checkouts) trunkHome {
	if checkouts.Elsewhere(trunk) || !git.IsAddedWorkTree(repo.WorkTree) {
		return trunkHome{top: checkouts.Top(trunk)}
	}
	home := trunkHome{top: repo.MainWorkTree()}
	if !slices.Contains(slices.Collect(maps.Values(checkouts.Tops)), home.top) {
		home.first = []advice.Command{advice.Git("switch", trunk).In(home.top)}
	}
	return home
}

// run returns what runs a sync there.
func (h trunkHome) run(sync advice.Command) []advice.Command {
	if h.top == "" {
		return []advice.Command{sync}
	}
	return append(slices.Clone(h.first), sync.In(h.top))
}

// whyItIsKept says why a landed branch cannot be deleted, and how to free it.
// next and home are set for the current one.
func whyItIsKept(
	b *stack.Branch, next string, home trunkHome, checkouts restack.Checkouts, again advice.Command,
) (reason string, hints []advice.Hint) {
	switch {
	case checkouts.Elsewhere(b.Name):
		if top := checkouts.Top(b.Name); top != "" {
			detach := advice.Git("switch", "--detach").In(top)
			hints = append(hints, advice.Next("to detach that one and delete it", detach, again))
		}
		return "another work tree has it", hints
	case next != b.Trunk.Name:
		return "", nil
	case b.Trunk.Ref == "":
		return "you are on it, and the base is no branch to switch to", nil
	case checkouts.Elsewhere(next):
		if home.top != "" {
			detach := advice.Git("switch", "--detach", b.Trunk.Label())
			hints = append(hints, advice.Next("to leave it and delete it", detach, again.In(home.top)))
		}
		return "you are on it, and another work tree has " + next, hints
	case home.top != "":
		return "you are on it, and " + next + " is left to the main work tree", nil
	}
	return "", nil
}

// heldBranches have landed, and are checked out in work trees that can be removed.
type heldBranches struct {
	names []string
	// from is the work tree to remove them from, if this one is among them.
	from trunkHome
	// tried is set if the other work trees have refused to go.
	tried bool
}

// add takes a branch that is kept, if removing its work tree would free it. home is set for the current one.
func (h *heldBranches) add(b *stack.Branch, home trunkHome, checkouts restack.Checkouts) bool {
	isCurrent := b.Name == checkouts.Current
	if !git.IsAddedWorkTree(checkouts.Top(b.Name)) || isCurrent && home.top == "" || !isCurrent && h.tried {
		return false
	}
	if h.names = append(h.names, b.Name); isCurrent {
		h.from = home
	}
	return true
}

func (h *heldBranches) notice(remove advice.Command) advice.Notice {
	run := h.from.run(remove)
	if len(h.names) == 1 {
		return codeWorkTreeLanded.Noticef("%s has landed, and is not deleted, because a work tree has it", h.names[0]).
			Next("to remove both, with any ignored files", run...)
	}
	const text = "%s have landed, and are not deleted, because work trees have them"
	return codeWorkTreeLanded.Noticef(text, phrase.Some(h.names)).Next("to remove all, with any ignored files", run...)
}
