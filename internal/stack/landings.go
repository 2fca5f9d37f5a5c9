package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// Progress is how much of a branch its trunk has.
type Progress struct {
	// Whole is set if it has all, other people's commits on the remote copy too.
	Whole bool
	// Through is the newest of its commits that has landed together with all before it, or empty.
	// Rest then lists its other commits.
	Through object.ID
	Rest    []object.ID
	// Superseded are commits that the branch has amended, and of which only the amend is its own: pushed ones
	// that have landed, and its parent's that git has copied. Parents come first.
	Superseded []*object.Commit
}

// landings is what has been found in the trunks so far.
type landings struct {
	// by gives the step of the trunk that brought a commit, and whole holds the commits that
	// landed together with all before them.
	by    map[object.ID]object.ID
	whole git.CommitSet
	// with gives the commits that each step brought.
	with map[object.ID][]object.ID
	// searched holds the commits that were looked for.
	searched git.CommitSet

	// heads are those of the pull requests that were fetched, and usedHeads the ones that told of a branch.
	heads     []object.ID
	usedHeads git.CommitSet
	versions  map[versionKey]otherVersion
	onRemotes git.CommitSet // see [landingSearch.isPrivate]
}

func newLandings(heads []object.ID) landings {
	return landings{
		by: map[object.ID]object.ID{}, whole: git.CommitSet{}, with: map[object.ID][]object.ID{},
		searched: git.CommitSet{},
		heads:    heads, usedHeads: git.CommitSet{}, versions: map[versionKey]otherVersion{},
	}
}

func (l *landings) isWhole(commit object.ID) bool { return l.whole[commit] }

// landingSearch works out the [Progress] of branches: from the server's word, from what a
// [landed.Finder] sees of their commits, and from their other versions. It changes only found and Branch.Landed.
type landingSearch struct {
	repo   *git.Repo
	store  *odb.Store
	finder *landed.Finder
	graph  *git.Graph
	facts  *Facts
	found  *landings
}

func (s landingSearch) run(ctx context.Context, branches []*Branch) (err error) {
	// From the top down, since a whole stack may have landed as one commit.
	depth := func(b *Branch) int { return len(b.Lower()) }
	deepestFirst := func(a, b *Branch) int { return depth(b) - depth(a) }
	for _, b := range slices.SortedStableFunc(slices.Values(branches), deepestFirst) {
		s.addMerged(b)
		err := s.search(ctx, b, b.Head())
		if err == nil && b.Theirs.ToTake {
			err = s.search(ctx, b, b.Remote.Tip)
		}
		if err != nil {
			return err
		}
	}
	superseded := map[*Branch][]*object.Commit{}
	for _, b := range branches {
		if superseded[b], err = s.findOtherVersions(ctx, b); err != nil {
			return err
		}
	}
	for _, b := range branches {
		if b.Landed, err = s.progress(ctx, b); err != nil {
			return err
		}
		b.Landed.Superseded = slices.Concat(b.copiedFrom, superseded[b])
	}
	return nil
}

func (s landingSearch) incoming(ctx context.Context, b *Branch) ([]git.Landing, error) {
	return s.finder.Landings(ctx, b.Trunk.Tip, b.Tip)()
}

// addMerged takes the server's word for what has been merged, which this clone may not have fetched yet.
func (s landingSearch) addMerged(b *Branch) {
	if merged := b.Pulls.Merged; merged != nil && merged.Base == b.Trunk.Name {
		maps.Copy(s.found.whole, s.graph.Reach(merged.Head))
	}
	// Its recorded parent may have been merged and deleted.
	parent := b.Record.Base()
	if pulls := s.facts.Server.Pulls[parent]; pulls.Open == nil && pulls.Merged != nil &&
		pulls.Merged.Base == b.Trunk.Name && !s.facts.exists(parent) {
		maps.Copy(s.found.whole, s.graph.Reach(pulls.Merged.Head, b.Record.Fork))
	}
}

func (s landingSearch) search(ctx context.Context, b *Branch, tip object.ID) error {
	if s.found.searched[tip] {
		return nil
	}
	isPrivate := func(id object.ID) bool { return s.isPrivate(b, id) }
	found, err := s.finder.FindWarily(ctx, s.graph.Between(tip, b.trunkTips...), b.Trunk.Tip, isPrivate)
	maps.Copy(s.found.searched, s.graph.Reach(tip))
	// What is meant for a named base, as a backport is, reaches the trunk only together with that base.
	// A commit there that makes the same change is as likely its original.
	if base := namedBase(b); base != nil {
		counts := s.graph.Reach(found.Through, base.Head())
		maps.DeleteFunc(found.By, func(id, _ object.ID) bool { return !counts[id] })
	}
	maps.Copy(s.found.by, found.By)
	for _, id := range slices.SortedFunc(maps.Keys(found.By), s.graph.Compare) {
		s.found.with[found.By[id]] = addNew(s.found.with[found.By[id]], []object.ID{id})
	}
	maps.Copy(s.found.whole, s.graph.Reach(found.Through))
	return err
}

// namedBase returns the nearest branch below one that is on record as having been named for its trunk, or nil.
func namedBase(b *Branch) *Branch {
	for ; b.Parent != nil; b = b.Parent {
		if b.Record.OnTrunk && b.Record.Parent == b.Parent.Name {
			return b.Parent
		}
	}
	return nil
}

func (s landingSearch) progress(ctx context.Context, b *Branch) (p Progress, err error) {
	for _, id := range b.Commits {
		if s.found.whole[id] {
			p.Through = id
		}
	}
	if p.Through != "" {
		p.Rest = slices.DeleteFunc(slices.Clone(b.Commits), s.found.isWhole)
	}
	all := s.graph.Between(b.Head(), b.below...)
	if b.Theirs.ToTake {
		all = append(all, object.IDs(b.Theirs.Commits)...)
	}
	switch {
	case len(all) > 0:
		// A merge may have edits of its own, which only moving the branch shows.
		p.Whole = !slices.ContainsFunc(all, func(id object.ID) bool {
			return !s.found.whole[id] && (s.found.by[id] == "" || s.graph.IsMerge(id))
		})
	case b.Parent != nil || b.HadCommits || b.NewBase:
		p.Whole = b.Parent == nil && b.HadCommits && !b.NewBase
	case s.wasEmptiedBySync(b):
		p.Whole = true
	case !s.isFresh(b):
		p.Whole, err = s.standsBesideTrunk(ctx, b)
	}
	return p, err
}

// wasEmptiedBySync reports whether a branch with no commits had some until its last sync, as the records tell.
func (s landingSearch) wasEmptiedBySync(b *Branch) bool {
	steps := past.Read(s.repo, b.names...).InForce()
	return len(steps) > 0 && steps[0].Emptied && steps[0].To == b.Tip
}

// isFresh reports whether a branch was made here, and has had no commit and no push since.
// It may still stand beside its trunk, if it was started on a branch that has been merged.
func (s landingSearch) isFresh(b *Branch) bool {
	log := s.facts.Reflogs[git.BranchPrefix+b.Name]
	_, upstream := s.facts.Config.Upstream(b.Name)
	return reflog.HasStart(log) && reflog.IsCreation(log[len(log)-1]) && !slices.ContainsFunc(log, reflog.IsCommit) &&
		b.Published == "" && upstream != b.Name
}

// standsBesideTrunk tells a merged branch from a new one, which stands on the trunk's own line.
func (s landingSearch) standsBesideTrunk(ctx context.Context, b *Branch) (bool, error) {
	incoming, err := s.incoming(ctx, b)
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	first, err := s.store.Commit(incoming[0].ID)
	return err == nil && len(first.Parents) > 0 && first.Parents[0] != b.Tip, err
}
