package stack

import (
	"cmp"
	"context"
	"maps"
	"os"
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
	// Withdrawn is filled in once a first snapshot has shown what the branches stand on.
	Withdrawn Withdrawn
}

// Read takes the snapshot. It reads no file of any commit, and uses no network.
func Read(ctx context.Context, repo *git.Repo, refs git.Refs, q Query) (*Snapshot, error) {
	if q.Onto == "" {
		q.Base = cmp.Or(q.Base, os.Getenv("ZERG_BASE"))
	}
	named := *repo
	named.Config = repo.Config.WithBaseRemote(q.BaseRemote)
	return read(ctx, &named, Facts{Query: q, Config: named.Config, Refs: refs})
}

// read completes the facts, of which the reflogs may be there already, and builds on them.
func read(ctx context.Context, repo *git.Repo, f Facts) (_ *Snapshot, err error) {
	if err := f.resolveBases(ctx, repo); err != nil {
		return nil, err
	}
	reflogs := git.Go(func() (map[string][]git.ReflogEntry, error) { return f.readReflogs(ctx, repo) })
	early := f
	tips := early.tips()
	graph, err := repo.ReadGraph(ctx, tips, []object.ID{f.trunk().Tip})
	logs, logsErr := reflogs()
	if err := cmp.Or(err, logsErr); err != nil {
		return nil, err
	}
	f.Graph, f.Reflogs = graph, logs
	if f.takesInUsual() {
		f.Usual = f.Onto
	}
	// Seldom, the reflogs name a branch that the graph was read without.
	if all := f.tips(); !slices.Equal(all, tips) || f.Usual.Name != early.Usual.Name {
		if f.Graph, err = repo.ReadGraph(ctx, all, []object.ID{f.trunk().Tip}); err != nil {
			return nil, err
		}
	}
	f.Withdrawn = Withdrawn{}
	s, err := Build(f)
	if err == nil {
		f.Withdrawn, err = readWithdrawn(ctx, repo, s)
	}
	if err == nil && len(f.Withdrawn.Commits) > 0 {
		s, err = Build(f)
	}
	if err == nil {
		s.repo = repo
	}
	return s, err
}

func (f *Facts) resolveBases(ctx context.Context, repo *git.Repo) (err error) {
	f.Base, f.Onto = git.Base{}, git.Base{}
	if f.Query.Base != "" {
		if f.Base, err = repo.ResolveBase(ctx, f.Refs, f.Query.Base); err != nil {
			return err
		}
	}
	if f.Query.Onto != "" {
		if f.Onto, err = repo.ResolveBase(ctx, f.Refs, f.Query.Onto); err != nil {
			return err
		}
	}
	f.Usual, err = repo.ResolveBase(ctx, f.Refs, f.defaultName())
	// A repository with no usual trunk still has the base that the user or a record names.
	for _, other := range []git.Base{f.Onto, f.Base, f.lowestRecorded()} {
		if err != nil && len(other.Tips) > 0 {
			f.Usual, err = other, nil
		}
	}
	return err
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
	}
	for _, id := range slices.Concat(f.Base.Tips, f.Onto.Tips) {
		tips[id] = true
	}
	delete(tips, "")
	return slices.Sorted(maps.Keys(tips))
}

// readReflogs goes round once more if a branch was renamed, since it may be published under a former name.
func (f Facts) readReflogs(ctx context.Context, repo *git.Repo) (map[string][]git.ReflogEntry, error) {
	logs, asked := map[string][]git.ReflogEntry{}, map[string]bool{}
	for f.Reflogs = logs; ; {
		var refs []string
		for _, name := range slices.Concat(f.localBranches(), f.namedRemoteBranches(), []string{f.Usual.Branch}) {
			// A trunk's tells what was forced off it. One that is new has none, and after a dry fetch no ref either.
			ref := f.preferredRef(name)
			isNew := f.Query.BeforeFetch != nil && f.Query.BeforeFetch[ref].ID == ""
			if f.isTrunk(name) && ref != "" && !isNew && !asked[ref] {
				asked[ref], refs = true, append(refs, ref)
			}
			if f.isTrunk(name) && name != f.Query.Branch || name == f.Usual.Branch {
				continue
			}
			for _, ref := range append(f.possibleCopies(name), git.BranchPrefix+name) {
				if !asked[ref] && f.Refs[ref].ID != "" {
					asked[ref], refs = true, append(refs, ref)
				}
			}
		}
		if len(refs) == 0 {
			return logs, nil
		}
		more, err := repo.Reflogs(ctx, refs)
		if err != nil {
			return nil, err
		}
		maps.Copy(logs, more)
	}
}

// takesInUsual reports whether the user names the trunk that the subject already stands on, though it
// has merged the usual one. That makes those commits its own, so the graph has to hold them.
func (f *Facts) takesInUsual() bool {
	if f.Onto.Branch == "" || f.Onto.Branch == f.Usual.Branch {
		return false
	}
	tip, onto := f.Refs[git.BranchPrefix+f.Query.Branch].ID, trunkOf(f.Config, f.Refs, f.Onto).Tip
	ofOnto, line := f.Graph.Reach(onto), f.Graph.FirstParents(tip)
	if !f.isTrunk(f.Onto.Branch) || !slices.ContainsFunc(line, func(id object.ID) bool { return ofOnto[id] }) {
		return false
	}
	isUnread := func(id object.ID) bool { return !f.Graph.Has(id) }
	return slices.ContainsFunc(f.Graph.Below(f.Graph.Between(tip, onto)), isUnread)
}
