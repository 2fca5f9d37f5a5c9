package sync

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// serverBranches tells which remote copies have been deleted, which a fetch does not. It asks each remote once.
type serverBranches struct {
	t        *txn.Txn
	listings map[string]*git.Listing
}

// markDeleted spares a sync that merges the old commits of a remote copy that is gone: no push has to keep them.
func (s serverBranches) markDeleted(ctx context.Context, snapshot *stack.Snapshot, branches []*stack.Branch) {
	for _, b := range branches {
		if snapshot.LacksRemote(b) && !b.Theirs.Any() {
			b.Remote.Deleted = s.lacks(ctx, b.Remote)
		}
	}
}

// askOfUnmerged finds what was forced off the remote copies before they were merged and deleted.
// before are the refs as they were before the fetch.
func (s serverBranches) askOfUnmerged(
	ctx context.Context, snapshot *stack.Snapshot, branches []*stack.Branch, before git.Refs, online bool,
) error {
	for _, b := range branches {
		isDeleted := func() bool { return online && !s.t.Resumed && s.lacks(ctx, b.Remote) }
		err := snapshot.PullHeadSearch(s.t.Store).AskOfUnmerged(b, isDeleted)
		// If the fetch has pruned the copy, the sync that brings the answer still has to know what was pushed.
		if err == nil && len(b.Theirs.Questions.ForcedOff) > 0 && b.Remote.Tip == "" && !s.t.DryRun {
			err = past.See(s.t.Repo, b.Remote.Ref, past.Sighting{Tip: before[b.Remote.Ref].ID})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deadRefs deletes the tracking branches of those, and of pruned branches, where the remote no longer has them.
func (s serverBranches) deadRefs(
	ctx context.Context, snapshot *stack.Snapshot, results []report.BranchResult,
) (dead []git.RefUpdate) {
	for _, r := range results {
		b := snapshot.Branch(r.Name)
		if b == nil || b.Remote.Tip == "" {
			continue
		}
		// One that has landed, or has to stay, may still need its copy to tell what was pushed.
		isCaughtUp := r.State == report.BranchMoved || r.State == report.BranchUnchanged
		if b.Remote.Deleted && isCaughtUp || r.State == report.BranchDeleted && s.lacks(ctx, b.Remote) {
			dead = append(dead, git.RefUpdate{Name: b.Remote.Ref, Old: b.Remote.Tip})
		}
	}
	return dead
}

// lacks is false for a remote that cannot be asked.
func (s serverBranches) lacks(ctx context.Context, remote stack.RemoteCopy) bool {
	if _, asked := s.listings[remote.Remote]; !asked {
		s.listings[remote.Remote] = nil
		if listing, err := s.t.Repo.List(ctx, remote.Remote); err == nil {
			s.listings[remote.Remote] = &listing
		}
	}
	listing := s.listings[remote.Remote]
	return listing != nil && listing.Tips[remote.Name] == ""
}
