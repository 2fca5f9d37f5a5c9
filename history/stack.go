package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/listing"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/pause"
	"github.com/git-zerg/git-zerg/internal/git"
)

// SyncOptions say how far a sync goes. The zero value fetches, and moves the current branch's stack.
type SyncOptions struct {
	// NoFetch works with the remote-tracking branches as they are.
	NoFetch bool `json:"noFetch,omitempty"`
	// Only keeps to the current branch, and All takes every stack.
	Only bool `json:"only,omitempty"`
	All  bool `json:"all,omitempty"`
	// Prune deletes the branches that have landed whole.
	Prune bool `json:"prune,omitempty"`
	// Tidy also tidies each branch.
	Tidy bool `json:"tidy,omitempty"`
	// Keep and Drop answer an [ErrUnclear]: they name the commits that are to be on the branch, and
	// those that are not. The answer is remembered.
	Keep []string `json:"keep,omitempty"`
	Drop []string `json:"drop,omitempty"`
	// Merge catches up by merging, and rewrites nothing that is pushed. NoMerge overrules zerg.sync=merge.
	Merge   bool `json:"merge,omitempty"`
	NoMerge bool `json:"noMerge,omitempty"`
	// Restack only puts each branch on its parent's tip. It takes in nothing from a trunk or a remote.
	Restack bool `json:"restack,omitempty"`
	// Repo names the repository whose remote has the trunk, as zerg.repo does: [HOST/]OWNER/REPO.
	Repo string `json:"repo,omitempty"`
	// Branch names the branch whose stack is synced, if that is not the current one.
	Branch string `json:"branch,omitempty"`
	// PruneOnly is Prune, with your other branches left where they are.
	PruneOnly bool `json:"pruneOnly,omitempty"`
}

// Sync catches up with the base: it fetches, takes in what others pushed, drops
// what has landed, and puts each branch of the stack on its parent's tip, as a
// straight line. Work trees follow, and keep their uncommitted changes.
//
// [Options.Base] names the trunk. Of the rest, it does not heed those for a plan:
// Interactive, Exec, SaveScript, ToBranch, UpdateRefs and Linear.
func Sync(ctx context.Context, opts Options, reach SyncOptions) (*Result, error) {
	return run(ctx, opts, request.Sync(reach))
}

// Move takes commits of one branch to another branch of the same stack: to the end
// of one below or beside it, or to the start of one above. The branches in between
// and above go along, and every branch that has both keeps its final tree.
//
// It heeds the same options as [Sync].
func Move(ctx context.Context, opts Options, commits []string, to string) (*Result, error) {
	return run(ctx, opts, request.Move{Commits: commits, To: git.Name(to)})
}

// SplitStack cuts the current branch into a stack, and changes no commit: after
// the named commits or, with none, into the fewest parts within zerg.sizeWarning.
// The new branches are named from their subjects, and the top keeps its name.
//
// Of opts, it heeds Dir, Base, Feature, Wait, DryRun and Warn.
func SplitStack(ctx context.Context, opts Options, after []string) (*Result, error) {
	return run(ctx, opts, request.SplitStack{After: after})
}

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

// Stack reads the stacks from the records, the graph and the reflogs. It changes
// nothing, takes no lock and needs no network.
func Stack(ctx context.Context, opts StackOptions) (*Stacks, error) {
	t, err := txn.Read(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	stacks, err := listing.Stack(ctx, t, opts.Base, opts.All)
	if err != nil {
		return nil, err
	}
	stacks.Paused = pause.Among(t.Repo, stacks.Branches)
	return stacks, nil
}
