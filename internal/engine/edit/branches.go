package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// insider is another branch that points into the range.
type insider struct {
	name string
	tip  object.ID
	// pinned says why it cannot move, if it cannot.
	pinned string
}

const checkedOut = "another work tree has it checked out"

func otherBranches(refs git.Refs) []string {
	return slices.DeleteFunc(refs.Under(git.BranchPrefix), func(ref string) bool {
		return refs[ref].Current || refs[ref].Target != ""
	})
}

func findInsiders(ctx context.Context, t *txn.Txn, s subject) (inside []insider, err error) {
	refs := slices.DeleteFunc(otherBranches(t.Refs), func(ref string) bool {
		return !s.inRange[t.Refs[ref].ID]
	})
	if len(refs) == 0 || t.Options.ToBranch != "" {
		return nil, nil
	}
	busy, err := t.Repo.BusyBranches(ctx)
	for _, ref := range refs {
		in := insider{name: shortName(ref), tip: t.Refs[ref].ID}
		_, isTrunk := s.snapshot.Trunks[in.name]
		switch b := s.snapshot.Branch(in.name); {
		case in.name == t.Repo.Config.DefaultBase(t.Refs): // where --base reaches back into it
			in.pinned = "it is the default branch"
		case isTrunk:
			in.pinned = "it is a trunk"
		case b != nil && !b.Movable():
			in.pinned = b.WhyFollowed()
		case busy[ref] && b == nil: // for one of the stack, the executor decides
			in.pinned = checkedOut
		}
		inside = append(inside, in)
	}
	return inside, err
}

func movesAlong(t *txn.Txn) (bool, error) {
	return t.Options.UpdateRefs.IsOn(t.Repo.Config, "rebase.updateRefs")
}

// movingTips returns the tips of the branches that will move along, which the planners keep apart.
func movingTips(t *txn.Txn, inside []insider) (git.CommitSet, error) {
	moving, err := movesAlong(t)
	tips := git.CommitSet{}
	for _, in := range inside {
		if moving && in.pinned == "" {
			tips[in.tip] = true
		}
	}
	return tips, err
}

// placeBranches says where the current branch ends, and those that go along. It tells the user of those
// that stay, but returns the notices that hold only once the refs have moved.
func placeBranches(
	ctx context.Context, t *txn.Txn, s subject, p planned, w *ranges.Written,
) (places restack.Plan, ifDone []advice.Notice, err error) {
	places = restack.Plan{Snapshot: s.snapshot, Written: w, Files: p.filesThatFollow()}
	if t.Options.ToBranch != "" {
		places.Entries = []restack.Entry{{Name: t.Options.ToBranch, End: restack.At{Commit: w.Place(t.Tip)}}}
		return places, nil, nil
	}
	moving, err := movesAlong(t)
	if err != nil {
		return places, nil, err
	}
	inside := s.inside
	if !moving && p.stops.stopped && t.Options.UpdateRefs != request.Off {
		isBackup := func(in insider) bool { return s.snapshot.Branch(in.name) == nil }
		moving, inside = true, slices.DeleteFunc(slices.Clone(inside), isBackup)
	}
	along, affected := unpinned(t, inside, w)
	if !moving {
		along, ifDone = nil, tellOfStaying(ctx, t, affected)
	} else if along, err = lockAlong(ctx, t, s.snapshot, along, affected); err != nil {
		return places, nil, err
	}
	layers := append([]insider{{name: t.Repo.Branch, tip: t.Tip}}, along...)
	if places.Entries = swap(s, p, w, layers); places.Entries != nil {
		// The new top has the old one's tree, so it gets the work tree and the branches above.
		if top := places.Entries[len(places.Entries)-1].Name; top != t.Repo.Branch {
			places.SwitchTo, places.Heirs = top, map[string]string{t.Repo.Branch: top}
		}
	} else {
		for _, in := range layers {
			entry := restack.Entry{Name: in.name, End: restack.At{Commit: w.Place(in.tip)}}
			places.Entries = append(places.Entries, entry)
		}
		if names := emptied(w, layers); len(along) > 0 && len(names) > 0 {
			t.User.Notify(codeEmptied.Noticef("these branches are left with no commits of their own: %s",
				phrase.Some(names)))
		}
	}
	if forks := forksFrom(t.Refs, s, p.Range); len(forks) > 0 || p.stops.stopped {
		places.Carry = moving
		warnOfForks(t, forks, places)
	}
	return places, ifDone, nil
}

func withUpdateRefs() advice.Again {
	return advice.Again{With: "--update-refs", Without: []string{"no-update-refs"}}
}

// unpinned returns the branches that can go along, and names those of them whose commit is replaced.
func unpinned(t *txn.Txn, inside []insider, w *ranges.Written) (along []insider, affected []string) {
	for _, in := range inside {
		switch moves := w.Place(in.tip) != in.tip; {
		case in.pinned != "" && moves:
			warnPinned(t, in.name, in.pinned)
		case in.pinned == "" && moves:
			along, affected = append(along, in), append(affected, in.name)
		case in.pinned == "":
			along = append(along, in)
		}
	}
	return along, affected
}

// tellOfStaying names the branches that --update-refs would move. In a real run that notice is returned,
// to wait for the refs: after a failure, its undo would take back an earlier operation.
func tellOfStaying(ctx context.Context, t *txn.Txn, names []string) (ifDone []advice.Notice) {
	if len(names) == 0 {
		return nil
	}
	stay := codeBranchesStay.Noticef("these branches stay on the old commits: %s", phrase.Some(names))
	if t.DryRun {
		t.User.Notify(stay.With(withUpdateRefs().Hint(ctx, "to see them move along")))
		return nil
	}
	return []advice.Notice{stay.With(withUpdateRefs().Hint(ctx, "to move them along", advice.Zerg("undo")))}
}

// lockAlong locks the named branches, and returns those of along that can still go.
func lockAlong(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, along []insider, names []string,
) ([]insider, error) {
	if len(names) == 0 {
		return along, nil
	}
	if err := t.Locks.Extend(ctx, names); err != nil {
		return nil, err
	}
	// An editor or a hook may have taken long enough for someone to check one out.
	busy, err := t.Repo.BusyBranches(ctx)
	return slices.DeleteFunc(along, func(in insider) bool {
		taken := busy[git.BranchPrefix+in.name] && slices.Contains(names, in.name) && snapshot.Branch(in.name) == nil
		if taken {
			warnPinned(t, in.name, checkedOut)
		}
		return taken
	}), err
}

func warnPinned(t *txn.Txn, branch, reason string) {
	t.User.Notify(codeBranchesStay.Noticef("%s stays on the old commits, because %s", branch, reason))
}

// forksFrom names the branches that have commits of their own on top of replaced ones.
func forksFrom(refs git.Refs, s subject, r *ranges.Range) (names []string) {
	replaced := r.Replaced()
	for _, ref := range otherBranches(refs) {
		line := s.snapshot.Graph.FirstParents(refs[ref].ID)
		i := slices.IndexFunc(line, func(id object.ID) bool { return s.inRange[id] })
		if i > 0 && replaced[line[i]] {
			names = append(names, shortName(ref))
		}
	}
	return names
}

func warnOfForks(t *txn.Txn, forks []string, p restack.Plan) {
	above := stack.Names(p.Above())
	isAbove := func(name string) bool { return slices.Contains(above, name) }
	if aside := slices.DeleteFunc(forks, isAbove); len(aside) > 0 {
		const text = "these branches fork from the old commits, and stay there: %s"
		t.User.Notify(codeBranchesStay.Noticef(text, phrase.Some(aside)))
	}
	if !p.Carry && len(above) > 0 {
		const text = "these branches have commits of their own on top of the old ones: %s"
		t.User.Notify(codeBranchesAbove.Noticef(text, phrase.Some(above)).
			Next("to move them afterwards", advice.Zerg("sync", "--restack")))
	}
}
