package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
)

// When the server renames its default branch, the old name stays behind here: in a local branch, in a fork,
// in records, and in the reflog of each branch that was started from it. All of those mean the new one.

var (
	// usualNames are those of branches that are seldom anything but the default.
	usualNames = []string{"main", "master", "trunk"}
	// developNames are those of the second trunk of git-flow, which often is the default.
	developNames = []string{"develop", "development", "dev"}
)

// IsFormerDefault reports whether the default branch has taken a trunk's place.
func (s *Snapshot) IsFormerDefault(trunk string) bool { return s.facts.isFormerDefault(trunk) }

func (f *Facts) isFormerDefault(name string) bool {
	now, home := f.defaultName(), f.Config.BaseRemote()
	if name == now || name == f.Onto.Branch || !f.isTrunk(name) || f.Refs[trackingRef(home, now)].ID == "" {
		return false
	}
	if f.Refs[trackingRef(home, name)].ID != "" { // a fetch does not prune it, but the user may have followed suit
		return !f.isLocal(name) && slices.Contains(git.FormerNames(f.Reflogs[git.BranchPrefix+now]), name)
	}
	isUsual := slices.Contains(usualNames, name)
	if !f.isLocal(name) || f.Graph == nil || f.Usual.Branch != now { // nothing tells what the default lacks of it
		return isUsual
	}
	// A trunk may also have been deleted unmerged, or never pushed. A renamed one lacks only what you have not pushed.
	_, upstream := f.Config.Upstream(name)
	if ahead := f.Graph.Between(f.Refs[git.BranchPrefix+name].ID); len(ahead) > 0 {
		return isUsual && upstream == name && f.allByUser(ahead)
	}
	return isUsual || upstream == name && slices.Contains(developNames, name)
}

// mayHaveRenamedDefault reports whether the reflog of the local default branch may tell [Facts.isFormerDefault] anything.
func (f *Facts) mayHaveRenamedDefault() bool {
	return f.isLocal(f.Usual.Branch) && slices.ContainsFunc(usualNames, func(name string) bool {
		return !f.isLocal(name) && f.exists(name)
	})
}

// followDefault corrects a record that names a former default branch.
func (f *Facts) followDefault(branch string, r Record) Record {
	base := r.Base()
	if base == "" || f.Server.Pulls[branch].Open != nil || !f.isFormerDefault(base) {
		return r
	}
	ref := f.preferredRef(base)
	switch {
	case r.OnTrunk && strings.HasPrefix(ref, git.RemotePrefix) && f.Config.RemoteOf(ref) != f.Config.BaseRemote():
		// The user has named another remote's branch.
	case base == r.startedOn:
		r.startedOn, r.startedAt = "", ""
	default:
		r.Parent, r.OnTrunk = f.defaultName(), false
	}
	return r
}
