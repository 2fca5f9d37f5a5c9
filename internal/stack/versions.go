package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
)

// What landed may be another version of a branch than this clone has, so that no search for its own commits finds it:
//
//	main ── M ──────────── S      S squashes A and X
//	        ├─ A ── X             the pull request's head: X was added on the server
//	        └─ A'                 the branch: A was amended after the push

// otherVersion is a tip other than a branch's own, and the commits of it that have landed.
type otherVersion struct {
	graph   *git.Graph
	commits []*object.Commit // parents first
	by      map[object.ID]object.ID
}

func (v otherVersion) hasVersionOf(c *object.Commit) bool {
	return slices.ContainsFunc(v.commits, c.IsVersionOf)
}

type versionKey struct{ tip, trunk object.ID }

// findOtherVersions looks for the landing of the fetched heads of pull requests, and of what a branch has pushed.
func (s landingSearch) findOtherVersions(ctx context.Context, b *Branch) (superseded []*object.Commit, err error) {
	if len(b.Commits) == 0 || s.found.whole[b.Tip] {
		return nil, nil
	}
	tips := slices.Concat(s.found.heads, s.pushedTips(b))
	if len(tips) == 0 {
		return nil, nil
	}
	if incoming, err := s.incoming(ctx, b); err != nil || len(incoming) == 0 {
		return nil, err
	}
	for _, tip := range tips {
		v, err := s.readVersion(ctx, tip, b)
		if err != nil {
			return nil, err
		}
		if len(v.commits) == 0 {
			continue
		}
		own, err := s.store.Commits(s.graph.Between(b.Tip, b.trunkTips...))
		if err != nil {
			return nil, err
		}
		if s.addLandedAs(v, b, own) {
			s.found.usedHeads[tip] = true
		}
		if unmerged, err := s.unmergedIn(tip, b); err != nil {
			return nil, err
		} else if len(unmerged) > 0 {
			s.found.usedHeads[tip] = true
		}
		if len(superseded) > 0 {
			continue
		}
		if superseded, err = s.supersededIn(ctx, v, b, own); err != nil {
			return nil, err
		}
		s.found.usedHeads[tip] = s.found.usedHeads[tip] || len(superseded) > 0
	}
	return superseded, nil
}

// pushedTips lists the earlier tips of a branch that its remote copy has or, if that is gone, may have had.
func (s landingSearch) pushedTips(b *Branch) []object.ID {
	const few = 3
	if !b.Movable() || b.Theirs.Any() {
		return nil
	}
	tips := []object.ID{b.Remote.Tip}
	if _, upstream := s.facts.Config.Upstream(b.Name); b.Remote.Tip == "" && upstream == b.Name {
		tips = b.FormerTips
	}
	has := s.graph.Reach(b.Tip)
	tips = slices.DeleteFunc(slices.Clone(tips), func(id object.ID) bool {
		return id == "" || has[id] || id == b.Remote.Tip && !s.graph.Has(id)
	})
	return tips[:min(len(tips), few)]
}

func (s landingSearch) readVersion(ctx context.Context, tip object.ID, b *Branch) (v otherVersion, err error) {
	key := versionKey{tip, b.Trunk.Tip}
	if v, known := s.found.versions[key]; known {
		return v, nil
	}
	var finder *landed.Finder
	if v.graph, finder, err = s.graphOf(ctx, tip); err != nil {
		return v, err
	}
	found, err := finder.Find(ctx, v.graph.Between(tip, b.trunkTips...), b.Trunk.Tip)
	if err != nil {
		return v, err
	}
	v.by = found.By
	v.commits, err = s.store.Commits(v.graph.Between(found.Through, b.trunkTips...))
	s.found.versions[key] = v
	return v, err
}

// graphOf returns a graph that has the commits of a tip, and a finder for it.
func (s landingSearch) graphOf(ctx context.Context, tip object.ID) (*git.Graph, *landed.Finder, error) {
	if s.graph.Has(tip) {
		return s.graph, s.finder, nil
	}
	graph, err := s.repo.ReadGraph(ctx, []object.ID{tip}, []object.ID{s.facts.trunk().Tip})
	return graph, landed.NewFinder(s.repo, s.store, graph), err
}

// addLandedAs marks the start of a branch that a landed version has: the very commits, or the
// server's own versions of some that were pushed as they are. It reports whether there is one.
func (s landingSearch) addLandedAs(v otherVersion, b *Branch, own []*object.Commit) (found bool) {
	pushed, wasOwn := s.graph.Reach(remoteTipsOf(b)...), v.graph.Reach(formerTipsOf(b)...)
	for _, c := range own {
		i := slices.IndexFunc(v.commits, func(theirs *object.Commit) bool {
			return theirs.ID == c.ID || pushed[c.ID] && !wasOwn[theirs.ID] && !c.IsMerge() && theirs.IsVersionOf(c)
		})
		isOpen := func(parent object.ID) bool {
			return slices.Contains(object.IDs(own), parent) && !s.found.whole[parent]
		}
		if i < 0 || slices.ContainsFunc(c.Parents, isOpen) {
			continue
		}
		if found = true; s.found.whole[c.ID] {
			continue
		}
		step := v.by[v.commits[i].ID]
		s.found.whole[c.ID], s.found.by[c.ID] = true, step
		for _, theirs := range v.commits {
			if v.by[theirs.ID] == step {
				s.found.with[step] = addNew(s.found.with[step], []object.ID{theirs.ID})
			}
		}
	}
	return found
}

// supersededIn lists the commits of a landed version that were the branch's, and that it has amended since.
func (s landingSearch) supersededIn(
	ctx context.Context, v otherVersion, b *Branch, own []*object.Commit,
) (old []*object.Commit, err error) {
	wasOwn := v.graph.Reach(formerTipsOf(b)...)
	for _, theirs := range v.commits {
		replaces := func(c *object.Commit) bool {
			return c.ID != theirs.ID && c.IsVersionOf(theirs) &&
				s.found.by[c.ID] == "" && slices.Contains(b.Commits, c.ID)
		}
		if wasOwn[theirs.ID] && !theirs.IsMerge() && slices.ContainsFunc(own, replaces) {
			old = append(old, theirs)
		}
	}
	if len(old) == 0 {
		return nil, nil
	}
	// Once the branch has caught up with the landing, its commits hold only what the amends changed.
	if caughtUp, err := s.repo.Contains(ctx, []object.ID{b.Tip}, v.by[old[0].ID]); caughtUp || err != nil {
		return nil, err
	}
	return old, nil
}

// remoteTipsOf lists the remote copies' tips of a branch and of those below it.
func remoteTipsOf(b *Branch) (tips []object.ID) {
	for ; b != nil; b = b.Parent {
		tips = append(tips, b.Remote.Tip)
	}
	return tips
}

// formerTipsOf lists the commits at which a branch, or one below it, has stood.
func formerTipsOf(b *Branch) (tips []object.ID) {
	for ; b != nil; b = b.Parent {
		if tips = append(tips, b.FormerTips...); !b.Theirs.Any() {
			tips = append(tips, b.Remote.Tip)
		}
	}
	return tips
}

// isPrivate reports whether nothing says that a commit of a branch has ever left this clone.
func (s landingSearch) isPrivate(b *Branch, commit object.ID) bool {
	if s.found.onRemotes == nil {
		var tips []object.ID
		for _, ref := range s.facts.Refs.Under(git.RemotePrefix) {
			tips = append(tips, s.facts.Refs[ref].ID)
		}
		s.found.onRemotes = s.graph.Reach(tips...)
	}
	return !s.found.onRemotes[commit] && !s.facts.wasPublished(b)
}
