package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// StackOptions say which stacks are wanted. The zero value means that of the
// current branch or, on a trunk or a detached HEAD, all of them.
type StackOptions struct {
	// Dir is a directory in the work tree.
	Dir string
	// Base names the trunk. If empty, it is detected.
	Base string
	// All asks for every stack.
	All bool
}

// Stacks is a trunk and the branches on it. Encoded as JSON, it is what `git zerg stack --json` prints.
type Stacks struct {
	Trunk string `json:"trunk"`
	// Branches come bottom first, each before those that stand on it.
	Branches []StackBranch `json:"branches"`
	// Paused is set if an operation waits at a conflict, in this work tree or on one of the branches.
	Paused *Pause `json:"paused,omitempty"`
}

// StackBranch is one branch of a stack.
type StackBranch struct {
	Name    string `json:"name"`
	Parent  string `json:"parent"`
	Tip     string `json:"tip"`
	Current bool   `json:"current"`
	// Commits, Files, Added and Deleted give its own size.
	Commits int `json:"commits"`
	Files   int `json:"files"`
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
	// NeedsSync is set if a sync would move it, NeedsPush if its remote copy is missing or
	// differs, and Landed if the trunk has all of it. All go by what was last fetched.
	NeedsSync bool `json:"needsSync"`
	NeedsPush bool `json:"needsPush"`
	Landed    bool `json:"landed"`
	// PullRequest is the number that `git zerg pr` last saw, or nil.
	PullRequest *int `json:"pullRequest"`
}

// Stack reads the stacks from the records, the graph and the reflogs. It changes
// nothing, takes no lock and needs no network.
func Stack(ctx context.Context, opts StackOptions) (_ *Stacks, err error) {
	s := newSession(newOperation(CommandSync), Options{DryRun: true})
	defer s.close()
	if s.repo, err = git.Open(ctx, opts.Dir); err != nil {
		return nil, err
	}
	if err := s.openStore(ctx); err != nil {
		return nil, err
	}
	k, err := s.newRestacker(ctx, opts.Base, nil)
	if err != nil {
		return nil, err
	}
	stacks, branches := &Stacks{Trunk: k.forest.Trunk.Name, Branches: []StackBranch{}}, k.forest.Branches
	if current := k.forest.Branch(s.repo.Branch); current != nil && !opts.All {
		stacks.Trunk, branches = current.Trunk.Name, current.Stack()
	}
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *stack.Branch) bool { return !k.forest.ReachesTrunk(b) })
	copies := k.remoteCopies(ctx, branches)
	if _, err := k.planner.FindTheirs(ctx, k.forest, branches, copies); err != nil {
		return nil, err
	}
	if err := k.planner.FindLanded(ctx, branches); err != nil {
		return nil, err
	}
	for _, b := range slices.DeleteFunc(branches, func(b *stack.Branch) bool { return b.RemoteOnly }) {
		shown, err := k.show(ctx, b, copies[b].Tip)
		if err != nil {
			return nil, err
		}
		stacks.Branches = append(stacks.Branches, shown)
	}
	stacks.Paused = pauseAmong(s.repo, stacks.Branches)
	return stacks, nil
}

func (k *restacker) show(ctx context.Context, b *stack.Branch, pushed object.ID) (shown StackBranch, err error) {
	shown = StackBranch{Name: b.Name, Parent: b.ParentName(), Tip: string(b.Tip), Current: b.Name == k.repo.Branch, Commits: len(b.Commits)}
	if shown.Landed, err = k.planner.HasLanded(ctx, b); err != nil {
		return shown, err
	}
	shown.NeedsSync = k.forest.NeedsSync(b) || k.planner.HasTheirs(b)
	for below := b.Parent; below != nil; below = below.Parent {
		landed, err := k.planner.HasLanded(ctx, below)
		if err != nil {
			return shown, err
		}
		if shown.NeedsSync = shown.NeedsSync || landed; landed && below.RemoteOnly && shown.Parent == below.Name {
			shown.Parent = below.ParentName() // it was pruned, and the server keeps it
		}
	}
	shown.NeedsPush = pushed != b.Tip && len(b.Commits) > 0 && !shown.Landed && len(k.repo.Config.Remotes()) > 0
	if b.Record.PullRequest > 0 {
		shown.PullRequest = &b.Record.PullRequest
	}
	below, err := k.repo.Newest(ctx, k.forest.Below(b))
	if err != nil {
		return shown, err
	}
	files, err := k.repo.Numstat(ctx, below[0], b.Tip)
	for _, f := range files {
		shown.Files, shown.Added, shown.Deleted = shown.Files+1, shown.Added+f.Added, shown.Deleted+f.Deleted
	}
	return shown, err
}
