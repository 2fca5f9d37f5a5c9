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
	if gone.guessed && slices.ContainsFunc(old, func(c *object.Commit) bool { return e.inLast[c.ID] == "" }) {
		if e.wasCut, err = s.wasCut(ctx, b, trail); err != nil {
			return e, "", err
		}
	}
	if e.notRedone, err = s.notRedone(ctx, b); err != nil {
		return e, "", err
	} else if len(e.notRedone) > 0 {
		trail.last = s.facts.Refs[git.BranchPrefix+gone.name].ID
	}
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

// wasCut reports whether a move has left a gone parent without a commit: with neither its change nor a version of it.
func (s goneCommitSearch) wasCut(ctx context.Context, b *Branch, t trail) (bool, error) {
	for _, move := range t.rebuilds {
		if _, err := s.store.Commits(move[:]); err != nil {
			return true, nil //nolint:nilerr // `git gc` has removed what would tell
		}
		graph, err := s.repo.ReadGraph(ctx, move[:], b.trunkTips)
		if err != nil {
			return false, err
		}
		from, to := move[0], move[1]
		before, err := s.store.Commits(graph.Between(from, to))
		if err != nil {
			return false, err
		}
		after, err := s.store.Commits(graph.Between(to, from))
		if err != nil {
			return false, err
		}
		found, err := landed.NewFinder(s.repo, s.store, graph).Find(ctx, object.IDs(before), to)
		if err != nil {
			return false, err
		}
		whole := graph.Reach(found.Through)
		if slices.ContainsFunc(before, func(c *object.Commit) bool {
			return !c.IsMerge() && !whole[c.ID] && found.By[c.ID] == "" && !slices.ContainsFunc(after, c.IsVersionOf)
		}) {
			return true, nil
		}
	}
	return false, nil
}

// notRedone returns the commits of a gone parent that a later branch of its name lacks,
// if that is the same work over again: it has the change or a version of one, or a file as one left it.
func (s goneCommitSearch) notRedone(ctx context.Context, b *Branch) (git.CommitSet, error) {
	i := slices.IndexFunc(s.parents.branches, func(other *Branch) bool {
		return other.Name == b.gone.name && !other.RemoteOnly
	})
	if i < 0 {
		return nil, nil
	}
	namesake, ids := s.parents.branches[i], s.graph.Between(b.gone.fork, b.trunkTips...)
	commits, err := s.store.Commits(slices.Concat(ids, namesake.Commits))
	if err != nil {
		return nil, err
	}
	changes, err := s.store.Changes(commits)
	if err != nil {
		return nil, err
	}
	found, err := s.finder.Find(ctx, ids, namesake.Tip)
	if err != nil {
		return nil, err
	}
	old, redone := commits[:len(ids)], commits[len(ids):]
	isRedone := len(s.written(changes[:len(ids)]).among(slices.Concat(changes[len(ids):]...))) > 0
	lacks, whole := git.CommitSet{}, s.graph.Reach(found.Through, namesake.Tip)
	for _, c := range old {
		if slices.Contains(namesake.Commits, found.By[c.ID]) || slices.ContainsFunc(redone, c.IsVersionOf) {
			isRedone = true
		}
		if !whole[c.ID] && found.By[c.ID] == "" {
			lacks[c.ID] = true
		}
	}
	if !isRedone {
		return nil, nil
	}
	return lacks, nil
}

// writtenFiles holds the contents that some commits gave to files, as changes with no old side.
type writtenFiles map[object.Change]bool

func (s goneCommitSearch) written(byCommit [][]object.Change) writtenFiles {
	written := writtenFiles{}
	for _, c := range slices.Concat(byCommit...) {
		written[object.Change{Path: c.Path, New: c.New}] = c.New.Exists() && c.New.ID != s.store.EmptyBlob()
	}
	return written
}

// among returns the changes that give a file those very contents.
func (w writtenFiles) among(changes []object.Change) []object.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c object.Change) bool {
		return !w[object.Change{Path: c.Path, New: c.New}]
	})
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
	made := map[object.ID][]object.Change{}
	for i, c := range old {
		made[found.By[c.ID]] = append(made[found.By[c.ID]], changes[i]...)
	}
	written := s.written(changes)
	for _, step := range incoming {
		shared := made[step.ID]
		isWhole := len(shared) > 0
		if !isWhole {
			shared = written.among(step.Changes)
		}
		if len(shared) == 0 {
			continue
		}
		if tied, err := s.isTied(ctx, b, step.ID, old, shared, isWhole); tied || err != nil {
			return tied, err
		}
	}
	return false, nil
}

// isTied reports whether it is more than chance that a step of the trunk shares some changes with a gone parent.
// isWhole is set if those are whole commits.
func (s goneCommitSearch) isTied(
	ctx context.Context, b *Branch, step object.ID, old []*object.Commit, shared []object.Change, isWhole bool,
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
	mayBeItsPull, wasInPull := pullNumberIn(by) > 0, false
	for _, head := range s.found.heads {
		v, err := s.readVersion(ctx, head, b)
		if err != nil {
			return false, err
		}
		if slices.Contains(slices.Collect(maps.Values(v.by)), step) {
			mayBeItsPull = slices.ContainsFunc(old, v.hasVersionOf)
			inHead := v.graph.Reach(head)
			wasInPull = slices.ContainsFunc(old, func(c *object.Commit) bool { return inHead[c.ID] })
		}
	}
	// Commits are often picked from a trial branch. To be taken for a parent that has landed, it must have been pushed.
	if b.gone.guessed && isWhole {
		return wasPublished || wasInPull, nil
	}
	if wasPublished || mayBeItsPull {
		return true, nil
	}
	chance, err := s.finder.MayBeChance(by, old, shared)
	return !chance, err
}
