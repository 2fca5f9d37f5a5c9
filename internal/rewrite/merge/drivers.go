package merge

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// noteDriven adds to [Merger.Driven] the files that a driver has merged, and whose lines would not have merged.
func (m *Merger) noteDriven(ctx context.Context, s Sides, merged git.Merged) error {
	if !m.repo.HasMergeDrivers() {
		return nil
	}
	both, err := m.changedOnBothSides(s)
	if err != nil || len(both) == 0 {
		return err
	}
	drivers, err := m.repo.MergeDrivers(ctx, slices.Collect(maps.Keys(both)))
	for _, path := range slices.Sorted(maps.Keys(drivers)) {
		driver := drivers[path]
		if slices.Contains(merged.Paths(), path) || slices.Contains(m.Driven[driver], path) {
			continue
		}
		texts, plain, err := m.store.Texts(both[path].Base, both[path].Ours, both[path].Theirs)
		if err != nil {
			return err
		}
		if plain {
			_, plain = linediff.Merge(texts[0], texts[1], texts[2])
		}
		if !plain {
			m.Driven[driver] = append(m.Driven[driver], path)
		}
	}
	return err
}

// changedOnBothSides returns the files to which each side has given contents of its own.
func (m *Merger) changedOnBothSides(s Sides) (map[string]git.Unresolved, error) {
	ours, err := m.store.Diff(s.Base, s.Ours)
	if err != nil {
		return nil, err
	}
	both := map[string]git.Unresolved{}
	for _, c := range ours {
		var theirs object.Entry
		if theirs, err = m.store.Find(s.Theirs, c.Path); err != nil {
			return nil, err
		}
		if c.New.IsFile() && theirs.IsFile() && c.New.ID != c.Old.ID && theirs.ID != c.Old.ID && theirs.ID != c.New.ID {
			both[c.Path] = git.Unresolved{Path: c.Path, Base: c.Old, Ours: c.New, Theirs: theirs}
		}
	}
	return both, nil
}
