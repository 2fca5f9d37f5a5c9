package stack

import (
	"cmp"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Server is what a forge has said. The zero value is for a command that does not ask.
type Server struct {
	DefaultBranch string
	// Pulls holds the pull requests of each branch that was asked about, by its name in the snapshot.
	Pulls map[string]Pulls
}

// Pulls are a branch's open pull request and its last merged one. Either may be nil.
type Pulls struct{ Open, Merged *Pull }

// Pull is what a snapshot needs to know of a pull request.
type Pull struct {
	Number int
	// Base is the branch that it is into, by its name in the snapshot. BaseOnServer is set if that has another there.
	Base, BaseOnServer string
	// Head is its last commit, which this clone may lack. For one that was merged
	// with more than the branch has, or in another form, it is the branch's last commit that it took.
	Head object.ID
	// Fork is the last commit of a parent that its body says the branch has, or empty.
	Fork object.ID
	// Yours and ByOthers say who is known to have opened it. Both are false if that was not asked.
	Yours, ByOthers bool
	// Marked is set if git-zerg has written a part of its body.
	Marked bool
}

// WasMerged reports whether a pull request has taken all of the branch, into any base, and no other is open.
func (b *Branch) WasMerged() bool { return b.Pulls.Open == nil && b.MergedThrough == b.Tip }

// HasLanded reports whether the branch has nothing left to offer: its trunk has all of it, or it was merged.
func (b *Branch) HasLanded() bool { return b.Landed.Whole || b.WasMerged() }

// MergedInto gives the commit through which a start of the branch was merged into a base of the server, if one was.
func (b *Branch) MergedInto(base string) []object.ID {
	if b.MergedThrough == "" || b.MergedThrough == b.Tip || b.Pulls.Merged.BaseOnServer != base {
		return nil
	}
	return []object.ID{b.MergedThrough}
}

func (p Pulls) mergedThrough(tip object.ID, history git.CommitSet) object.ID {
	if p.Merged != nil && (p.Merged.Head == tip || history[p.Merged.Head]) {
		return p.Merged.Head
	}
	return ""
}

// amend corrects a record by the branch's open pull request. If that still has the base that it was last
// seen to have, the record is the newer of the two: the branch has been moved here since.
func (s Server) amend(branch string, r Record, usual string) Record {
	pulls, asked := s.Pulls[branch]
	open := pulls.Open
	if open == nil {
		if asked && r.PullRequest > 0 && r.Fork == "" && cmp.Or(r.Parent, r.PullBase) == r.PullBase &&
			r.OwnBase != r.PullBase {
			r.Parent, r.PullBase, r.OnTrunk = "", "", false // they only told of a pull request that has ended
		}
		return r
	}
	base := cmp.Or(open.BaseOnServer, open.Base)
	if base == usual {
		base = ""
	}
	// The commits of a parent that was never merged are the branch's own, once it is into the trunk.
	former, asked := s.Pulls[r.Base()]
	takesOver := base == "" && asked && former.Merged == nil
	if base != r.PullBase && open.Base != r.Parent {
		if r.Parent, r.OnTrunk = open.Base, false; takesOver {
			r.Fork = ""
		}
	}
	// A clone with no records and no reflogs, such as a workflow's, has only the body to tell it the fork.
	if open.Fork != "" && r.Fork == "" && !takesOver && !r.OnTrunk && cmp.Or(r.Parent, open.Base) == open.Base {
		r.Parent, r.Fork = open.Base, open.Fork
	}
	r.PullRequest, r.PullBase = open.Number, base
	return r
}

// formerTrunk names the trunk that a branch has on record, or is empty. The server may have given its
// pull request another base, which does not make that trunk's commits its own.
func (f *Facts) formerTrunk(branch string) string {
	if base := Recorded(f.Config, branch).Base(); base != "" && f.isTrunk(base) {
		return base
	}
	return ""
}
