package catchup

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// takeIn merges other people's work into a branch's tree, and adds their commits on top of its own.
func (p Planner) takeIn(ctx context.Context, b *stack.Branch, m *Move, s *state) error {
	remote := b.Theirs
	if !remote.ToTake {
		return nil
	}
	m.Taken, m.Amended, m.TookIn = remote.Commits, remote.Amended, b.Remote.Tip
	if err := p.takeOut(ctx, b, m, s); err != nil || len(remote.Commits) == 0 && !remote.Rewritten {
		return err
	}
	if len(remote.Refused) > 0 {
		return p.pickTheirs(ctx, b, m, s)
	}
	theirs, err := p.Store.Commit(b.Remote.Tip)
	if err != nil {
		return err
	}
	since, err := p.builtOn(ctx, b, s)
	if err == nil {
		since, err = p.withStale(ctx, since, remote.Stale)
	}
	if err != nil {
		return err
	}
	s.tree, err = p.Merger.SettleBetween(ctx, merge.Sides{Base: since, Ours: s.tree, Theirs: theirs.Tree}, b.Name,
		merge.Party{Name: b.Name, Commits: b.Commits}, merge.Party{Name: m.From, Commits: object.IDs(remote.Commits)})
	if len(remote.Replaced) > 0 {
		m.Replaced, m.Taken = object.Without(remote.Replaced, remote.All), object.Without(remote.All, s.commits)
		s.commits = slices.Concat(remote.All, object.Without(s.commits, remote.Replaced, remote.All))
		return err
	}
	// What they changed in a commit of ours is in the tree now, and finds its own way there.
	isAmended := func(c *object.Commit) bool { return remote.Amended[c.ID] }
	added := slices.DeleteFunc(slices.Clone(remote.Commits), isAmended)
	s.commits = slices.Concat(s.commits, added)
	return err
}

// takeOut removes the commits that someone forced off the remote copy, and that the user has let go.
func (p Planner) takeOut(ctx context.Context, b *stack.Branch, m *Move, s *state) error {
	m.Unwanted, s.commits = b.Theirs.Unwanted, object.Without(s.commits, b.Theirs.Unwanted)
	var err error
	s.tree, err = p.Merger.TakeBack(ctx, b.Name, s.tree, m.Unwanted, s.commits)
	return err
}

// pickTheirs takes in their commits one by one, since the remote's tree also has what the user has refused.
func (p Planner) pickTheirs(ctx context.Context, b *stack.Branch, m *Move, s *state) error {
	for _, c := range b.Theirs.Commits {
		before, err := p.Store.ParentTree(c)
		if err != nil {
			return err
		}
		s.tree, err = p.Merger.SettleBetween(ctx, merge.Sides{Base: before, Ours: s.tree, Theirs: c.Tree}, b.Name,
			merge.Party{Name: b.Name, Commits: b.Commits}, merge.Party{Name: m.From, Commits: []object.ID{c.ID}})
		if err != nil {
			return err
		}
		if !b.Theirs.Amended[c.ID] {
			s.commits = slices.Concat(s.commits, []*object.Commit{c})
		}
	}
	return nil
}

// withStale adds to a tree the changes of your old commits that the remote has again, so that they are not
// taken for theirs. Where old and new conflict, they have resolved that, and their resolution is their work.
func (p Planner) withStale(ctx context.Context, tree object.ID, stale []*object.Commit) (object.ID, error) {
	for _, c := range stale {
		before, err := p.Store.ParentTree(c)
		if err == nil {
			tree, err = p.mergeOrKeepOurs(ctx, merge.Sides{Base: before, Ours: tree, Theirs: c.Tree})
		}
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}

// builtOn returns the tree from which the remote's work is measured. If they
// moved to a newer base and we did not, that base comes along with their work.
// If both moved, the work is measured on the older of the two bases.
func (p Planner) builtOn(ctx context.Context, b *stack.Branch, s *state) (object.ID, error) {
	remote := b.Theirs
	theirBelow := remote.Graph.Below(remote.Graph.Between(b.Remote.Tip))
	theirBase, err := p.Snapshot.Finder(p.Store).BaseTree(ctx, theirBelow)
	if err != nil {
		return "", err
	}
	if remote.Since == "" {
		return p.sharedBase(ctx, s, theirBelow, theirBase)
	}
	since, err := p.Store.Commit(cmp.Or(remote.Original, remote.Since))
	if err != nil {
		return "", err
	}
	oldBase, err := p.Snapshot.Finder(p.Store).BaseTree(ctx, remote.Graph.Below(remote.Graph.Between(remote.Since)))
	if err != nil || oldBase == theirBase {
		return since.Tree, err
	}
	ourBase, err := p.Snapshot.Finder(p.Store).BaseTree(ctx, s.below)
	if err != nil || ourBase == oldBase {
		s.below = theirBelow
		return since.Tree, err
	}
	shared, err := p.sharedBase(ctx, s, theirBelow, theirBase)
	if err != nil {
		return "", err
	}
	// Where that conflicts, someone has resolved it, and the resolution counts as their work.
	return p.mergeOrKeepOurs(ctx, merge.Sides{Base: oldBase, Ours: since.Tree, Theirs: shared})
}

// sharedBase returns the tree of their base or, if that is newer, of ours. The branch then
// stands on theirs, which has to come along, since their commits may change what only that has.
func (p Planner) sharedBase(
	ctx context.Context, s *state, theirBelow []object.ID, theirBase object.ID,
) (object.ID, error) {
	for _, id := range s.below {
		if has, err := p.Repo.Contains(ctx, theirBelow, id); !has {
			return theirBase, err
		}
	}
	ourBase, err := p.Snapshot.Finder(p.Store).BaseTree(ctx, s.below)
	s.below = theirBelow
	return ourBase, err
}

// mergeOrKeepOurs merges trees, and takes each file that conflicts from our side.
func (p Planner) mergeOrKeepOurs(ctx context.Context, sides merge.Sides) (object.ID, error) {
	moved, err := p.Merger.Trees(ctx, sides)
	if err != nil {
		return "", err
	}
	var files []object.Change
	for _, u := range moved.Conflicts {
		files = append(files, object.Change{Path: u.Path, New: u.Ours})
	}
	return p.Store.Edit(moved.Tree, files)
}
