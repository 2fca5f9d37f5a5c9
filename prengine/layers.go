package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// layer is one branch of a stack.
type layer struct {
	proposal
	below *layer // nil on the trunk
	trunk string
	// skip says why the branch is neither pushed nor sent, if it is not.
	skip string
	// gone means that it cannot be a base either: it has landed, or is empty.
	gone bool
}

// findStack returns the stack that the session's branch is in, parents first.
func (s *session) findStack(ctx context.Context, refs git.Refs) (*stack.Forest, []*stack.Branch, error) {
	forest, err := stack.Read(ctx, s.repo, refs, s.branch, s.opts.Base)
	if err != nil {
		return nil, nil, err
	}
	own := forest.Branch(s.branch)
	if own == nil {
		return nil, nil, failure.Usage.Errorf("%s is in no stack: it is a trunk, a backup, or no local branch with commits", s.branch).
			Hint("switch to a branch of the stack; `git branch` lists the branches")
	}
	if own.Trunk.Ref == "" {
		return nil, nil, failure.Usage.Errorf("the trunk of a stack must be a branch, and %q is not one", own.Trunk.Name).Hint("name one with --base BRANCH")
	}
	return forest, own.Stack(), nil
}

// stackBranches names the branches to lock.
func (s *session) stackBranches(ctx context.Context) (names []string, err error) {
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	_, branches, err := s.findStack(ctx, refs)
	for _, b := range branches {
		if !b.RemoteOnly {
			names = append(names, b.Name)
		}
	}
	return names, err
}

// readStack reads an offer for each branch of the stack, and of those that have left it as their parent landed.
func (s *session) readStack(ctx context.Context, refs git.Refs) ([]*layer, error) {
	forest, branches, err := s.findStack(ctx, refs)
	if err != nil {
		return nil, err
	}
	store, done := odb.NewForReading(ctx, s.repo)
	defer done()
	inspector := stack.NewInspector(s.repo, store, forest.Graph)

	var layers []*layer
	byBranch := map[*stack.Branch]*layer{}
	for i := 0; i < len(branches); i++ {
		b := branches[i]
		l, err := s.readLayer(ctx, refs, b, inspector)
		if err != nil {
			return nil, err
		}
		l.below, byBranch[b], layers = byBranch[b.Parent], l, append(layers, l)
		if l.gone {
			branches = withFormerChildren(branches, forest, l.remote.Name)
		}
	}
	return layers, nil
}

func (s *session) readLayer(ctx context.Context, refs git.Refs, b *stack.Branch, inspector *stack.Inspector) (l *layer, err error) {
	o := offer{refs: refs, branch: b.Name, tip: b.Tip, parent: b.ParentName(), fork: b.Fork, stale: b.Parent != nil && b.Fork != b.Parent.Tip}
	if o.base = b.Base(); b.Parent == nil {
		o.base = s.withServerCopy(o, o.base)
	}
	o.remote = s.awayFromBase(o, s.repo.RemoteBranch(ctx, refs, s.route.Push.Name, b.Name))
	if o.rng, err = s.repo.RangeOf(ctx, b.Name, b.Tip, o.base); err != nil {
		return nil, err
	}
	l = &layer{proposal: proposal{offer: o, overwrite: s.opts.Overwrite}, trunk: b.Trunk.Name}
	if b.RemoteOnly {
		l.skip = "it is only on the remote"
	}
	landed, err := inspector.Landed(ctx, b.Commits, b.Trunk.Tip)
	switch {
	case err != nil:
	case len(o.rng.IDs) == 0:
		l.skip, l.gone = "it has no commits of its own", true
	case landed.Through == b.Tip:
		l.skip, l.gone = b.Trunk.Label()+" has all of its changes", true
	default:
		l.offer, err = s.without(ctx, o, landed.Through)
	}
	return l, err
}

func branchesOf(layers []*layer) (names []string) {
	for _, l := range layers {
		if l.isLocal() {
			names = append(names, l.branch)
		}
	}
	return names
}
