package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// stacked is another branch that points into the range.
type stacked struct {
	name string
	// pinned says why it cannot move, if it cannot.
	pinned string
}

const checkedOut = "another work tree has it checked out"

// findStacked finds the stacked branches, and tells the planner of those that will move.
func (r *rewrite) findStacked(ctx context.Context) error {
	moving, err := r.movesStacked()
	if err != nil || r.opts.ToBranch != "" {
		return err
	}
	names := slices.DeleteFunc(r.otherBranches(), func(name string) bool { return r.planner.Commit(r.refs[name].ID) == nil })
	if len(names) == 0 {
		return nil
	}
	busy, err := r.repo.BusyBranches(ctx)
	isTrunk := stack.IsTrunk(r.repo, r.refs)
	r.planner.Stacked = map[object.ID]bool{}
	for _, name := range names {
		b := stacked{name: name}
		switch {
		case shortName(name) == r.repo.DefaultBase(r.refs): // where --base reaches back into it
			b.pinned = "it is the default branch"
		case isTrunk(shortName(name)):
			b.pinned = "it is a trunk"
		case busy[name]:
			b.pinned = checkedOut
		case moving:
			r.planner.Stacked[r.refs[name].ID] = true
		}
		r.stacked = append(r.stacked, b)
	}
	return err
}

func (r *rewrite) otherBranches() []string {
	return slices.DeleteFunc(r.refs.Under(git.BranchPrefix), func(name string) bool { return r.refs[name].Current || r.refs[name].Target != "" })
}

func (r *rewrite) movesStacked() (bool, error) { return r.isOn(r.opts.UpdateRefs, "rebase.updateRefs") }

// moveStacked returns the updates for the stacked branches, and warns of those that stay.
func (r *rewrite) moveStacked(ctx context.Context, written *commits.History) ([]git.RefUpdate, error) {
	var updates []git.RefUpdate
	var names []string
	replaced := r.replaced()
	for _, b := range r.stacked {
		switch old := r.refs[b.name].ID; {
		case !replaced[old] || r.newPlace(written, old) == old:
		case b.pinned != "":
			r.warnPinned(b)
		default:
			updates = append(updates, git.RefUpdate{Name: b.name, Old: old, New: r.newPlace(written, old)})
			names = append(names, shortName(b.name))
		}
	}
	if len(updates) == 0 {
		return nil, nil
	}
	var err error
	if r.movesAlong, err = r.movesStacked(); !r.movesAlong {
		advice := "to move them along, undo this and run it again with --update-refs"
		if r.opts.DryRun {
			advice = "--update-refs would move them along"
		}
		r.warnf("these branches stay on the old commits: %s; %s", phrase.Some(names), advice)
		return nil, err
	}
	if err := r.lockBranches(ctx, names); err != nil {
		return nil, err
	}
	// An editor or a hook may have taken long enough for someone to check one out.
	busy, err := r.repo.BusyBranches(ctx)
	return slices.DeleteFunc(updates, func(u git.RefUpdate) bool {
		if busy[u.Name] {
			r.warnPinned(stacked{u.Name, checkedOut})
		}
		return busy[u.Name]
	}), err
}

func (r *rewrite) warnPinned(b stacked) {
	r.warnf("%s stays on the old commits, because %s", shortName(b.name), b.pinned)
}
