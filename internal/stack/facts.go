package stack

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// Query is what the user has named. Any field may be empty.
type Query struct {
	// Branch is the subject: the current branch, as a rule.
	Branch string
	// Base is where the subject's range starts, in place of its parent: see [Snapshot.Range].
	Base string
	// Onto is a new base for the subject's stack or, with All, for every stack on the usual trunk.
	Onto string
	All  bool
	// Alone makes Onto the parent of the subject itself, and of no branch below it.
	Alone bool
	// BaseRemote receives pull requests, and PushRemote the branches, whatever the config says.
	BaseRemote, PushRemote string
	// Answers say of commits that were unclear whether they belong on their branch: see [remotecopy.Questions].
	Answers past.Verdicts
	// BeforeFetch are the refs as they were before the command fetched.
	BeforeFetch git.Refs
}

// Facts is all that a snapshot is built from.
type Facts struct {
	Query  Query
	Config git.Config
	Refs   git.Refs
	Server Server
	// Usual is the usual trunk. Base and Onto are what the query's names stand for.
	Usual, Base, Onto git.Base
	// Graph holds the commits that [Facts.tips] have and the usual trunk lacks.
	Graph *git.Graph
	// Reflogs holds those of the branches and of their remote copies, by full name, each newest first.
	Reflogs map[string][]git.ReflogEntry
	// These, the first two by branch, are filled in once a first snapshot has shown what the branches stand on.
	MovedParents  map[string]MovedParent
	CopiedParents map[string]CopiedParent
	Withdrawn     Withdrawn

	// offOnto is set if the subject stands on a commit of the usual trunk that the named one lacks.
	offOnto bool
}

// defaultName names the base that needs no record, or is empty if there is none.
func (f *Facts) defaultName() string {
	if configured := f.Config.Setting("base"); configured != "" {
		if base := f.Config.BranchBase(f.Refs, configured); len(base.Tips) > 0 && configured == f.Usual.Name {
			return base.Branch
		}
		return configured
	}
	if name := f.Server.DefaultBranch; name != "" && f.exists(name) {
		return name
	}
	return f.Config.DefaultBase(f.Refs)
}

func (f *Facts) lowestRecorded() (base git.Base) {
	seen := map[string]bool{"": true, f.Query.Branch: true}
	baseOf := func(branch string) string { return Recorded(f.Config, branch).Base() }
	for name := baseOf(f.Query.Branch); !seen[name] && f.exists(name); name = baseOf(name) {
		seen[name], base = true, f.Config.BranchBase(f.Refs, name)
	}
	return base
}

func (f *Facts) trunk() Trunk { return trunkOf(f.Config, f.Refs, f.Usual) }

func (f *Facts) exists(branch string) bool { return f.preferredRef(branch) != "" }

func (f *Facts) preferredRef(branch string) string {
	return f.Config.PreferredRef(f.Refs, git.Base{Branch: branch})
}

func (f *Facts) isLocal(branch string) bool { return f.Refs[git.BranchPrefix+branch].ID != "" }

func (f *Facts) isTrunk(branch string) bool {
	return branch == f.Usual.Branch || branch == f.defaultName() || isTrunkName(f.Config, branch)
}

// localBranches names them in order, without symbolic ones.
func (f *Facts) localBranches() (names []string) {
	for _, ref := range f.Refs.Under(git.BranchPrefix) {
		if f.Refs[ref].Target == "" {
			names = append(names, strings.TrimPrefix(ref, git.BranchPrefix))
		}
	}
	return names
}

// tips lists, in order, the commits whose history the graph must hold.
func (f *Facts) tips() []object.ID {
	tips := git.CommitSet{}
	for _, name := range slices.Concat(f.localBranches(), f.namedRemoteBranches()) {
		tips[f.Refs[git.BranchPrefix+name].ID], tips[f.Refs[f.preferredRef(name)].ID] = true, true
		for _, ref := range f.possibleCopies(name) {
			tips[f.Refs[ref].ID] = true
		}
		for _, id := range f.namesakeTips(name) {
			tips[id] = true
		}
	}
	for _, id := range slices.Concat(f.Base.Tips, f.Onto.Tips) {
		tips[id] = true
	}
	delete(tips, "")
	return slices.Sorted(maps.Keys(tips))
}
