package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// This file finds what someone has taken out of a branch, and what another that stood on it still has.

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

// TakenOutBelow returns a lower branch of yours from which something was taken out that this one still has,
// in commits that its remote copy, at pushed, lacks. It returns nil if the lower ones were at most tidied or moved.
func (s *Snapshot) TakenOutBelow(ctx context.Context, store *odb.Store, b *Branch, pushed object.ID) (*Branch, error) {
	has := s.Graph.Reach(b.Tip)
	for on := b; on.Parent != nil && on.Parent.Movable(); on = on.Parent {
		lower := on.Parent
		old := s.Graph.Between(on.Fork, append(slices.Clone(lower.trunkTips), lower.Tip)...)
		if len(old) == 0 || !has[on.Fork] || s.Graph.Reach(pushed)[on.Fork] {
			continue
		}
		if gone, err := s.hasGivenUp(ctx, store, lower, old); gone || err != nil {
			return lower, err
		}
	}
	return nil, nil
}

// hasGivenUp reports whether a branch lacks a part of what some old commits of its own came to,
// or has dropped what one of them wrote on the way.
func (s *Snapshot) hasGivenUp(ctx context.Context, store *odb.Store, b *Branch, old []object.ID) (bool, error) {
	commits, err := store.Commits(old)
	if err != nil {
		return false, err
	}
	changes, err := store.Changes(commits)
	if err != nil {
		return false, err
	}
	verdicts := s.Past(b).Verdicts()
	if slices.ContainsFunc(slices.Concat(changes...), func(c object.Change) bool { return verdicts.Drops(c.New.ID) }) {
		return true, nil
	}
	found, err := s.Finder(store).Find(ctx, old, b.Tip)
	return found.Through != old[len(old)-1], err
}
