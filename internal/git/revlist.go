package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/object"
)

// MaxRange is the most commits that a range may hold.
const MaxRange = 10_000

// Range is the commits that a branch has and its base lacks.
type Range struct {
	Branch string
	Base   Base
	Tip    object.ID
	// IDs lists the commits, parents before children.
	IDs []object.ID
	// Fork is the commit of the base on which the branch's own line starts.
	Fork object.ID
}

// ReadRange lists the commits of the current branch. It refuses the base branch
// itself, unless the base was named as its remote-tracking branch.
func (r *Repo) ReadRange(ctx context.Context, refs Refs, base Base) (*Range, error) {
	tip, err := refs.Tip(r.Branch)
	if err != nil {
		return nil, err
	}
	return r.RangeOf(ctx, r.Branch, tip, base)
}

// RangeOf is ReadRange for any branch, at the given tip.
func (r *Repo) RangeOf(ctx context.Context, branch string, tip object.ID, base Base) (*Range, error) {
	if base.Branch == branch && base.Remote == "" {
		return nil, failure.Failed.Errorf("you are on the base branch, %s; %w", branch, failure.ErrUnchanged).
			Hint("switch to your feature branch, start one with `git switch -c NAME`, or name another base with --base REF")
	}
	args := []string{"rev-list", "--topo-order", "--reverse", "--parents", fmt.Sprint("--max-count=", MaxRange+1), string(tip)}
	out, err := r.Output(ctx, append(append(args, not(base.Tips)...), "--")...)
	if err != nil {
		return nil, err
	}
	rng := &Range{Branch: branch, Base: base, Tip: tip, Fork: tip}
	firstParent := map[object.ID]object.ID{}
	for line := range strings.Lines(out) {
		ids := append(strings.Fields(line), "")
		rng.IDs = append(rng.IDs, object.ID(ids[0]))
		firstParent[object.ID(ids[0])] = object.ID(ids[1])
	}
	if len(rng.IDs) > MaxRange {
		return nil, failure.Usage.Errorf("%s has more than %d commits that %s lacks, which is the limit", branch, MaxRange, base.Name).
			Hint("name a nearer base with --base REF")
	}
	for parent, ok := firstParent[tip]; ok; parent, ok = firstParent[parent] {
		rng.Fork = parent
	}
	if rng.Fork == "" {
		return nil, NoCommonHistory(branch, base)
	}
	return rng, nil
}

// NoCommonHistory is the error for a range that does not reach its base.
func NoCommonHistory(branch string, base Base) error {
	return failure.Failed.Errorf("%s has no history in common with %s here; %w", branch, base.Name, failure.ErrUnchanged).
		Hint("in a shallow clone, fetch more with `git fetch --deepen=100`; otherwise name the right base with --base REF")
}

// Unpushed returns the commits of the range that no remote-tracking branch has.
func (r *Repo) Unpushed(ctx context.Context, tip object.ID, base Base) (map[object.ID]bool, error) {
	out, err := r.Output(ctx, append(append([]string{"rev-list", string(tip)}, not(base.Tips)...), "--not", "--remotes", "--")...)
	ids := map[object.ID]bool{}
	for id := range strings.FieldsSeq(out) {
		ids[object.ID(id)] = true
	}
	return ids, err
}

// MergeBase returns the newest commit that tip shares with any of the others.
func (r *Repo) MergeBase(ctx context.Context, tip object.ID, others []object.ID) (object.ID, error) {
	args := []string{"merge-base", string(tip)}
	for _, id := range others {
		args = append(args, string(id))
	}
	out, err := r.Output(ctx, args...)
	if err != nil {
		return "", err
	}
	return object.ParseID(out)
}

func not(ids []object.ID) []string {
	args := make([]string, len(ids))
	for i, id := range ids {
		args[i] = "^" + string(id)
	}
	return args
}
