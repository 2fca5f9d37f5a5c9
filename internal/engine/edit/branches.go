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

func findInsiders(ctx context.Context, t *txn.Txn, s *subject) (inside []insider, err error) {
	refs := slices.DeleteFunc(otherBranches(t.Refs), func(ref string) bool {
		return s.Planner.Commit(t.Refs[ref].ID) == nil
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

// placeBranches says where the current branch ends, and those that go along. It tells the user of those that stay.
func placeBranches(ctx context.Context, t *txn.Txn, s *subject, w *ranges.Written) (restack.Plan, error) {
	p := restack.Plan{Snapshot: s.snapshot, Written: w}
	if t.Options.ToBranch != "" {
		p.Entries = []restack.Entry{{Name: t.Options.ToBranch, End: restack.At{Commit: w.Place(t.Tip)}}}
		return p, nil
	}
	moving, err := movesAlong(t)
	if err != nil {
		return p, err
	}
	if !moving && s.takesStackAlong && t.Options.UpdateRefs != request.Off {
		moving = true
		isBackup := func(in insider) bool { return s.snapshot.Branch(in.name) == nil }
		s.inside = slices.DeleteFunc(s.inside, isBackup)
	}
	along, err := goingAlong(ctx, t, s, w, moving)
	if err != nil {
		return p, err
	}
	layers := append([]insider{{name: t.Repo.Branch, tip: t.Tip}}, along...)
	if p.Entries = swap(s, w, layers); p.Entries != nil {
		// The new top has the old one's tree, so it gets the work tree and the branches above.
		if top := p.Entries[len(p.Entries)-1].Name; top != t.Repo.Branch {
			p.SwitchTo, p.Heirs = top, map[string]string{t.Repo.Branch: top}
		}
	} else {
		for _, in := range layers {
			p.Entries = append(p.Entries, restack.Entry{Name: in.name, End: restack.At{Commit: w.Place(in.tip)}})
		}
		if names := emptied(s, w, layers); len(along) > 0 && len(names) > 0 {
			t.User.Notify(codeEmptied.Noticef("these branches are left with no commits of their own: %s",
				phrase.Some(names)))
		}
	}
	if forks := forksFrom(t.Refs, s); len(forks) > 0 || s.takesStackAlong {
		p.Carry = moving
		warnOfForks(t, forks, p)
	}
	return p, nil
}

func withUpdateRefs() advice.Again {
	return advice.Again{With: "--update-refs", Without: []string{"no-update-refs"}}
}

// goingAlong locks and returns the branches in the range that go along, even those that stay on their commit.
func goingAlong(ctx context.Context, t *txn.Txn, s *subject, w *ranges.Written, moving bool) ([]insider, error) {
	var along []insider
	var names []string
	for _, in := range s.inside {
		switch moves := w.Place(in.tip) != in.tip; {
		case in.pinned != "" && moves:
			warnPinned(t, in.name, in.pinned)
		case in.pinned == "" && moves:
			along, names = append(along, in), append(names, in.name)
		case in.pinned == "":
			along = append(along, in)
		}
	}
	switch {
	case !moving && len(names) > 0:
		stay := codeBranchesStay.Noticef("these branches stay on the old commits: %s", phrase.Some(names))
		if t.DryRun {
			t.User.Notify(stay.With(withUpdateRefs().Hint(ctx, "to see them move along")))
		} else { // after a failure, that undo would take back an earlier operation
			s.ifDone = []advice.Notice{stay.With(withUpdateRefs().Hint(ctx, "to move them along", advice.Zerg("undo")))}
		}
		return nil, nil
	case !moving:
		return nil, nil
	case len(names) == 0:
		return along, nil
	}
	if err := t.Locks.Extend(ctx, names); err != nil {
		return nil, err
	}
	// An editor or a hook may have taken long enough for someone to check one out.
	busy, err := t.Repo.BusyBranches(ctx)
	return slices.DeleteFunc(along, func(in insider) bool {
		taken := busy[git.BranchPrefix+in.name] && slices.Contains(names, in.name) && s.snapshot.Branch(in.name) == nil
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
func forksFrom(refs git.Refs, s *subject) (names []string) {
	inRange, replaced := s.IDs(), s.Replaced()
	for _, ref := range otherBranches(refs) {
		line := s.snapshot.Graph.FirstParents(refs[ref].ID)
		if i := slices.IndexFunc(line, func(id object.ID) bool { return inRange[id] }); i > 0 && replaced[line[i]] {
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
