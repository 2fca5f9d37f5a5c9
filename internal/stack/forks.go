package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/stack/remotecopy"
)

// FindForks moves the forks of some branches past the commits that their files show to be a parent's.
func (s *Snapshot) FindForks(ctx context.Context, store *odb.Store, branches []*Branch) error {
	parents := goneParentSearch{repo: s.repo, store: store, facts: &s.facts, branches: s.Branches, visits: &s.visits}
	search := forkSearch{
		store: store, finder: s.Finder(store), graph: s.Graph, copied: s.facts.CopiedParents,
		gone: goneCommitSearch{landingSearch: s.landingSearch(store), parents: parents},
	}
	for _, b := range branches {
		if err := search.run(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

// forkSearch takes from a branch the commits that [Build], which reads no files, had to leave on it.
type forkSearch struct {
	store  *odb.Store
	finder *landed.Finder
	graph  *git.Graph
	copied map[string]CopiedParent
	gone   goneCommitSearch
}

// run takes the steps in order: each sees only the commits that those before it have left.
func (s forkSearch) run(ctx context.Context, b *Branch) error {
	if err := s.leaveLandedBehind(ctx, b); err != nil {
		return err
	}
	if err := s.gone.sortOut(ctx, b); err != nil {
		return err
	}
	if err := s.leaveCopies(b); err != nil {
		return err
	}
	return s.leaveRewritten(ctx, b)
}

// leaveLandedBehind takes from a branch that goes to another trunk the commits that have landed in the
// old one. As for [Branch.Own], one that has landed whole keeps them all.
func (s forkSearch) leaveLandedBehind(ctx context.Context, b *Branch) error {
	if b.leftTrunk == "" || len(b.Commits) < 2 {
		return nil
	}
	found, err := s.finder.Find(ctx, b.Commits, b.leftTrunk)
	if b.leftTrunk = ""; found.Through != "" && found.Through != b.Tip {
		b.disown(s.graph, found.Through)
	}
	return err
}

// leaveCopies moves a branch's fork past the copies that change just what their originals did, whatever
// the parent has made of those since. From the first that differs on, it keeps only the differences.
func (s forkSearch) leaveCopies(b *Branch) error {
	copied := s.copied[b.Name]
	if !b.CopiesParent || len(copied.originals) == 0 || len(b.copiedFrom) > 0 {
		return nil
	}
	if b.Fork == "" && copied.shared != "" {
		b.Fork = copied.shared
		b.disown(s.graph, b.Fork)
	}
	var copies, originals []object.ID
	for _, id := range b.Commits {
		original := copied.originals[id]
		if original == "" { // the fork cannot pass it, since nothing shows that it was the parent's
			break
		}
		copies, originals = append(copies, id), append(originals, original)
	}
	read, err := s.store.Commits(slices.Concat(copies, originals))
	if err != nil {
		return err
	}
	for i, c := range read[:len(copies)] {
		if same, err := remotecopy.SameChange(s.store, c, read[len(copies)+i]); !same || err != nil {
			b.copiedFrom = read[len(copies)+i:]
			b.Landed.Superseded = b.copiedFrom // for a command that does not look for landings
			return err
		}
		b.Fork = c.ID
		b.disown(s.graph, c.ID)
	}
	return nil
}

// leaveRewritten moves a fork past the commits that the parent has in another form. If the parent
// was rewritten, a fresh clone has no record or reflog to tell that those were once the parent's.
func (s forkSearch) leaveRewritten(ctx context.Context, b *Branch) error {
	isKnown := (b.Fork != "" && !b.CopiesParent || len(b.copiedFrom) > 0) && !b.NewBase && b.DeletedParent == ""
	if b.Parent == nil || isKnown || len(b.Commits) < 2 || !s.graph.Has(b.Parent.Head()) {
		return nil
	}
	found, err := s.finder.Find(ctx, b.Commits[:len(b.Commits)-1], b.Parent.Head())
	if err != nil {
		return err
	}
	if found.Through != "" {
		b.Fork = found.Through
		b.disown(s.graph, b.Fork)
	}
	return nil
}

// disown makes a commit, and all before it, no longer the own of a branch or of those above.
func (b *Branch) disown(graph *git.Graph, commit object.ID) {
	for _, above := range b.AndAbove() {
		above.below = addNew(above.below, []object.ID{commit})
		above.Commits = graph.Between(above.Tip, above.below...)
	}
}
