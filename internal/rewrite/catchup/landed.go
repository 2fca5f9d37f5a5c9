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

// leaveOutLanded takes the landed commits out of a branch, and returns the tree
// that it would have without the rest: the base of its merge.
func (p Planner) leaveOutLanded(ctx context.Context, b *stack.Branch, m *Move, s *state) (object.ID, error) {
	var rest, copied []*object.Commit
	had := slices.Clone(s.below)
	for _, c := range s.commits {
		switch {
		case p.Snapshot.LandedWhole(c.ID):
			s.below = append(s.below, c.ID)
		case p.Snapshot.LandedBy(c.ID) != "":
			copied = append(copied, c)
		default:
			// With the version that landed in the base, what is left of a commit is its amend.
			if i := slices.IndexFunc(b.Landed.Superseded, c.IsVersionOf); i >= 0 {
				copied = append(copied, b.Landed.Superseded[i])
			}
			rest = append(rest, c)
			continue
		}
		m.Landed = append(m.Landed, Landing{c, p.Snapshot.LandedBy(c.ID)})
	}
	s.commits = rest
	below, err := p.withoutMerged(ctx, s.below)
	if err != nil {
		return "", err
	}
	base, err := p.Snapshot.Finder(p.Store).BaseTree(ctx, below)
	if err == nil && b.Theirs.ToTake {
		base, err = p.withoutTheirBase(ctx, base, had, below)
	}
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

// BaseTree returns the tree that some commits of a branch start from, with all that they have merged of its base.
func (p Planner) BaseTree(ctx context.Context, commits []object.ID) (object.ID, error) {
	below, err := p.withoutMerged(ctx, p.Snapshot.Graph.Below(commits))
	if err != nil {
		return "", err
	}
	return p.Snapshot.Finder(p.Store).BaseTree(ctx, below)
}

// withoutTheirBase takes out of a base what only the remote copy's landed commits have merged of the
// trunk. The branch's tree has their work without that, and so would seem to delete it.
func (p Planner) withoutTheirBase(ctx context.Context, base object.ID, had, below []object.ID) (object.ID, error) {
	graph, finder := p.Snapshot.Graph, p.Snapshot.Finder(p.Store)
	all := slices.Clone(had)
	for _, id := range below {
		if !p.Snapshot.LandedWhole(id) {
			continue
		}
		for _, under := range graph.Below(graph.Between(id, had...)) {
			if !slices.Contains(all, under) {
				all = append(all, under)
			}
		}
	}
	if len(all) == len(had) {
		return base, nil
	}
	ours, err := finder.BaseTree(ctx, had)
	if err != nil {
		return "", err
	}
	both, err := finder.BaseTree(ctx, all)
	if err != nil || both == ours {
		return base, err
	}
	return p.mergeOrKeepOurs(ctx, merge.Sides{Base: both, Ours: base, Theirs: ours})
}

// withoutMerged leaves out a landed commit if the branch has since merged the trunk that it landed in.
func (p Planner) withoutMerged(ctx context.Context, below []object.ID) (kept []object.ID, err error) {
	slices.SortStableFunc(below, p.Snapshot.Graph.Compare)
	ofTrunk := slices.DeleteFunc(slices.Clone(below), p.Snapshot.Graph.Has)
	covered := git.CommitSet{}
	for _, id := range slices.Backward(below) {
		if covered[id] {
			continue
		}
		maps.Copy(covered, p.Snapshot.Graph.Reach(id))
		covered[id] = true
		merged := false
		if p.Snapshot.LandedWhole(id) && len(ofTrunk) > 0 {
			if merged, err = p.Repo.Contains(ctx, ofTrunk, p.Snapshot.LandedBy(id)); err != nil {
				return nil, err
			}
		}
		if !merged {
			kept = append(kept, id)
		}
	}
	return kept, nil
}
