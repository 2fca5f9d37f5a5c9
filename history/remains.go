package history

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// findRemains lists what will still hold the old commits after a change, in the order in which to clear it.
//
// The reflog is how a push knows that they are yours to overwrite, and how a sync tells them from a
// colleague's. So its command runs the sync and the push first, and stops if either is refused.
func (r *rewrite) findRemains(ctx context.Context, c *change, written *commits.History) error {
	first := slices.IndexFunc(r.original, func(old *object.Commit) bool { return c.replaced[old.ID] })
	if first < 0 {
		return nil
	}
	holders, err := r.repo.RefsWith(ctx, r.original[first].ID)
	if err != nil {
		return err
	}
	own := git.BranchPrefix + r.repo.Branch
	// cleared are the branches that lose the old commits, by this change or by a hint.
	var remains []Remainder
	var cleared, steps []string
	for _, ref := range slices.DeleteFunc(slices.Clone(holders), isRemote) {
		if slices.ContainsFunc(c.Refs, func(u git.RefUpdate) bool { return u.Name == ref }) {
			cleared = append(cleared, ref)
			continue
		}
		left := Remainder{Where: ref, Hint: r.commandToMove(ref, written)}
		if remains = append(remains, left); left.Hint != "" {
			cleared = append(cleared, ref)
		}
		if left.Hint == syncCommand {
			steps = []string{syncCommand}
		}
	}
	// A branch below moves before the sync puts others on it.
	slices.SortStableFunc(remains, func(a, b Remainder) int { return strings.Compare(a.Hint, b.Hint) })
	push, copies := "git zerg pr", []string{}
	for _, ref := range slices.DeleteFunc(holders, func(ref string) bool { return !isRemote(ref) }) {
		isCopyOf := func(branch string) bool { return strings.HasSuffix(ref, "/"+shortName(branch)) }
		i := slices.IndexFunc(cleared, isCopyOf)
		if i < 0 {
			i = slices.IndexFunc(cleared, func(branch string) bool { return ref == r.refs[branch].Upstream })
		}
		if i < 0 {
			remains = append(remains, Remainder{Where: remoteRemainder(ref)})
			continue
		}
		if copies = append(copies, ref); cleared[i] != own {
			push = "git zerg pr --stack"
		}
	}
	if len(copies) > 0 {
		steps = append(steps, push)
	}
	for _, ref := range copies {
		remains = append(remains, Remainder{remoteRemainder(ref), strings.Join(steps, " && ")})
	}
	expire := "git reflog expire --expire-unreachable=now HEAD"
	for _, ref := range append(cleared, copies...) {
		expire += " " + phrase.Quote(ref)
	}
	steps = append(steps, "git zerg rewrite log --clear", expire, "git gc --quiet --prune=now")
	last := "the log, for undo, and the reflog; clear them last"
	if len(copies) > 0 {
		last += ", once all who share the branch have synced: then nothing tells your old commits from theirs"
	}
	r.result.Remains = append(remains, Remainder{last, strings.Join(steps, " && ")})
	return nil
}

const syncCommand = "git zerg sync"

// commandToMove returns the command that takes a ref off the old commits, or "" if none is known.
func (r *rewrite) commandToMove(ref string, written *commits.History) string {
	switch {
	case slices.Contains(r.above, shortName(ref)):
		return syncCommand
	case !r.opts.DryRun && slices.Contains(r.stacked, stacked{name: ref}):
		return "git branch -f " + phrase.Quote(shortName(ref)) + " " + r.newPlace(written, r.refs[ref].ID).Short()
	}
	return ""
}

func isRemote(ref string) bool { return strings.HasPrefix(ref, git.RemotePrefix) }

func remoteRemainder(ref string) string {
	return "the remote branch " + strings.TrimPrefix(ref, git.RemotePrefix) + ", so treat a secret as known, and change it"
}
