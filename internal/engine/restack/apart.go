package restack

import (
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// stacks cuts the entries into the runs that succeed or fail together.
func (p Plan) stacks() (runs [][]Entry) {
	if !p.Apart {
		return [][]Entry{p.Entries}
	}
	var bottom *stack.Branch
	for _, entry := range p.Entries {
		before := bottom
		if bottom = p.Snapshot.Branch(entry.Name); bottom != nil && bottom.Movable() {
			bottom = bottom.Bottom()
		}
		if bottom == nil || bottom != before {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], entry)
	}
	return runs
}

// placeStack places some entries, and adds their moves to the change once all have a place.
func (x *executor) placeStack(ctx context.Context, p Plan, entries []Entry) error {
	if err := x.askOfDoubts(ctx, p, entries); err != nil {
		return err
	}
	for i, entry := range entries {
		x.t.User.Progress("moving branches", len(x.out.Branches)+i, len(p.Entries))
		e, err := x.place(ctx, entry)
		if _, conflicts := errors.AsType[*merge.Unsettled](err); conflicts && p.Apart {
			x.setAside(entries, &BranchError{entry.Name, err})
			return nil
		} else if err != nil {
			return &BranchError{entry.Name, err}
		}
		x.ended[entry.Name] = e
	}
	for _, entry := range entries {
		e := x.ended[entry.Name]
		x.add(entry, e, p.Files)
		x.out.Branches = append(x.out.Branches, e.BranchResult)
	}
	return nil
}

// setAside leaves a whole stack as it is, since one of its branches conflicts.
func (x *executor) setAside(entries []Entry, conflict *BranchError) {
	for _, entry := range entries {
		b := x.snapshot.Branch(entry.Name)
		e := ending{BranchResult: report.NewBranchResult(b.Name, b.ParentName(), b.Tip)}
		if e.State, e.Reason = report.BranchSkipped, "it conflicts"; b.Name != conflict.Branch {
			e.Reason = conflict.Branch + " conflicts"
		}
		x.ended[b.Name], x.out.Branches = e, append(x.out.Branches, e.BranchResult)
	}
	x.out.Conflicts = append(x.out.Conflicts, conflict)
}
