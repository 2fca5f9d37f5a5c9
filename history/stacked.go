package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/object"
	"github.com/git-zerg/git-zerg/internal/phrase"
	"github.com/git-zerg/git-zerg/internal/restack"
)

// findStacked finds the other branches that point into the range.
func (r *rewrite) findStacked() error {
	moving, err := r.movesStacked()
	if err != nil || r.opts.ToBranch != "" {
		return err
	}
	r.planner.Stacked = map[object.ID]bool{}
	for _, name := range r.otherBranches() {
		if ref := r.refs[name]; r.planner.Commit(ref.ID) != nil {
			r.stacked = append(r.stacked, name)
			r.planner.Stacked[ref.ID] = moving
		}
	}
	return nil
}

// otherBranches lists the branches that may be stacked on or under this one. The
// default branch is neither, even where --base reaches back into its commits.
func (r *rewrite) otherBranches() []string {
	trunk := git.BranchPrefix + r.repo.DefaultBase(r.refs)
	return slices.DeleteFunc(r.refs.Under(git.BranchPrefix), func(name string) bool {
		return r.refs[name].Current || r.refs[name].Target != "" || name == trunk
	})
}

func (r *rewrite) movesStacked() (bool, error) { return r.isOn(r.opts.UpdateRefs, "rebase.updateRefs") }

// moveStacked returns the updates for the stacked branches, and warns of those that stay.
func (r *rewrite) moveStacked(ctx context.Context, written *restack.History) ([]git.RefUpdate, error) {
	var updates []git.RefUpdate
	var names []string
	replaced := r.planner.Replaced()
	for _, name := range r.stacked {
		if old := r.refs[name].ID; replaced[old] && written.Places[old] != old {
			updates = append(updates, git.RefUpdate{Name: name, Old: old, New: written.Places[old]})
			names = append(names, shortName(name))
		}
	}
	if len(updates) == 0 {
		return nil, nil
	}
	if moving, err := r.movesStacked(); !moving {
		advice := "to move them along, undo this and run it again with --update-refs"
		if r.opts.DryRun {
			advice = "--update-refs would move them along"
		}
		r.warnf("these branches stay on the old commits: %s; %s", phrase.Some(names), advice)
		return nil, err
	}
	busy, err := r.repo.BusyBranches(ctx)
	if err != nil {
		return nil, err
	}
	var free []git.RefUpdate
	for _, u := range updates {
		if busy[u.Name] {
			r.warnf("%s stays on the old commits, because another work tree has it checked out", shortName(u.Name))
		} else {
			free = append(free, u)
		}
	}
	return free, nil
}
