package stack

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Forest is every stack of a repository.
type Forest struct {
	// Trunk is the usual one, or the one that was named.
	Trunk Trunk
	// Trunks holds that one and the other long-lived branches, by name.
	Trunks map[string]Trunk
	// Branches come parents first. Trunks and backups are not among them.
	Branches []*Branch
	// Graph holds their commits, and none of Trunk's.
	Graph *git.Graph
}

// Branch is a branch and its place in a stack.
type Branch struct {
	Name   string
	Tip    object.ID
	Record Record
	// Parent is nil for a branch that stands on its trunk.
	Parent   *Branch
	Children []*Branch
	Trunk    Trunk
	// Fork is the newest commit of Parent that the branch has, or empty.
	Fork object.ID
	// Commits are its own, parents before children.
	Commits []object.ID
	// RemoteOnly marks a parent that has no local branch, and so never moves.
	RemoteOnly bool
	// HadCommits is set if the branch is known to have had commits of its own, which tells a merged branch from a new one.
	HadCommits bool
	// FormerTips are the commits at which it has stood with work of its own.
	FormerTips []object.ID

	below []object.ID // the tips whose history is not its own
	moves []git.Move
}

// Read finds the stacks from the records, the graph and the reflogs. current is
// the branch that the user is on, and trunk is empty for the usual one.
func Read(ctx context.Context, repo *git.Repo, refs git.Refs, current, trunk string) (*Forest, error) {
	base, err := repo.ResolveBase(ctx, refs, trunk)
	if err != nil {
		return nil, err
	}
	f := &Forest{Trunk: trunkOf(repo, refs, base)}
	f.Trunks = map[string]Trunk{f.Trunk.Name: f.Trunk}
	r := reader{Forest: f, current: current, named: trunk != "", nodes: map[string]*node{}}
	r.collect(ctx, repo, refs)
	var tips []object.ID
	var logged []string
	for _, n := range r.order {
		if tips = append(tips, n.Tip); !n.RemoteOnly && !n.isTrunk {
			logged = append(logged, git.BranchPrefix+n.Name)
		}
	}
	moves := git.Go(func() (map[string][]git.Move, error) { return repo.Moves(ctx, logged) })
	f.Graph, err = repo.ReadGraph(ctx, tips, []object.ID{f.Trunk.Tip})
	logs, movesErr := moves()
	if err := cmp.Or(err, movesErr); err != nil {
		return nil, err
	}
	r.link(logs)
	return f, nil
}

// collect makes a node of each local branch, and of each known parent that only a remote has.
func (r *reader) collect(ctx context.Context, repo *git.Repo, refs git.Refs) {
	isTrunk := IsTrunk(repo, refs)
	add := func(name string, tip object.ID) *node {
		n := &node{Branch: &Branch{Name: name, Tip: tip, Trunk: r.Trunk, Record: Recorded(repo.Config, name)}}
		if n.isTrunk = isTrunk(name); n.isTrunk {
			base, _ := repo.ResolveBase(ctx, refs, name) // it exists
			n.Trunk = trunkOf(repo, refs, base)
			n.Tip, r.Trunks[name] = n.Trunk.Tip, n.Trunk
		}
		r.nodes[name], r.order = n, append(r.order, n)
		return n
	}
	for _, ref := range refs.Under(git.BranchPrefix) {
		if name := strings.TrimPrefix(ref, git.BranchPrefix); name != r.Trunk.Name && refs[ref].Target == "" {
			add(name, refs[ref].ID)
		}
	}
	for _, n := range slices.Clone(r.order) {
		if n.Record.Base() == "" && !n.isTrunk {
			if n.Record.startedOn = r.startedOn(ctx, repo, refs, n); r.named {
				continue
			}
		}
		name := n.Record.Base()
		if name == "" || name == r.Trunk.Name || r.nodes[name] != nil && !r.nodes[name].RemoteOnly {
			continue
		}
		if renamed := repo.RenamedFrom(ctx, refs, name); r.nodes[renamed] != nil && renamed != n.Name {
			n.Record.Parent = renamed
		} else if ref := repo.Authority(refs, git.Base{Branch: name}); ref != "" && r.nodes[name] == nil {
			add(name, refs[ref].ID).RemoteOnly = true
		}
	}
}

// startedOn names the branch that only a remote has, if n was cut from it, as by
// `git switch -c fix origin/release`, and is not just a local name for it.
func (r *reader) startedOn(ctx context.Context, repo *git.Repo, refs git.Refs, n *node) string {
	remote, name := repo.Config.Upstream(n.Name)
	if name == n.Name || name == r.Trunk.Name || n.Record.PullRequest > 0 || refs[git.BranchPrefix+name].ID != "" ||
		refs[git.RemotePrefix+remote+"/"+name].ID == "" || repo.RemoteBranch(ctx, refs, remote, n.Name).Name == name {
		return ""
	}
	return name
}

// Branch returns a branch by name, or nil if it is a trunk or a backup.
func (f *Forest) Branch(name string) *Branch {
	if i := slices.IndexFunc(f.Branches, func(b *Branch) bool { return b.Name == name }); i >= 0 {
		return f.Branches[i]
	}
	return nil
}

// Stack lists the branch's whole stack, parents first: all that stand on the same bottom branch.
func (b *Branch) Stack() []*Branch {
	for b.Parent != nil {
		b = b.Parent
	}
	return b.AndAbove()
}

// AndAbove lists the branch and all that stand on it, parents first.
func (b *Branch) AndAbove() []*Branch {
	all := []*Branch{b}
	for _, child := range b.Children {
		all = append(all, child.AndAbove()...)
	}
	return all
}

// ParentName names the branch's parent or else its trunk.
func (b *Branch) ParentName() string {
	if b.Parent != nil {
		return b.Parent.Name
	}
	return b.Trunk.Name
}

// parentTip is where the branch should stand.
func (b *Branch) parentTip() object.ID {
	if b.Parent != nil {
		return b.Parent.Tip
	}
	return b.Trunk.Tip
}

// Base returns what the branch is compared with, so that its range is its own commits.
func (b *Branch) Base() git.Base {
	return git.Base{Name: b.ParentName(), Branch: b.ParentName(), Tips: slices.Clone(b.below)}
}

// Below lists the commits, not its own, on which the branch stands or which it has merged.
func (f *Forest) Below(b *Branch) []object.ID {
	if len(b.Commits) == 0 {
		return []object.ID{b.Tip}
	}
	return f.Graph.Below(b.Commits)
}

// StandsOn reports whether the branch is a straight line on a commit.
func (f *Forest) StandsOn(b *Branch, commit object.ID) bool {
	return slices.Equal(f.Below(b), []object.ID{commit}) && !slices.ContainsFunc(b.Commits, f.Graph.IsMerge)
}

// NeedsSync reports whether the branch, or one below it, is anything but a straight line on its parent's tip.
func (f *Forest) NeedsSync(b *Branch) bool {
	return !b.RemoteOnly && (!f.StandsOn(b, b.parentTip()) || b.Parent != nil && f.NeedsSync(b.Parent))
}

// ReachesTrunk reports whether the branch has any history in common with its trunk.
func (f *Forest) ReachesTrunk(b *Branch) bool {
	return !f.Graph.Has(b.Tip) || len(f.Graph.Below(f.Graph.Between(b.Tip))) > 0
}
