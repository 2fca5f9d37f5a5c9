package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
)

// This file reads the [goneEvidence]. It decides nothing, and changes no branch.

// readEvidence gathers what tells of old, the commits of a gone parent. It also returns where that stood last.
func (s goneCommitSearch) readEvidence(
	ctx context.Context, b *Branch, old []*object.Commit,
) (e goneEvidence, last object.ID, err error) {
	gone := b.gone
	if e.elsewhere, err = s.elsewhere(ctx, b, s.finder, s.graph, gone.fork); err != nil {
		return e, "", err
	}
	if !slices.ContainsFunc(old, func(c *object.Commit) bool { return !e.elsewhere[c.ID] }) {
		return e, "", nil
	}
	trail, err := s.parents.trailOf(ctx, gone)
	if err != nil {
		return e, "", err
	}
	e.verdicts = verdictsBelow(s.repo, b)
	if err := s.readLastVersion(ctx, b, old, trail.last, &e); err != nil {
		return e, "", err
	}
	e.wasEmptied = trail.wasReset && len(e.lastCommits) == 0
	switch remote := s.facts.Refs[s.facts.preferredRef(gone.name)].ID; {
	case !gone.hasCopy:
		e.mayHaveLanded, err = s.mayHaveLanded(ctx, b, old)
	case !trail.tips[remote]:
		e.strange, err = s.store.Commits(s.graph.Between(remote, b.trunkTips...))
	}
	return e, trail.last, err
}

// verdictsBelow returns what the user has dropped from a branch and from its gone parent, whose records outlive it.
func verdictsBelow(repo *git.Repo, b *Branch) past.Verdicts {
	if b.gone.name == "" {
		return past.Read(repo, b.names...).Verdicts()
	}
	return past.Read(repo, append(slices.Clone(b.names), b.gone.name)...).Verdicts()
}

// readLastVersion compares the commits of a gone parent with those of its last tip.
func (s goneCommitSearch) readLastVersion(
	ctx context.Context, b *Branch, old []*object.Commit, last object.ID, e *goneEvidence,
) error {
	e.inLast = map[object.ID]object.ID{}
	if last == b.gone.fork {
		for _, c := range old {
			e.inLast[c.ID] = c.ID
		}
		return nil
	}
	graph, finder, err := s.graphOf(ctx, last)
	if err != nil {
		return err
	}
	ids := graph.Between(last, b.trunkTips...)
	if e.lastCommits, err = s.store.Commits(ids); err != nil {
		return err
	}
	if e.safe, err = s.elsewhere(ctx, b, finder, graph, last); err != nil {
		return err
	}
	inLast, err := s.finder.Find(ctx, s.graph.Between(b.gone.fork, b.trunkTips...), last)
	if err != nil {
		return err
	}
	maps.Copy(e.inLast, inLast.By)
	for _, id := range ids {
		e.inLast[id] = id
	}
	for _, c := range e.lastCommits {
		if e.safe[c.ID] || c.IsMerge() || slices.Contains(b.Commits, c.ID) {
			continue
		}
		if isCopy, err := s.finder.IsCopy(c, old); err != nil {
			return err
		} else if !isCopy {
			e.lost = append(e.lost, c)
		}
	}
	return nil
}

// elsewhere returns the commits up to a tip that a merged pull request, a branch's trunk or its parent has, in any form.
func (s goneCommitSearch) elsewhere(
	ctx context.Context, b *Branch, finder *landed.Finder, graph *git.Graph, tip object.ID,
) (git.CommitSet, error) {
	has := git.CommitSet{}
	for _, head := range s.found.heads {
		v, err := s.readVersion(ctx, head, b)
		if err != nil {
			return nil, err
		}
		for _, c := range v.commits {
			has[c.ID] = true
		}
	}
	for _, base := range slices.Compact([]object.ID{b.Trunk.Tip, b.ParentHead()}) {
		found, err := finder.Find(ctx, graph.Between(tip, b.trunkTips...), base)
		if err != nil {
			return nil, err
		}
		maps.Copy(has, graph.Reach(found.Through))
		maps.Copy(has, s.graph.Reach(base))
		for id := range found.By {
			has[id] = true
		}
	}
	return has, nil
}

// mayHaveLanded reports whether a step of the trunk may have landed a part of a gone parent, or another version of
// it. Such a step makes the change of one of its commits, or gives a file the very contents that one gave it.
func (s goneCommitSearch) mayHaveLanded(ctx context.Context, b *Branch, old []*object.Commit) (bool, error) {
	incoming, err := s.incoming(ctx, b)
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	found, err := s.finder.Find(ctx, s.graph.Between(b.gone.fork, b.trunkTips...), b.Trunk.Tip)
	if err != nil {
		return false, err
	}
	changes, err := s.store.Changes(old)
	if err != nil {
		return false, err
	}
	written, made := map[object.Change]bool{}, map[object.ID][]object.Change{}
	for i, c := range old {
		made[found.By[c.ID]] = append(made[found.By[c.ID]], changes[i]...)
		for _, c := range changes[i] {
			written[object.Change{Path: c.Path, New: c.New}] = c.New.Exists() && c.New.ID != s.store.EmptyBlob()
		}
	}
	for _, step := range incoming {
		shared := made[step.ID]
		if len(shared) == 0 {
			shared = slices.DeleteFunc(slices.Clone(step.Changes), func(c object.Change) bool {
				return !written[object.Change{Path: c.Path, New: c.New}]
			})
		}
		if len(shared) == 0 {
			continue
		}
		if tied, err := s.isTied(ctx, b, step.ID, old, shared); tied || err != nil {
			return tied, err
		}
	}
	return false, nil
}

// isTied reports whether it is more than chance that a step of the trunk shares some changes with a gone parent.
func (s goneCommitSearch) isTied(
	ctx context.Context, b *Branch, step object.ID, old []*object.Commit, shared []object.Change,
) (bool, error) {
	by, err := s.store.Commit(step)
	if err != nil {
		return false, err
	}
	name := b.gone.name
	ref := trackingRef(b.Remote.Remote, name)
	wasPublished := !s.facts.isLocal(name) && s.facts.exists(name) || s.facts.Query.BeforeFetch[ref].ID != "" ||
		len(past.Seen(s.repo, ref)) > 0 || b.Record.PullBase == name || !s.facts.allByUser(object.IDs(old))
	// Git forgets that a deleted branch was pushed. So any pull request may be the parent's, until its head is known.
	mayBeItsPull := pullNumberIn(by) > 0
	for _, head := range s.found.heads {
		v, err := s.readVersion(ctx, head, b)
		if err != nil {
			return false, err
		}
		if slices.Contains(slices.Collect(maps.Values(v.by)), step) {
			mayBeItsPull = slices.ContainsFunc(old, v.hasVersionOf)
		}
	}
	if wasPublished || mayBeItsPull {
		return true, nil
	}
	chance, err := s.finder.MayBeChance(by, old, shared)
	return !chance, err
}
