package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
)

// To restate a commit is to make its change again, in memory, on another parent.
// --linear, drop, move and sync first restate the range, and then plan on the
// restated commits as on any others. So there are three versions of it:
//
//	original    A ── m ── B ── typo    what the user has, and messages name
//	restated    A' ────── B' ─ typo'   in memory only; [object.Commit.KnownAs] leads back
//	written     A" ────── B"           what the plan made of those
//
// This file maps between them.

func (r *rewrite) straightenIfAsked(ctx context.Context) error {
	if asked, err := r.isOnBySetting(r.opts.Linear, "linear", false); !asked || err != nil {
		return err
	}
	return r.straighten(ctx)
}

func (r *rewrite) hasMerges() bool {
	return slices.ContainsFunc(r.planner.Commits, (*object.Commit).IsMerge)
}

// straighten dissolves the range's merges.
func (r *rewrite) straighten(ctx context.Context) error {
	if !r.hasMerges() {
		return nil
	}
	r.opts.Linear = On // for going on after a conflict
	below, err := r.repo.Newest(ctx, r.below())
	if err != nil {
		return err
	}
	if len(below) > 1 {
		return failure.Failed.Errorf("%s has merged commits that %s lacks, so no one commit can be the base of a straight line", r.repo.Branch, r.base.Name).
			Hint("bring the whole stack up to date instead: git zerg sync")
	}
	ends, err := r.store.Commits([]object.ID{below[0], r.tip})
	if err != nil {
		return err
	}
	maker, err := r.lineMaker()
	if err != nil {
		return err
	}
	line, err := maker.Straighten(ctx, r.planner.Commits, ends[0], ends[1].Tree)
	if err == nil {
		err = r.restate(line)
	}
	return err
}

// below lists the commits of the base that the range stands on, or has merged.
func (r *rewrite) below() (ids []object.ID) {
	for _, c := range r.planner.Commits {
		for _, parent := range c.Parents {
			if r.planner.Commit(parent) == nil && !slices.Contains(ids, parent) {
				ids = append(ids, parent)
			}
		}
	}
	return ids
}

// restate starts the plan again, on the commits of a line that was made from its own.
func (r *rewrite) restate(line *linear.Line) error {
	next, err := r.newPlanner(line.Commits)
	if r.planner != nil {
		next.Stacked = map[object.ID]bool{}
		for id := range r.planner.Stacked {
			next.Stacked[line.Places[id]] = true
		}
	}
	if r.line != nil {
		for old, place := range r.line.Places {
			line.Places[old] = cmp.Or(line.Places[place], place)
		}
		line.Events = append(r.line.Events, line.Events...)
	}
	r.line, r.planner = line, next
	return err
}

// untouched reports whether the branch keeps all of its commits as they are.
func (r *rewrite) untouched() bool {
	return r.planner.Untouched() && slices.Equal(r.original, r.planner.Commits)
}

// replaced returns the commits that the branch has and will not have.
func (r *rewrite) replaced() git.CommitSet {
	inPlan, replaced := r.planner.Replaced(), git.CommitSet{}
	for _, c := range r.original {
		if inPlan[c.ID] || r.planner.Commit(c.ID) == nil {
			replaced[c.ID] = true
		}
	}
	return replaced
}

// newPlace says where a ref to a commit of the range belongs now.
func (r *rewrite) newPlace(written *commits.History, id object.ID) object.ID {
	if r.line != nil {
		id = cmp.Or(r.line.Places[id], id)
	}
	return cmp.Or(written.Places[id], id)
}

// checkRestated makes sure that a branch that was restated ends on the tree that it was meant to.
func (r *rewrite) checkRestated(tip object.ID) error {
	if r.line == nil || r.result.Command == CommandAbsorb { // whose plan has changed the tree, and checked it
		return nil
	}
	end, err := r.store.Commit(tip)
	if err == nil && end.Tree != r.line.Final {
		return failure.Failed.Errorf("the new commits would not end on the tree that they must, which is a fault in git-zerg").Hint("please report it")
	}
	return err
}

// inPlan returns the commit that stands in the plan for one of the user's, or nil.
func (r *rewrite) inPlan(id object.ID) *object.Commit {
	if c := r.planner.Commit(id); c != nil || r.line == nil {
		return c
	}
	if c := r.planner.Commit(r.line.Places[id]); c != nil && c.Restates == id {
		return c
	}
	return nil
}

// pairs lists the user's commits that change, each with a new commit that holds its work.
func (r *rewrite) pairs(written *commits.History) []commits.Rewritten {
	pairs := written.Rewritten
	if r.line == nil {
		return pairs
	}
	for _, e := range r.line.Events {
		if e.Kind == linear.Folded {
			pairs = append(pairs, commits.Rewritten{Old: e.Commit.KnownAs(), New: r.newPlace(written, e.Into.KnownAs())})
		}
	}
	return pairs
}
