package edit

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// findRemains lists what will still hold the old commits after a change, in the order in which to clear it.
//
// The remote's copy keeps them here too, and a sync compares them with a colleague's. So the
// last command runs the sync and the push first, and stops if either is refused.
func findRemains(
	ctx context.Context, t *txn.Txn, s subject, p restack.Plan, c txn.Change,
) ([]report.Remainder, error) {
	first := slices.IndexFunc(s.commits, func(old *object.Commit) bool { return c.Replaced[old.ID] })
	if first < 0 {
		return nil, nil
	}
	// An earlier version of a commit, from before a reword or a sync, is known only by its files.
	var blobs []object.ID
	for _, step := range c.Past {
		blobs = append(blobs, step.Blobs...)
	}
	found, err := t.Repo.HoldersOf(ctx, s.commits[first].ID, blobs, s.fork)
	if err != nil {
		return nil, err
	}
	holders := found.Refs
	remains, cleared, steps := localRemains(t, s, p, c, slices.DeleteFunc(slices.Clone(holders), isRemote))
	for _, stash := range found.Stashes {
		remains = append(remains, remainder(stash+", until you pop or drop it"))
	}
	push, copies := advice.Zerg("pr"), []string{}
	for _, ref := range slices.DeleteFunc(holders, func(ref string) bool { return !isRemote(ref) }) {
		i := slices.IndexFunc(cleared, func(branch string) bool { return isCopy(s.snapshot, ref, shortName(branch)) })
		if i < 0 {
			remains = append(remains, remoteRemainder(ref))
			continue
		}
		if copies = append(copies, ref); shortName(cleared[i]) != t.Repo.Branch {
			push = advice.Zerg("pr", "--stack")
		}
	}
	if len(copies) > 0 {
		steps = append(steps, push)
	}
	for _, ref := range copies {
		remains = append(remains, remoteRemainder(ref, slices.Clone(steps)...))
	}
	expire := advice.Git("reflog", "expire", "--expire-unreachable=now", "HEAD").With(cleared...).With(copies...)
	steps = append(steps, advice.Zerg("rewrite", "log", "--clear"), expire, advice.Git("gc", "--quiet", "--prune=now"))
	return append(remains, remainder("the log, for undo, and the reflog; clear them last", steps...)), nil
}

// localRemains lists the branches and tags that keep the old commits. cleared are the
// branches that lose them, by this change or by a hint, and steps is the sync that some need.
func localRemains(
	t *txn.Txn, s subject, p restack.Plan, c txn.Change, refs []string,
) (remains []report.Remainder, cleared []string, steps []advice.Command) {
	above := stack.Names(p.Above())
	for _, ref := range refs {
		name, tip := shortName(ref), t.Refs[ref].ID
		switch {
		case slices.ContainsFunc(c.Refs, func(u git.RefUpdate) bool { return u.Name == ref }):
		case slices.Contains(above, name):
			steps = []advice.Command{advice.Zerg("sync")}
			remains = append(remains, remainder(ref, steps...))
		case !t.DryRun && slices.Contains(s.inside, insider{name: name, tip: tip}):
			remains = append(remains, remainder(ref, advice.Git("branch", "-f", name, p.Written.Place(tip).Short())))
		default:
			remains = append(remains, remainder(ref))
			continue
		}
		cleared = append(cleared, ref)
	}
	// A branch below moves before the sync puts others on it.
	slices.SortStableFunc(remains, func(a, b report.Remainder) int {
		return strings.Compare(a.Next.CommandLine(), b.Next.CommandLine())
	})
	return remains, cleared, steps
}

// isCopy reports whether a push of a branch replaces a remote-tracking branch.
func isCopy(snapshot *stack.Snapshot, ref, branch string) bool {
	b := snapshot.Branch(branch)
	return b != nil && b.Remote.Ref == ref
}

func isRemote(ref string) bool { return strings.HasPrefix(ref, git.RemotePrefix) }

func remainder(where string, run ...advice.Command) report.Remainder {
	return report.Remainder{Where: where, Next: advice.Hint{Run: run}}
}

func remoteRemainder(ref string, run ...advice.Command) report.Remainder {
	name := strings.TrimPrefix(ref, git.RemotePrefix)
	return remainder("the remote branch "+name+", so treat a secret as known, and change it", run...)
}
