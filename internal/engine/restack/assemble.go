package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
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

func (x *executor) assemble(
	ctx context.Context, b *stack.Branch, e ending, onto catchup.Place, how Assemble,
) (ending, error) {
	if o, err := whyItStays(ctx, x.t, x.checkouts, b.Name); err != nil {
		return e, err
	} else if o != nil {
		return e, refuseToStay(ctx, x.t, x.checkouts, b.Name, o)
	}
	if how.On != "" {
		onto.Tip, onto.NearestStored = how.On, how.On
	}
	read, err := x.t.Store.Commits(append(slices.Clone(b.Commits), onto.Tip))
	if err != nil {
		return e, err
	}
	own, start := read[:len(b.Commits)], read[len(b.Commits)]
	final, err := x.addUp(ctx, b, onto, start.Tree, how)
	if err != nil {
		return e, err
	}
	line, err := x.catchup.Straighten(ctx, how.commits(), start, final)
	if err != nil {
		return e, err
	}
	r := NewRange(x.catchup.Maker, own)
	r.Restate(line)
	if e, err = x.rebuild(ctx, e, r, onto, nil); err != nil {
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
	if e.record = x.recordOn(b, e.Parent, onto.Tip); b.Tip == "" {
		// Its commits are copies, and stand for no old ones. Whoever wrote them, the branch is the user's.
		e.State, e.written = report.BranchCreated, nil
		e.record = &stack.Record{Parent: e.Parent, OnTrunk: true, Whose: stack.SaidYours}
	}
	return e, nil
}

// addUp returns the tree that the parts make of a parent's.
func (x *executor) addUp(
	ctx context.Context, b *stack.Branch, onto catchup.Place, tree object.ID, how Assemble,
) (_ object.ID, err error) {
	if how.Tree != "" {
		return how.Tree, nil
	}
	branch := b.Name
	if b.Tip == "" { // a conflict is checked out on a branch that exists
		branch = x.t.Repo.Branch
	}
	ours := merge.Party{Name: onto.Name}
	for _, c := range x.ended[onto.Name].After {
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
		if tree, err = x.t.Merger.SettleBetween(ctx, sides, branch, ours, theirs); err != nil {
			return "", err
		}
	}
	return tree, nil
}

// NamedBranch finds the branch, here or on a remote, that is to be a parent or a base.
// Its Name stays good for a run that goes on after a conflict, as one like @{-1} would not.
func NamedBranch(ctx context.Context, t *txn.Txn, name string) (git.Base, error) {
	list := advice.Next("to list the branches", advice.Git("branch", "-a"))
	if name == "" {
		return git.Base{}, failure.Usage.Errorf("no branch is named").With(list)
	}
	base, err := t.Repo.ResolveBase(ctx, t.Refs, name)
	if err != nil && failure.KindOf(err) != failure.Usage {
		return base, err
	}
	if err != nil || base.Branch == "" {
		return base, failure.Usage.Errorf("there is no branch %.70q", name).With(list).
			Next("if it is only on the server", advice.Git("fetch"))
	}
	if base.Name = base.Branch; base.Remote != "" {
		base.Name = base.Remote + "/" + base.Branch
	}
	return base, nil
}

// AfterRearranging returns what to run once some branches have new parents. It warns if that push will be refused.
func AfterRearranging(t *txn.Txn, snapshot *stack.Snapshot, branches []*stack.Branch) []advice.Hint {
	i := slices.IndexFunc(branches, func(b *stack.Branch) bool { return b.Remote.Tip != "" })
	switch {
	case i < 0:
		return nil
	case snapshot.Merges():
		const text = "this rewrites %s, which is pushed, though zerg.sync is merge"
		t.User.Notify(advice.RewritesPushed.Noticef(text, branches[i].Name).
			With(advice.Remark("its next push would have to be forced")))
		return nil
	case t.DryRun:
		return nil
	}
	return []advice.Hint{advice.Next("to push, and have the pull requests follow", advice.Zerg("pr", "--stack"))}
}
