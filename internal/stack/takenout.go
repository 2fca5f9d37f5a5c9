package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
)

// This file finds what someone has taken out of a branch, and what another that stood on it still has.

// TakenOutSearch tells whether a push or a merge would publish what was taken out. It changes nothing.
type TakenOutSearch struct {
	repo     *git.Repo
	store    *odb.Store
	finder   *landed.Finder
	graph    *git.Graph
	facts    *Facts
	branches []*Branch
	trunks   map[string]Trunk
}

// TakenOutSearch returns one for the branches of this snapshot.
func (s *Snapshot) TakenOutSearch(store *odb.Store) TakenOutSearch {
	return TakenOutSearch{
		repo: s.repo, store: store, finder: s.Finder(store), graph: s.Graph,
		facts: &s.facts, branches: s.Branches, trunks: s.Trunks,
	}
}

// TakenOut names the lower branch from which something was taken out that a branch above still has.
type TakenOut struct {
	// From is empty if the lower ones were at most tidied or moved.
	From string
	// NeedsWholeSync is set if a restack does not leave that behind: the lower
	// branch has landed or was deleted, or git has rebased the upper one ahead of it.
	NeedsWholeSync bool
}

// Below looks at the lower branches of yours, also deleted ones, in the commits
// that a branch's remote copy, at pushed, lacks.
func (s TakenOutSearch) Below(ctx context.Context, b *Branch, pushed object.ID) (TakenOut, error) {
	has := s.graph.Reach(b.Tip)
	for on := b; on != nil && (on == b || on.Movable()); on = on.Parent {
		last, original, graph := s.facts.lastOfParent(on)
		if !has[last] || s.graph.Reach(pushed)[last] {
			continue
		}
		out, verdicts := TakenOut{From: "its deleted parent", NeedsWholeSync: true}, verdictsBelow(s.repo, on)
		switch lower := on.Parent; {
		case len(on.gone.takenOut) > 0:
			return TakenOut{From: on.gone.name, NeedsWholeSync: true}, nil
		case on.gone.name != "" || lower != nil && !lower.Movable():
			continue
		case lower != nil:
			out = TakenOut{From: lower.Name, NeedsWholeSync: lower.HasLanded() || s.wasRebasedAway(on)}
			maps.Copy(verdicts, past.Read(s.repo, lower.names...).Verdicts())
		}
		old := graph.Between(original, append(slices.Clone(on.trunkTips), on.ParentHead())...)
		finder := s.finder
		if graph != s.graph {
			finder = landed.NewFinder(s.repo, s.store, graph)
		}
		if gone, err := hasGivenUp(ctx, s.store, finder, on.ParentHead(), old, verdicts); gone || err != nil {
			return out, err
		}
	}
	return TakenOut{}, nil
}

// wasRebasedAway reports whether a branch has copies of its parent's commits on another state of the trunk.
func (s TakenOutSearch) wasRebasedAway(b *Branch) bool {
	start := func(tip object.ID) []object.ID { return s.graph.Below(s.graph.Between(tip, b.Trunk.Tip)) }
	return b.CopiesParent && !slices.Equal(start(b.Tip), start(b.ParentHead()))
}

// hasGivenUp reports whether a tip lacks a part of what some old commits came to,
// or the user has dropped what one of them wrote on the way.
func hasGivenUp(
	ctx context.Context, store *odb.Store, finder *landed.Finder, tip object.ID, old []object.ID, verdicts past.Verdicts,
) (bool, error) {
	commits, err := store.Commits(old)
	if err != nil || len(old) == 0 {
		return false, err
	}
	changes, err := store.Changes(commits)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(slices.Concat(changes...), func(c object.Change) bool { return verdicts.Drops(c.New.ID) }) {
		return true, nil
	}
	found, err := finder.Find(ctx, old, tip)
	return found.Through != old[len(old)-1], err
}

// LastForcedOff returns the newest commit on the line of a tip that a remote-tracking branch once had,
// and has lost, or "". Only what comes after that is the tip's to replay.
func (s *Snapshot) LastForcedOff(ctx context.Context, ref string, tip object.ID) (object.ID, error) {
	withdrawn, err := s.facts.readWithdrawnFrom(ctx, s.repo, ref)
	if err != nil || len(withdrawn) == 0 {
		return "", err
	}
	graph, err := s.repo.ReadGraph(ctx, []object.ID{tip}, []object.ID{s.facts.Refs[ref].ID})
	if err != nil {
		return "", err
	}
	line := graph.FirstParents(tip)
	if i := slices.IndexFunc(line, func(id object.ID) bool { return withdrawn[id] }); i >= 0 {
		return line[i], nil
	}
	return "", nil
}
