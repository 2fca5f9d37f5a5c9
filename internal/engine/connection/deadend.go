package connection

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// DeadEnd is a base that leads to no trunk: its own pull request was closed, or has been merged.
type DeadEnd struct {
	// Name is the base's name here, and Branch is nil if this clone has no such branch.
	Name   string
	Branch *stack.Branch
	// Pull is the one that has ended.
	Pull *forge.Pull
}

// DeadEndBelow returns what a branch's open pull request is into, if that is a dead end.
func (v View) DeadEndBelow(b *stack.Branch) (DeadEnd, bool) {
	open := v.PullsOf(b).Open
	if open == nil {
		return DeadEnd{}, false
	}
	name, _ := v.NameHere(open.Base)
	pulls := v.Pulls[name]
	end := DeadEnd{name, v.Branch(name), pulls.Merged}
	if pulls.WasClosed() {
		end.Pull = pulls.Closed
	}
	return end, pulls.Open == nil && end.Pull != nil && end.Pull.Head.Repo.Equal(v.Server.Repo.Name) &&
		!v.OutlivesPulls(name)
}

// OutlivesPulls reports whether a branch is a trunk, such as staging, which goes on whatever becomes of its own
// pull requests. It need not have been fetched.
func (v View) OutlivesPulls(name string) bool {
	b := v.Branch(name)
	if b != nil && b.Movable() {
		return false
	}
	return b != nil && b.Owner == stack.OwnerTrunk || name == v.Server.Repo.DefaultBranch ||
		stack.IsTrunk(v.Repo.Config, v.Refs, name)
}

// HasLanded reports whether a merge has taken all that is known here of the base. What is into it can then follow.
func (e DeadEnd) HasLanded() bool {
	return e.Branch == nil && e.Pull.State == forge.Merged || e.Branch != nil && e.Branch.WasMerged()
}

// WaysOut are the hints for a branch whose pull request is into the dead end, the likeliest first.
func (e DeadEnd) WaysOut(b *stack.Branch, where advice.Whereabouts, call advice.Call) []advice.Hint {
	pr, isYours := call.Beside("pr").With(), e.Branch != nil && e.Branch.Movable()
	if isYours && e.Pull.State == forge.Merged {
		return []advice.Hint{
			advice.Next("to bring the stack up to date", where.On(b.Name, call.Sync(), pr.With("--stack"))...),
		}
	}
	to := b.Trunk.Name
	for _, lower := range slices.Backward(cmp.Or(e.Branch, &stack.Branch{}).Lower()) {
		if lower.Pulls.Open != nil {
			to = lower.Name
			break
		}
	}
	onto := advice.Next("to move "+b.Name+" to "+to+", without the commits of "+e.Name,
		where.On(b.Name, advice.Zerg("onto", to), pr.With("--base", to))...)
	if isYours {
		return []advice.Hint{onto, advice.Next("to offer "+e.Name+" again", pr.With("--head", e.Name))}
	}
	return []advice.Hint{
		onto, advice.Next("if "+e.Name+" is a long-lived branch", advice.Git("config", "--add", "zerg.trunks", e.Name)),
	}
}
