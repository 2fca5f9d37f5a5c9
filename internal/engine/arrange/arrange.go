// Package arrange plans the commands that share commits out among branches: `rewrite move`, `stack edit`,
// `stack split` and `backport`. Each says what the branches are to be made of, and package restack writes them.
package arrange

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// readStack takes the snapshot for a command that needs the current branch to be in a stack.
func readStack(ctx context.Context, t *txn.Txn) (*stack.Snapshot, error) {
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: t.Repo.Branch, Onto: t.Options.Base})
	if err != nil {
		return nil, err
	}
	b := snapshot.Subject
	if b.Owner == stack.OwnerTrunk {
		return nil, failure.Failed.Errorf("you are on %s, which is a trunk and no part of a stack", b.Name).
			Next("see the stacks with", advice.Zerg("stack"))
	}
	if !snapshot.ReachesTrunk(b) {
		return nil, git.NoCommonHistory(b.Name, b.Trunk.Name)
	}
	t.Checkpoint.Base = b.ParentName()
	return snapshot, nil
}
