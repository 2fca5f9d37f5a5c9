package catchup

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Incoming lists what a branch's trunk has gained since the branch last caught up, oldest first.
func (p *Planner) Incoming(ctx context.Context, b *stack.Branch) func() ([]git.Landing, error) {
	return p.inspector.Landings(ctx, b.Trunk.Tip, b.Tip)
}

// FindLanded looks for the work of branches, given parents first, in their trunks.
func (p *Planner) FindLanded(ctx context.Context, branches []*stack.Branch) error {
	// From the top down, since a whole stack may have landed as one commit.
	seen := git.CommitSet{}
	for _, b := range slices.Backward(branches) {
		tips := []object.ID{b.Tip}
		if remote := p.remotes[b]; remote != nil {
			tips = append(tips, remote.tip)
		}
		for _, tip := range tips {
			if seen[tip] {
				continue
			}
			commits := p.graph.Between(tip, b.Trunk.Tip)
			landed, err := p.inspector.Landed(ctx, commits, b.Trunk.Tip)
			if err == nil {
				err = p.expectMerges(ctx, b, commits)
			}
			if err != nil {
				return err
			}
			maps.Copy(seen, p.graph.Reach(tip))
			maps.Copy(p.landed, landed.By)
			maps.Copy(p.whole, p.graph.Reach(landed.Through))
		}
	}
	return nil
}

// expectMerges tells the merger which files both a stack and its trunk have changed.
func (p *Planner) expectMerges(ctx context.Context, b *stack.Branch, ids []object.ID) error {
	incoming, err := p.Incoming(ctx, b)()
	if err != nil || len(incoming) == 0 {
		return err
	}
	commits, err := p.Store.Commits(ids)
	if err != nil {
		return err
	}
	ours, err := p.Store.Changes(commits)
	if err != nil {
		return err
	}
	theirs := map[string]object.Change{} // the last
	for _, step := range incoming {
		for _, c := range step.Changes {
			theirs[c.Path] = c
		}
	}
	var both []object.Change
	for _, c := range slices.Concat(ours...) {
		if last, changed := theirs[c.Path]; changed {
			both = append(both, c, last)
		}
	}
	return p.Merger.Expect(ctx, both)
}

// HasLanded reports whether the trunk has all of a branch, by its history or by what it changes.
func (p *Planner) HasLanded(ctx context.Context, b *stack.Branch) (bool, error) {
	all := slices.Clone(b.Commits)
	if remote := p.remotes[b]; remote != nil {
		all = append(all, object.IDs(remote.Commits)...)
	}
	if len(all) > 0 {
		// A merge may have edits of its own, which only moving the branch shows.
		return !slices.ContainsFunc(all, func(id object.ID) bool { return !p.whole[id] && (p.landed[id] == "" || p.graph.IsMerge(id)) }), nil
	}
	if b.Parent != nil || b.HadCommits {
		return b.Parent == nil, nil
	}
	// A new branch stands on the trunk's own line, and a merged one beside it.
	incoming, err := p.Incoming(ctx, b)()
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	first, err := p.Store.Commit(incoming[0].ID)
	return err == nil && len(first.Parents) > 0 && first.Parents[0] != b.Tip, err
}

// leaveOutLanded takes the landed commits out of a branch, and returns the tree
// that it would have without the rest: the base of its merge.
func (p *Planner) leaveOutLanded(ctx context.Context, m *Move, s *state) (object.ID, error) {
	var rest, copied []*object.Commit
	for _, c := range s.commits {
		switch {
		case p.whole[c.ID]:
			s.below = append(s.below, c.ID)
		case p.landed[c.ID] != "":
			copied = append(copied, c)
		default:
			rest = append(rest, c)
			continue
		}
		m.Landed = append(m.Landed, Landing{c, p.landed[c.ID]})
	}
	s.commits = rest
	below, err := p.withoutMerged(ctx, s.below)
	if err != nil {
		return "", err
	}
	base, err := p.inspector.BaseTree(ctx, below)
	for _, c := range copied {
		var before object.ID
		var merged git.Merged
		if err == nil {
			before, err = p.Store.ParentTree(c)
		}
		if err == nil {
			merged, err = p.Merger.Trees(ctx, merge.Sides{Base: before, Ours: base, Theirs: c.Tree})
		}
		if merged.Clean {
			base = merged.Tree
		}
	}
	return base, err
}

// withoutMerged leaves out a landed commit if the branch has since merged the trunk that it landed in.
func (p *Planner) withoutMerged(ctx context.Context, below []object.ID) (kept []object.ID, err error) {
	slices.SortStableFunc(below, p.graph.Compare)
	ofTrunk := slices.DeleteFunc(slices.Clone(below), p.graph.Has)
	covered := git.CommitSet{}
	for _, id := range slices.Backward(below) {
		if covered[id] {
			continue
		}
		maps.Copy(covered, p.graph.Reach(id))
		covered[id] = true
		merged := false
		if p.whole[id] && len(ofTrunk) > 0 {
			if merged, err = p.Repo.Contains(ctx, ofTrunk, p.landed[id]); err != nil {
				return nil, err
			}
		}
		if !merged {
			kept = append(kept, id)
		}
	}
	return kept, nil
}
