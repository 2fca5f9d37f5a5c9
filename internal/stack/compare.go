package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/stack/remotecopy"
)

// RemoteWork is what other people have done to a branch's remote copy.
type RemoteWork struct {
	remotecopy.Theirs
	// ToTake is set if a sync has to take it in.
	ToTake bool
	// Namesake is set if the copy shares nothing with the branch but its name, and is left alone.
	Namesake bool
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
	return s.landingSearch(store).run(ctx, branches)
}

// Divergence describes a branch and its remote copy, which has this tip, for [remotecopy.Compare].
func (b *Branch) Divergence(remote object.ID) remotecopy.Divergence {
	d := remotecopy.Divergence{Branch: b.Name, Tips: []object.ID{b.Tip}, Remote: remote, Base: slices.Clone(b.below)}
	d.Names, d.Trunk, d.Tracked, d.Answers = b.names, b.Trunk.Tip, b.Remote.Tracked, b.answers
	d.Parent, d.Above = b.ParentName(), Names(b.AndAbove())
	if b.Remote.Tip != "" {
		d.Tracking = b.Remote.Ref
	}
	for _, lower := range b.Lower() {
		d.Base = addNew(slices.Concat(d.Base, lower.FormerTips), []object.ID{lower.Remote.Tip})
	}
	return d
}

func (s *Snapshot) findTheirs(ctx context.Context, store *odb.Store, b *Branch) (work RemoteWork, err error) {
	work.Theirs, err = remotecopy.Compare(ctx, s.repo, store, b.Divergence(b.Remote.Tip))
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
	return s.landingSearch(store).run(ctx, branches)
}

// landingSearch returns a search that adds to what the earlier ones have found.
func (s *Snapshot) landingSearch(store *odb.Store) landingSearch {
	if s.landed.by == nil {
		s.landed = newLandings(pullHeadsIn(s.facts.Refs))
	}
	return landingSearch{
		repo: s.repo, store: store, finder: s.Finder(store), graph: s.Graph,
		facts: &s.facts, found: &s.landed,
	}
}
