package catchup

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Remote is a branch's copy on a remote.
type Remote struct {
	Ref string
	Tip object.ID
	// Tracked is set if the branch is known to belong with it.
	Tracked bool
}

// remoteWork is a remote copy, and what other people have done to it.
type remoteWork struct {
	stack.Theirs
	name string
	tip  object.ID
}

// FindTheirs looks for other people's commits on the remote copies of branches, which come parents
// first. It returns the branches whose copy only has their name, and is left alone.
func (p *Planner) FindTheirs(ctx context.Context, forest *stack.Forest, branches []*stack.Branch, copies map[*stack.Branch]Remote) (namesakes []*stack.Branch, err error) {
	var tips []object.ID
	for _, b := range branches {
		remote, exists := copies[b]
		if tips = append(tips, b.Tip); !exists {
			continue
		}
		base := b.Base().Tips
		for below := b.Parent; below != nil; below = below.Parent {
			if other, exists := copies[below]; exists {
				base = append(base, other.Tip)
			}
			base = append(base, below.FormerTips...)
		}
		theirs, err := stack.Missing(ctx, p.Repo, p.Store, stack.Divergence{Branch: b.Name, Tips: []object.ID{b.Tip}, Remote: remote.Tip, Tracking: remote.Ref, Base: base})
		spent := false // an earlier branch of that name, which the server has kept
		if err == nil && theirs.Since == "" {
			spent, err = theirs.HaveLanded(ctx, p.Repo, p.Store, b.Trunk.Tip)
		}
		switch p.copies[b] = (&remoteWork{theirs, strings.TrimPrefix(remote.Ref, git.RemotePrefix), remote.Tip}); {
		case err != nil:
			return nil, err
		case !theirs.Any(), spent && (len(b.Commits) > 0 || !remote.Tracked):
		case theirs.Since == "" && !remote.Tracked:
			namesakes = append(namesakes, b)
		default:
			p.remotes[b] = p.copies[b]
			tips = append(tips, remote.Tip)
		}
	}
	if len(p.remotes) == 0 {
		return namesakes, nil
	}
	for _, b := range forest.Branches {
		tips = append(tips, b.Tip, b.Trunk.Tip)
	}
	p.graph, err = p.Repo.ReadGraph(ctx, tips, []object.ID{forest.Trunk.Tip})
	p.inspector = stack.NewInspector(p.Repo, p.Store, p.graph)
	return namesakes, err
}

// HasTheirs reports whether a branch's remote copy has other people's commits.
func (p *Planner) HasTheirs(b *stack.Branch) bool { return p.remotes[b] != nil }

// takeIn merges other people's work into a branch's tree, and adds their commits on top of its own.
func (p *Planner) takeIn(ctx context.Context, b *stack.Branch, m *Move, s *state) error {
	remote := p.remotes[b]
	if remote == nil {
		return nil
	}
	m.Taken, m.Amended, m.TookIn = remote.Commits, remote.Amended, remote.tip
	theirs, err := p.Store.Commit(remote.tip)
	if err != nil {
		return err
	}
	since, err := p.builtOn(ctx, remote, s)
	if err != nil {
		return err
	}
	s.tree, err = p.Merger.SettleBetween(ctx, merge.Sides{Base: since, Ours: s.tree, Theirs: theirs.Tree}, b.Name,
		merge.Party{Name: b.Name, Commits: b.Commits}, merge.Party{Name: remote.name, Commits: object.IDs(remote.Commits)})
	if len(remote.Replaced) > 0 {
		m.Replaced, m.Taken = without(remote.Replaced, remote.All), without(remote.All, s.commits)
		s.commits = slices.Concat(remote.All, without(s.commits, remote.Replaced, remote.All))
		return err
	}
	// What they changed in a commit of ours is in the tree now, and finds its own way there.
	s.commits = slices.Concat(s.commits, slices.DeleteFunc(slices.Clone(remote.Commits), func(c *object.Commit) bool { return remote.Amended[c.ID] }))
	return err
}

func without(commits []*object.Commit, lists ...[]*object.Commit) []*object.Commit {
	gone := object.IDs(slices.Concat(lists...))
	return slices.DeleteFunc(slices.Clone(commits), func(c *object.Commit) bool { return slices.Contains(gone, c.ID) })
}

// builtOn returns the tree from which the remote's work is measured. If they
// moved to a newer base and we did not, that base comes along with their work.
// If both moved, it is left out, and the merge with the parent brings it.
func (p *Planner) builtOn(ctx context.Context, remote *remoteWork, s *state) (object.ID, error) {
	theirBelow := remote.Graph.Below(remote.Graph.Between(remote.tip))
	theirBase, err := p.inspector.BaseTree(ctx, theirBelow)
	if err != nil || remote.Since == "" {
		return theirBase, err
	}
	since, err := p.Store.Commit(remote.Since)
	if err != nil {
		return "", err
	}
	oldBase, err := p.inspector.BaseTree(ctx, remote.Graph.Below(remote.Graph.Between(since.ID)))
	if err != nil || oldBase == theirBase {
		return since.Tree, err
	}
	ourBase, err := p.inspector.BaseTree(ctx, s.below)
	if err != nil || ourBase == oldBase {
		s.below = theirBelow
		return since.Tree, err
	}
	moved, err := p.Merger.Trees(ctx, merge.Sides{Base: oldBase, Ours: since.Tree, Theirs: theirBase})
	if err != nil {
		return "", err
	}
	// Where that conflicts, they have resolved it, and their resolution counts as their work.
	var files []object.Change
	for _, u := range moved.Conflicts {
		files = append(files, object.Change{Path: u.Path, New: u.Ours})
	}
	return p.Store.Edit(moved.Tree, files)
}
