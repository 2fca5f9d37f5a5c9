package restack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

// finish carries out what a plan does last, and then switches branches.
func (x *executor) finish(ctx context.Context, p Plan) error {
	last := Finale{SwitchTo: p.SwitchTo}
	if p.Finally != nil {
		last = p.Finally(x.out)
	}
	for _, entry := range last.Entries {
		e, err := x.place(ctx, entry)
		if err != nil {
			return &BranchError{entry.Name, err}
		}
		x.takeBackMove(e)
		x.add(entry, e, p.Files)
		if i := slices.IndexFunc(x.out.Branches, func(r report.BranchResult) bool { return r.Name == e.Name }); i >= 0 {
			x.out.Branches[i] = e.BranchResult
		} else {
			x.out.Branches = append(x.out.Branches, e.BranchResult)
		}
	}
	if last.SwitchTo != "" {
		x.switchTo(last.SwitchTo)
	}
	return nil
}

// takeBackMove forgets the move of a branch that is placed again, as one is that a resolution has left with no change.
func (x *executor) takeBackMove(e ending) {
	change, ref := &x.out.Change, git.BranchPrefix+e.Name
	change.Refs = slices.DeleteFunc(change.Refs, func(u git.RefUpdate) bool { return u.Name == ref })
	change.Files = slices.DeleteFunc(change.Files, func(m oplog.FileMove) bool { return m.Branch == git.Name(e.Name) })
}

// switchTo takes the work tree to another branch, from wherever the plan has left its files.
func (x *executor) switchTo(name string) {
	current := git.Name(x.t.Repo.Branch)
	move := oplog.FileMove{Branch: current, From: x.t.Tip, SwitchTo: git.Name(name)}
	move.To = x.t.Refs[git.BranchPrefix+name].ID
	if e, inPlan := x.ended[name]; inPlan {
		move.To = e.tip()
	}
	for _, earlier := range x.out.Change.Files {
		if earlier.Branch == current && !earlier.IndexOnly {
			move.From = earlier.To
		}
	}
	x.out.Change.Files = append(x.out.Change.Files, move)
}
