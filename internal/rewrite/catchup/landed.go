package catchup

import (
	"cmp"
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
	had, superseded := slices.Clone(s.below), slices.Clone(b.Landed.Superseded)
	for _, c := range s.commits {
		switch {
		case p.Snapshot.LandedWhole(c.ID):
			s.below = append(s.below, c.ID)
		case p.Snapshot.LandedBy(c.ID) != "":
			copied = append(copied, c)
		default:
			// With the earlier version in the base, what is left of a commit is its amend.
			if i := slices.IndexFunc(superseded, c.IsVersionOf); i >= 0 {
				earlier := superseded[i]
				copied, superseded = append(copied, earlier), slices.Delete(superseded, i, i+1)
				amend, err := p.amendOf(ctx, c, earlier)
				if err != nil {
					return "", err
				}
				if c = amend; p.isEmpty(c) {
					continue
				}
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

// amendOf returns a commit as it would be on top of an earlier version of itself. Its replay then
// brings back nothing that has been taken out of that version since.
func (p Planner) amendOf(ctx context.Context, c, earlier *object.Commit) (*object.Commit, error) {
	from, fromErr := p.Store.ParentTree(earlier)
	onto, ontoErr := p.Store.ParentTree(c)
	if err := cmp.Or(fromErr, ontoErr); err != nil {
		return nil, err
	}
	merged, err := p.Merger.Trees(ctx, merge.Sides{Base: from, Ours: onto, Theirs: earlier.Tree})
	if err != nil || !merged.Clean {
		return c, err
	}
	amend := *c
	amend.Parents = []object.ID{p.Store.Throwaway(merged.Tree, earlier.Subject(), c.Parents...).ID}
	return &amend, nil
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
