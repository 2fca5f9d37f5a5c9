// Package listing describes the stacks of a snapshot, alike for `stack` and for `status`.
package listing

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Stack lists the stack of the current branch or, with all, on a trunk or on a detached HEAD, every
// stack. base, if set, is shown as their base. It changes nothing, and needs no network.
func Stack(ctx context.Context, t *txn.Txn, base string, all bool) (*report.Stacks, error) {
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: t.Repo.Branch, Onto: base, All: all})
	if err != nil {
		return nil, err
	}
	return Describe(ctx, t, snapshot, base, all)
}

// Choose returns the branches that a listing is about, parents first.
func Choose(snapshot *stack.Snapshot, current string, all bool) []*stack.Branch {
	branches := slices.Clone(snapshot.Branches)
	if b := snapshot.Branch(current); b != nil && !all {
		branches = b.Stack()
	}
	return slices.DeleteFunc(branches, func(b *stack.Branch) bool { return !snapshot.ReachesTrunk(b) })
}

// Describe is [Stack] for a snapshot that is already taken.
func Describe(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, base string, all bool,
) (*report.Stacks, error) {
	stacks := &report.Stacks{Trunk: snapshot.Trunk.Name, Branches: []report.StackBranch{}}
	if current := snapshot.Branch(t.Repo.Branch); current != nil && !all {
		stacks.Trunk = current.Trunk.Name
	} else if base != "" && len(snapshot.Branches) > 0 {
		stacks.Trunk = snapshot.Branches[0].Trunk.Name
	}
	branches := Choose(snapshot, t.Repo.Branch, all)
	if err := snapshot.Compare(ctx, t.Store, branches); err != nil {
		return nil, err
	}
	for _, b := range slices.DeleteFunc(branches, func(b *stack.Branch) bool { return b.RemoteOnly }) {
		shown, err := show(ctx, t.Repo, snapshot, b)
		if err != nil {
			return nil, err
		}
		stacks.Branches = append(stacks.Branches, shown)
	}
	if snapshot.Branch(t.Repo.Branch) == nil {
		stacks.OnTrunk = t.Repo.Branch
	}
	return stacks, nil
}

func show(ctx context.Context, repo *git.Repo, snapshot *stack.Snapshot, b *stack.Branch) (report.StackBranch, error) {
	own := b.Own()
	shown := report.StackBranch{
		Name: b.Name, Parent: b.ParentName(), Tip: string(b.Tip), Current: b.Name == repo.Branch,
		Commits: len(own), Landed: b.Landed.Whole,
		NeedsSync: snapshot.NeedsSync(b) || b.Theirs.ToTake || b.Head() != b.Tip,
	}
	for below := b.Parent; below != nil && b.Movable(); below = below.Parent {
		landed := below.Landed.Whole
		shown.NeedsSync = shown.NeedsSync || landed && !snapshot.Merges()
		if landed && below.RemoteOnly && shown.Parent == below.Name {
			shown.Parent = below.ParentName() // it was pruned, and the server keeps it
		}
	}
	shown.NeedsRestack = shown.NeedsSync && !shown.Landed && snapshot.NeedsRestack(b)
	hasWork := b.Movable() && len(own) > 0 && !shown.Landed
	shown.NeedsPush = hasWork && b.Remote.Tip != b.Tip && len(repo.Config.Remotes()) > 0
	if b.Record.PullRequest > 0 {
		shown.PullRequest = &b.Record.PullRequest
	}
	if len(own) == 0 {
		return shown, nil
	}
	below, err := repo.Newest(ctx, snapshot.Graph.Below(own))
	if err != nil {
		return shown, err
	}
	files, err := repo.Numstat(ctx, below[0], b.Tip)
	for _, f := range files {
		shown.Files, shown.Added, shown.Deleted = shown.Files+1, shown.Added+f.Added, shown.Deleted+f.Deleted
	}
	return shown, err
}
