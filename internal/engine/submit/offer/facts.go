package offer

import (
	"cmp"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Facts are what the offers of a run are decided from. Its methods only look things up.
type Facts struct {
	// View's snapshot has been amended by the server, if that was asked, and knows what has landed.
	connection.View
	// DefaultBranch is the server's, or empty. Usual is the base that needs no record in this clone.
	DefaultBranch, Usual string
	FromFork             bool
	// Base is the one that the user named, or empty.
	Base     string
	NoPush   bool
	Commands feedback.Commands
}

// plain returns the part of an offer that needs no deciding.
func (f Facts) plain(b *stack.Branch) Offer {
	return Offer{
		Branch: b.Name, Tip: b.Tip, Local: !b.RemoteOnly, Place: b, Pulls: f.PullsOf(b),
		snapshot: f.Snapshot, usual: f.Usual,
	}
}

func (f Facts) ref(p *forge.Pull) string { return f.Route.Dialect.Ref(p.Number) }

// branchNamed returns the snapshot's name for a base of b that the user or the server names, or "" if it is no branch.
func (f Facts) branchNamed(b *stack.Branch, base string) string {
	if name, found := f.NameHere(base); found && name != b.Name {
		return name
	}
	if base == f.Base || base == os.Getenv("ZERG_BASE") && !f.Commands.Stack && f.Base == "" {
		return f.Snapshot.Range().Branch
	}
	return f.Repo.Config.BranchBase(f.Refs, base).Branch
}

// isOnServer reports whether the receiving repository has a branch, so that it can be a base.
func (f Facts) isOnServer(b *stack.Branch) bool {
	if f.IsElsewhere(b) {
		return !f.IsInFork(b) && b.Remote.Tip != ""
	}
	return f.Route.BaseTip(f.Refs, f.PullsOf(b).Head) != "" || !f.FromFork && b.Remote.Tip != ""
}

// isGone reports whether a branch cannot be a base: it has landed, or is empty.
func (f Facts) isGone(b *stack.Branch) bool {
	return b.HasLanded() || len(b.Commits) == 0 && b.Owner == stack.OwnerYou && !b.Pinned
}

// mergedBy returns the pull request by which a branch [stack.Branch.WasMerged], or nil.
func (f Facts) mergedBy(b *stack.Branch) *forge.Pull {
	if !b.WasMerged() {
		return nil
	}
	return f.PullsOf(b).Merged
}

// isStale reports whether a branch starts with commits that are neither its own nor at its parent's head.
func (f Facts) isStale(b *stack.Branch) bool {
	if b.Parent == nil {
		return b.Fork != "" || b.Landed.Through != ""
	}
	return f.isGone(b.Parent) || b.Fork != b.Parent.Head() && b.Fork != ""
}

// pullNumber is that of a branch's open pull request, by the record if the server was not asked, or 0.
func (f Facts) pullNumber(b *stack.Branch) int {
	if pulls, asked := f.Pulls[b.Name]; !asked {
		return b.Record.PullRequest
	} else if pulls.Open != nil {
		return pulls.Open.Number
	}
	return 0
}

// openBase is the base of a branch's open pull request, by the record if the server was not asked, or "".
func (f Facts) openBase(b *stack.Branch) string {
	if open := f.PullsOf(b).Open; open != nil {
		return open.Base
	}
	last := f.lastBase(b)
	if f.Pulls != nil || b.Landed.Whole || f.Repo.Config.PreferredRef(f.Refs, git.Base{Branch: last}) == "" {
		return ""
	}
	return last
}

// lastBase is the base that this clone last saw the branch's pull request have, or "".
func (f Facts) lastBase(b *stack.Branch) string {
	if record := b.Stored; record.PullRequest > 0 {
		return cmp.Or(record.PullBase, f.Usual)
	}
	return ""
}

// unpushedTrunk returns the tip of the local trunk if the offer has commits that were made there and never pushed.
func (f Facts) unpushedTrunk(o Offer) object.ID {
	local := f.Refs[git.BranchPrefix+o.Base].ID
	if !o.IntoParent && o.Base != o.Branch && slices.Contains(o.Range.IDs, local) {
		return local
	}
	return ""
}
