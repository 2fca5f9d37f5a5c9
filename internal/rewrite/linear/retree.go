package linear

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Retree gives each of commits, which come parents first, the tree that edit
// makes for it. The shape of the history stays, merges and all, but a commit that
// no longer changes anything goes, as do those in gone.
func (m Maker) Retree(commits, gone []*object.Commit, edit func(*object.Commit) (object.ID, error)) (*Line, error) {
	line := &Line{Places: map[object.ID]object.ID{}}
	for _, c := range commits {
		tree, err := edit(c)
		if err != nil {
			return nil, err
		}
		var parents []object.ID
		for _, parent := range c.Parents {
			if parent = cmp.Or(line.Places[parent], parent); !slices.Contains(parents, parent) {
				parents = append(parents, parent)
			}
		}
		restated := m.restate(c, tree, parents, c.Text())
		lost, emptied, err := m.compare(c, restated)
		if err != nil {
			return nil, err
		}
		if line.Tip = restated.ID; emptied || slices.Contains(gone, c) {
			line.Tip, line.Events = parents[0], append(line.Events, Event{Kind: Emptied, Commit: c, Paths: lost})
		} else if line.Commits = append(line.Commits, restated); len(lost) > 0 {
			line.Events = append(line.Events, Event{Kind: Changed, Commit: c, Paths: lost})
		}
		line.Places[c.ID], line.Final = line.Tip, tree
	}
	return line, nil
}

// compare lists the files that a commit changed and its restatement does not, and reports whether that leaves it empty.
func (m Maker) compare(old, restated *object.Commit) (lost []string, emptied bool, err error) {
	if old == restated {
		return nil, false, nil
	}
	changes, err := m.Store.Changes([]*object.Commit{old, restated})
	if err != nil {
		return nil, false, err
	}
	kept := map[string]bool{}
	for _, c := range changes[1] {
		kept[c.Path] = true
	}
	for _, c := range changes[0] {
		if !kept[c.Path] {
			lost = append(lost, c.Path)
		}
	}
	return lost, len(restated.Parents) == 1 && len(kept) == 0 && (len(lost) > 0 || old.IsMerge()), nil
}
