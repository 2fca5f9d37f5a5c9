package sync

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

const codeNoPullHeads advice.Code = "pullHeadsNotFetched"

// askForPullHeads tells the snapshot what was merged of branches that were changed on the server, and
// deleted there before a fetch could see that. The heads stay for as long as a branch needs them.
func askForPullHeads(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, branches []*stack.Branch) error {
	remote := t.Repo.Config.BaseRemote()
	if !slices.ContainsFunc(t.Repo.Config.Remotes(), func(r git.Remote) bool { return r.Name == remote }) {
		return nil
	}
	numbers, err := snapshot.PullsToFetch(ctx, t.Store, branches)
	if err != nil {
		return err
	}
	heads := git.Refs{}
	for _, ref := range t.Refs.Under(git.PullPrefix) {
		heads[ref] = t.Refs[ref]
	}
	if len(numbers) > 0 {
		fetched, err := t.Repo.FetchPullHeads(ctx, remote, numbers)
		if err != nil { // without them, the worst is a conflict
			t.User.Notify(codeNoPullHeads.Noticef("cannot fetch the merged pull requests from %s: %v", remote, err))
		}
		maps.Copy(heads, fetched)
		if err := snapshot.WithPullHeads(ctx, t.Store, heads, branches); err != nil {
			return err
		}
	}
	if t.DryRun {
		return nil
	}
	return keepNeeded(ctx, t, snapshot, heads)
}

func keepNeeded(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, heads git.Refs) error {
	for ref, head := range heads {
		needed, err := snapshot.NeedsPullHead(ctx, head.ID)
		switch isStored := t.Refs[ref].ID != ""; {
		case err == nil && needed && !isStored:
			err = t.Repo.SetRef(ctx, ref, head.ID)
		case err == nil && !needed && isStored:
			err = t.Repo.DeleteRefs(ctx, []string{ref})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
