package offer

import (
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// The codes of the notices about a base and its commits.
const (
	codeStale         advice.Code = "parentMoved"
	codeParentAhead   advice.Code = "behindParent"
	codeParentLanded  advice.Code = "parentLanded"
	codeParentDiffers advice.Code = "parentNotPushed"
	codePartlyLanded  advice.Code = "partlyLanded"
	codeLowerCarried  advice.Code = "includesLowerBranches"
	codeOnlyParents   advice.Code = "noOwnCommits"
	codeNotPlaced     advice.Code = "notIntoParent"
	codeUnpushedBase  advice.Code = "includesUnpushedBase"
	codeReordered     advice.Code = "stackReordered"
	codeTrunkCommits  advice.Code = "showsTrunkCommits"
)

// noticesOf says, for a run for one branch, where its pull request is other than the user may expect.
func noticesOf(f Facts, o Offer, s span) []advice.Notice {
	if !s.isBelow {
		name := f.branchNamed(o.Place, o.Base)
		if base := f.Pulls[name]; name != o.Branch && base.Open == nil && base.Merged != nil {
			return withoutEmpty(parentLanded(f, o, name, "was merged in "+f.ref(base.Merged)))
		}
		return nil
	}
	notices := []advice.Notice{aboutCarried(f, o, s), aboutParent(f, o, s)}
	if local := f.unpushedTrunk(o); local != "" && local != o.Tip { // otherwise they are just what is meant
		notices = append(notices, codeUnpushedBase.Noticef(
			"the branch starts from commits of %s that %s lacks, so they are part of the %s",
			o.Base, o.Place.Trunk.Label(), f.Route.Dialect.Noun))
	}
	return withoutEmpty(notices...)
}

func withoutEmpty(notices ...advice.Notice) []advice.Notice {
	return slices.DeleteFunc(notices, func(n advice.Notice) bool { return n.Code == "" })
}

// aboutCarried names the lower branches whose commits the pull request has, though nobody asked for that.
func aboutCarried(f Facts, o Offer, s span) advice.Notice {
	b, noun := o.Place, f.Route.Dialect.Noun
	if s.withLower || s.start == b {
		return advice.Notice{}
	}
	if number := f.pullNumber(b.Parent); number > 0 {
		return codeOnlyParents.Noticef("%s has only the commits of %s, which has %s",
			b.Name, b.Parent.Name, f.Route.Dialect.Ref(number))
	}
	var names []string
	for above := b; above != s.start; above = above.Parent {
		if lower := above.Parent; len(lower.Commits) > 0 && lower.Tip != b.Tip && !f.isOnServer(lower) {
			names = slices.Insert(names, 0, lower.Name)
		}
	}
	if len(names) == 0 {
		return advice.Notice{}
	}
	notice := codeLowerCarried.Noticef("%s builds on %s, which the server lacks, so this %s has those commits too",
		b.Name, phrase.Some(names), noun)
	if o.Open != nil {
		notice.Message = fmt.Sprintf("%s is into %s, but %s", f.ref(o.Open), o.Base, notice.Message)
	}
	return notice.Next("to open one for each branch", f.Commands.PR("--stack"))
}

// aboutParent says what has become of the commits below the span.
func aboutParent(f Facts, o Offer, s span) advice.Notice {
	b, parent, sync := s.start, s.start.Parent, f.Commands.Sync(o.Branch)
	if parent == nil {
		return aboutLandedStart(f, o, b)
	}
	switch merged := f.mergedBy(parent); {
	case merged != nil:
		return parentLanded(f, o, parent.Name, "was merged in "+f.ref(merged))
	case parent.HasLanded():
		return parentLanded(f, o, parent.Name, "has landed in "+parent.Trunk.Label())
	case parent != s.parent && len(parent.Commits) > 0:
		return notPlaced(f, o, parent)
	case b.Fork == "" || b.Fork == parent.Head():
		return aboutServersParent(f, o, parent)
	case f.Snapshot.Graph.Has(b.Fork) && !f.Snapshot.Graph.Reach(parent.Head())[b.Fork]:
		return stale(f, o, parent.Name+" has been rewritten or merged")
	case !parent.RemoteOnly:
		return codeParentAhead.Noticef("%s has commits that %s lacks", parent.Name, o.Branch).
			Next("to catch up", sync...)
	}
	return advice.Notice{}
}

// aboutLandedStart is for a bottom branch that starts with commits which the trunk has, or which were a parent's.
func aboutLandedStart(f Facts, o Offer, b *stack.Branch) advice.Notice {
	former, through, sync := b.Stored.Base(), o.Place.Landed.Through, f.Commands.Sync(o.Branch)
	switch pulls := f.Pulls[former]; {
	case b.Fork == "" && through == "":
	case o.Place.MergedThrough != "" && o.Open != nil: // it was said when that was opened
	case o.Place.MergedThrough != "":
		return codePartlyLanded.Noticef("the commits up to %s were merged in %s, and will be shown again",
			o.Place.MergedThrough.Short(), f.ref(o.Merged)).Next("to drop them", sync...)
	case pulls.Open == nil && pulls.Merged != nil:
		return parentLanded(f, o, former, "was merged in "+f.ref(pulls.Merged))
	case b.Fork != "":
		return stale(f, o, "the branch's parent has been rewritten or merged")
	default:
		return codePartlyLanded.Noticef("%s has the changes of the commits up to %s, which the text leaves out",
			b.Trunk.Label(), through.Short()).Next("to drop them", sync...)
	}
	return advice.Notice{}
}

// aboutServersParent is for a parent with commits that no push of this run gives to the server.
func aboutServersParent(f Facts, o Offer, parent *stack.Branch) advice.Notice {
	theirs := f.Route.BaseTip(f.Refs, o.Base)
	if theirs == "" || !f.Snapshot.Graph.Has(o.ParentCommit) || f.Snapshot.Graph.Reach(theirs)[o.ParentCommit] ||
		f.pullNumber(parent) > 0 && parent.Movable() && !f.NoPush {
		return advice.Notice{}
	}
	notice := codeParentDiffers.Noticef("the server's %s lacks commits of %s that %s has, so the %s shows them too",
		o.Base, parent.Name, o.Branch, f.Route.Dialect.Noun)
	if parent.Movable() {
		notice = notice.Next("to push the whole stack", f.Commands.PR("--stack"))
	}
	return notice
}

// parentLanded says nothing of a branch that has merged its trunk since, in a team that never forces.
// That one keeps its parent's commits for good.
func parentLanded(f Facts, o Offer, parent, how string) advice.Notice {
	s, landed := f.Snapshot, f.Snapshot.Branch(parent)
	if s.Merges() && landed != nil && landed.Landed.Whole && s.Has(o.Tip, o.Place.Trunk.Tip) {
		return advice.Notice{}
	}
	return codeParentLanded.Noticef("%s %s, and %s still stands on it; the text leaves its commits out", parent, how,
		o.Branch).
		Next("to move on", f.Commands.Sync(o.Branch)...)
}

func stale(f Facts, o Offer, cause string) advice.Notice {
	return codeStale.Noticef("%s, and %s still has its old commits; the text leaves them out", cause, o.Branch).
		Next("to drop them", f.Commands.Sync(o.Branch)...)
}

// notPlaced is for a pull request that is into a base further down than its parent.
func notPlaced(f Facts, o Offer, parent *stack.Branch) advice.Notice {
	which := "the " + f.Route.Dialect.Noun
	if number := f.pullNumber(o.Place); number > 0 {
		which = f.Route.Dialect.Ref(number)
	}
	notice := codeNotPlaced.Noticef("%s is into %s, but %s builds on %s, whose commits the text leaves out",
		which, o.Base, o.Branch, parent.Name)
	if f.FromFork || !parent.Movable() {
		return notice.Next("to describe them too", f.Commands.PR("--base", o.Base))
	}
	return notice.With(advice.Remark("--base %s describes them too", o.Base)).
		Next("to move it onto "+parent.Name, f.Commands.PR("--stack"))
}
