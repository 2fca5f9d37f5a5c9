package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Assemble makes a branch of whole parts, in this order, on its parent. Each part is
// merged as one change, so it meets a conflict once, however many commits it has.
type Assemble struct {
	Parts []Part
	// On, if set, is the commit to start on, in place of the parent's new tip.
	On object.ID
	// Tree, if set, is the tree that the parts are known to add up to, so that nothing has to be merged.
	Tree object.ID
}

func (Assemble) isEnd() {}

func (a Assemble) commits() (all []*object.Commit) {
	for _, part := range a.Parts {
		all = append(all, part.Commits...)
	}
	return all
}

// Part is a run of commits, such as those of one branch.
type Part struct {
	Name    string
	Commits []*object.Commit
	// Before and After are the trees between which its change lies.
	Before, After object.ID
	// Reason is set for commits that are new to the branch, and says where they are from.
	Reason string
}

// PartOf returns the part that a straight line of commits makes.
func PartOf(t *txn.Txn, name string, commits []*object.Commit) (part Part, err error) {
	part = Part{Name: name, Commits: commits}
	if len(commits) > 0 {
		part.After = commits[len(commits)-1].Tree
		part.Before, err = t.Store.ParentTree(commits[0])
	}
	return part, err
}

func (rb rebuilder) assemble(ctx context.Context, s slot, how Assemble) (ending, error) {
	b, e, onto := s.branch, s.unmoved(), s.onto
	if err := rb.trees.checkMayMove(ctx, b.Name); err != nil {
		return e, err
	}
	if how.On != "" {
		onto.Tip, onto.NearestStored = how.On, how.On
	}
	read, err := rb.t.Store.Commits(append(slices.Clone(b.Own()), onto.Tip))
	if err != nil {
		return e, err
	}
	own, start := read[:len(read)-1], read[len(read)-1]
	final, err := rb.addUp(ctx, s, start.Tree, how)
	if err != nil {
		return e, err
	}
	line, err := rb.maker.Straighten(ctx, how.commits(), start, final)
	if err != nil {
		return e, err
	}
	r := ranges.New(rb.maker, own)
	r.Restate(line)
	if e, err = rb.rebuild(ctx, e, r, onto, nil); err != nil {
		return e, err
	}
	for _, part := range how.Parts {
		for _, c := range part.Commits {
			step := report.NewStep(report.ActionTake, c, part.Reason)
			if step.Result = string(e.written.Holder(c.KnownAs())); part.Reason != "" && step.Result != "" {
				e.Steps = append(e.Steps, step)
			}
		}
	}
	if e.record = s.record(rb.snapshot, onto.Tip); b.Tip == "" {
		// Its commits are copies, and stand for no old ones. Whoever wrote them, the branch is the user's.
		e.State, e.written = report.BranchCreated, nil
		e.record = &stack.Record{Parent: e.Parent, OnTrunk: true, Whose: stack.SaidYours}
	} else if e.record.Parent == "" && rb.snapshot.LandedWhole(how.On) {
		// Without a record, the branch that had those commits would seem to be its parent.
		e.record.Parent, e.record.Fork = e.Parent, how.On
	}
	return e, nil
}

// addUp returns the tree that the parts make of a parent's.
func (rb rebuilder) addUp(ctx context.Context, s slot, tree object.ID, how Assemble) (_ object.ID, err error) {
	if how.Tree != "" {
		return how.Tree, nil
	}
	branch := s.branch.Name
	if s.branch.Tip == "" { // a conflict is checked out on a branch that exists
		branch = rb.t.Repo.Branch
	}
	ours := merge.Party{Name: s.onto.Name}
	for _, c := range s.below.After {
		ours.Commits = append(ours.Commits, object.ID(c.ID))
	}
	for _, part := range how.Parts {
		if len(part.Commits) == 0 {
			continue
		}
		theirs := merge.Party{Name: part.Name}
		for _, c := range part.Commits {
			theirs.Commits = append(theirs.Commits, c.KnownAs())
		}
		sides := merge.Sides{Base: part.Before, Ours: tree, Theirs: part.After}
		if tree, err = rb.t.Merger.SettleBetween(ctx, sides, branch, ours, theirs); err != nil {
			return "", err
		}
	}
	return tree, nil
}
