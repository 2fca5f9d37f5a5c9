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
)

// RemoteWork is what other people have done to a branch's remote copy.
type RemoteWork struct {
	Theirs
	// ToTake is set if a sync has to take it in.
	ToTake bool
	// Namesake is set if the copy shares nothing with the branch but its name, and is left alone.
	Namesake bool
}

// Progress is how much of a branch its trunk has.
type Progress struct {
	// Whole is set if it has all, other people's commits on the remote copy too.
	Whole bool
	// Through is the newest of its commits that has landed together with all before it, or empty.
	// Rest then lists its other commits.
	Through object.ID
	Rest    []object.ID
	// Superseded are pushed commits that have landed, and that the branch has amended since. Parents come first.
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
	onRemotes git.CommitSet // see [Snapshot.isPrivate]
}

// Finder returns the one that compares this snapshot's commits by what they change.
func (s *Snapshot) Finder(store *odb.Store) *landed.Finder {
	if s.finder == nil || !s.finder.Reads(store) {
		s.finder = landed.NewFinder(s.repo, store, s.Graph)
	}
	return s.finder
}

// Incoming lists what a branch's trunk has gained since the branch last caught up, oldest first.
// It returns at once, so that git can read while the caller goes on.
func (s *Snapshot) Incoming(ctx context.Context, store *odb.Store, b *Branch) func() ([]git.Landing, error) {
	return s.Finder(store).Landings(ctx, b.Trunk.Tip, b.Tip)
}

// expectIncoming has git start on the trunks of some branches, and read each once.
func (s *Snapshot) expectIncoming(ctx context.Context, store *odb.Store, branches []*Branch) {
	tips := map[object.ID][]object.ID{}
	for _, b := range branches {
		tips[b.Trunk.Tip] = append(tips[b.Trunk.Tip], b.Tip, b.Head())
	}
	for trunk, commits := range tips {
		s.Finder(store).ExpectLandings(ctx, trunk, commits)
	}
}

// LandedBy returns the step of the trunk that brought a commit's change, or "".
func (s *Snapshot) LandedBy(commit object.ID) object.ID { return s.landed.by[commit] }

// LandedWith lists the commits whose change a step of the trunk brought.
func (s *Snapshot) LandedWith(step object.ID) []object.ID { return s.landed.with[step] }

// LandedWhole reports whether a commit has landed together with all before it.
func (s *Snapshot) LandedWhole(commit object.ID) bool { return s.landed.whole[commit] }

// Compare fills in Theirs and Landed for some branches.
func (s *Snapshot) Compare(ctx context.Context, store *odb.Store, branches []*Branch) (err error) {
	s.expectIncoming(ctx, store, branches)
	if err := s.FindForks(ctx, store, branches); err != nil {
		return err
	}
	for _, b := range branches {
		if b.Remote.Tip != "" && b.Movable() {
			if b.Theirs, err = s.findTheirs(ctx, store, b); err != nil {
				return err
			}
		}
		if len(b.baseAnswers) > 0 { // which go on record as any others do
			maps.Copy(b.baseAnswers, b.Theirs.Answered)
			b.Theirs.Answered = b.baseAnswers
		}
	}
	return s.findLanded(ctx, store, branches)
}

// Divergence describes a branch and its remote copy, which has this tip, for [CompareWithRemote].
func (b *Branch) Divergence(remote object.ID) Divergence {
	d := Divergence{Branch: b.Name, Tips: []object.ID{b.Tip}, Remote: remote, Base: slices.Clone(b.below)}
	d.names, d.trunk, d.tracked, d.answers = b.names, b.Trunk.Tip, b.Remote.Tracked, b.answers
	if b.Remote.Tip != "" {
		d.Tracking = b.Remote.Ref
	}
	for _, lower := range b.Lower() {
		d.Base = addNew(slices.Concat(d.Base, lower.FormerTips), []object.ID{lower.Remote.Tip})
	}
	return d
}

func (s *Snapshot) findTheirs(ctx context.Context, store *odb.Store, b *Branch) (work RemoteWork, err error) {
	work.Theirs, err = CompareWithRemote(ctx, s.repo, store, b.Divergence(b.Remote.Tip))
	spent := false // an earlier branch of that name, which the server has kept
	if err == nil && work.Since == "" {
		spent, err = work.HaveLanded(ctx, s.repo, store, b.Trunk.Tip)
	}
	switch {
	case len(work.Unwanted) > 0:
		work.ToTake = true
	case !work.Any(), spent && (len(b.Commits) > 0 || !b.Remote.Tracked):
	case work.Since == "" && !b.Remote.Tracked:
		work.Namesake = true
	default:
		work.ToTake = true
	}
	return work, err
}

// FindLanded is the part of [Snapshot.Compare] that looks for the branches' work in their trunks.
func (s *Snapshot) FindLanded(ctx context.Context, store *odb.Store, branches []*Branch) error {
	s.expectIncoming(ctx, store, branches)
	if err := s.FindForks(ctx, store, branches); err != nil {
		return err
	}
	return s.findLanded(ctx, store, branches)
}

func (s *Snapshot) findLanded(ctx context.Context, store *odb.Store, branches []*Branch) (err error) {
	if s.landed.by == nil {
		s.landed = landings{
			by: map[object.ID]object.ID{}, whole: git.CommitSet{}, with: map[object.ID][]object.ID{},
			searched: git.CommitSet{},
			heads:    pullHeadsIn(s.facts.Refs), usedHeads: git.CommitSet{}, versions: map[versionKey]otherVersion{},
		}
	}
	// From the top down, since a whole stack may have landed as one commit.
	depth := func(b *Branch) int { return len(b.Lower()) }
	deepestFirst := func(a, b *Branch) int { return depth(b) - depth(a) }
	for _, b := range slices.SortedStableFunc(slices.Values(branches), deepestFirst) {
		s.addMerged(b)
		err := s.search(ctx, store, b, b.Head())
		if err == nil && b.Theirs.ToTake {
			err = s.search(ctx, store, b, b.Remote.Tip)
		}
		if err != nil {
			return err
		}
	}
	superseded := map[*Branch][]*object.Commit{}
	for _, b := range branches {
		if superseded[b], err = s.findOtherVersions(ctx, store, b); err != nil {
			return err
		}
	}
	for _, b := range branches {
		if b.Landed, err = s.progress(ctx, store, b); err != nil {
			return err
		}
		b.Landed.Superseded = superseded[b]
	}
	return nil
}

// FindForks moves a fork past the commits that the parent has in another form. If the parent
// was rewritten, a fresh clone has no record or reflog to tell that those were once the parent's.
func (s *Snapshot) FindForks(ctx context.Context, store *odb.Store, branches []*Branch) error {
	for _, b := range branches {
		if b.Parent == nil || b.Fork != "" && !b.NewBase || len(b.Commits) < 2 || !s.Graph.Has(b.Parent.Head()) {
			continue
		}
		found, err := s.Finder(store).Find(ctx, b.Commits[:len(b.Commits)-1], b.Parent.Head())
		if err != nil {
			return err
		}
		if found.Through == "" {
			continue
		}
		b.Fork = found.Through
		for _, above := range b.AndAbove() {
			above.below = addNew(above.below, []object.ID{b.Fork})
			above.Commits = s.Graph.Between(above.Tip, above.below...)
		}
	}
	return nil
}

// addMerged takes the server's word for what has been merged, which this clone may not have fetched yet.
func (s *Snapshot) addMerged(b *Branch) {
	if merged := b.Pulls.Merged; merged != nil && merged.Base == b.Trunk.Name {
		maps.Copy(s.landed.whole, s.Graph.Reach(merged.Head))
	}
	// Its recorded parent may have been merged and deleted.
	parent := b.Record.Base()
	if pulls := s.facts.Server.Pulls[parent]; pulls.Open == nil && pulls.Merged != nil &&
		pulls.Merged.Base == b.Trunk.Name && !s.facts.exists(parent) {
		maps.Copy(s.landed.whole, s.Graph.Reach(pulls.Merged.Head, b.Record.Fork))
	}
}

func (s *Snapshot) search(ctx context.Context, store *odb.Store, b *Branch, tip object.ID) error {
	if s.landed.searched[tip] {
		return nil
	}
	isPrivate := func(id object.ID) bool { return s.isPrivate(b, id) }
	found, err := s.Finder(store).FindWarily(ctx, s.Graph.Between(tip, b.trunkTips...), b.Trunk.Tip, isPrivate)
	maps.Copy(s.landed.searched, s.Graph.Reach(tip))
	maps.Copy(s.landed.by, found.By)
	for _, id := range slices.SortedFunc(maps.Keys(found.By), s.Graph.Compare) {
		s.landed.with[found.By[id]] = addNew(s.landed.with[found.By[id]], []object.ID{id})
	}
	maps.Copy(s.landed.whole, s.Graph.Reach(found.Through))
	return err
}

func (s *Snapshot) progress(ctx context.Context, store *odb.Store, b *Branch) (p Progress, err error) {
	for _, id := range b.Commits {
		if s.landed.whole[id] {
			p.Through = id
		}
	}
	if p.Through != "" {
		p.Rest = slices.DeleteFunc(slices.Clone(b.Commits), s.LandedWhole)
	}
	all := s.Graph.Between(b.Head(), b.below...)
	if b.Theirs.ToTake {
		all = append(all, object.IDs(b.Theirs.Commits)...)
	}
	switch {
	case len(all) > 0:
		// A merge may have edits of its own, which only moving the branch shows.
		p.Whole = !slices.ContainsFunc(all, func(id object.ID) bool {
			return !s.landed.whole[id] && (s.landed.by[id] == "" || s.Graph.IsMerge(id))
		})
	case b.Parent != nil || b.HadCommits || b.NewBase:
		p.Whole = b.Parent == nil && b.HadCommits && !b.NewBase
	default:
		if p.Whole, err = s.standsBesideTrunk(ctx, store, b); !p.Whole && err == nil {
			p.Whole, err = s.wasEmptiedBySync(ctx, b)
		}
	}
	return p, err
}

// wasEmptiedBySync reports whether a branch with no commits had some until its last sync, as the records tell.
func (s *Snapshot) wasEmptiedBySync(ctx context.Context, b *Branch) (bool, error) {
	steps := s.Past(b).InForce()
	if len(steps) == 0 || steps[0].Kind != past.Sync || steps[0].To != b.Tip || steps[0].From == "" {
		return false, nil
	}
	forwarded, err := s.repo.Contains(ctx, []object.ID{b.Tip}, steps[0].From)
	return !forwarded, err
}

// standsBesideTrunk tells a merged branch from a new one, which stands on the trunk's own line.
func (s *Snapshot) standsBesideTrunk(ctx context.Context, store *odb.Store, b *Branch) (bool, error) {
	incoming, err := s.Incoming(ctx, store, b)()
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	first, err := store.Commit(incoming[0].ID)
	return err == nil && len(first.Parents) > 0 && first.Parents[0] != b.Tip, err
}
