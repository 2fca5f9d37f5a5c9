package prengine

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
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

// readStack reads an offer for each branch of the stack.
func (s *session) readStack(ctx context.Context, refs git.Refs) ([]*layer, error) {
	forest, branches, err := s.findStack(ctx, refs)
	if err != nil {
		return nil, err
	}
	space := scratch.New(s.repo)
	defer space.Close()
	store := odb.New(ctx, s.repo, space)
	defer store.Close()
	inspector := stack.NewInspector(s.repo, store, forest.Graph)

	var layers []*layer
	byBranch := map[*stack.Branch]*layer{}
	for _, b := range branches {
		l, err := s.readLayer(ctx, refs, b, inspector)
		if err != nil {
			return nil, err
		}
		l.below, byBranch[b], layers = byBranch[b.Parent], l, append(layers, l)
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

// lookUpStack adds what the server knows to each layer.
func (s *session) lookUpStack(ctx context.Context, srv *server, layers []*layer) (err error) {
	for _, l := range layers {
		if l.below != nil {
			l.base.Branch = l.below.remote.Name
		}
		switch l.proposal, err = s.lookUp(ctx, srv, l.proposal); {
		case err != nil:
		case l.landed:
			l.skip, l.gone = s.ref(l.merged)+" was merged", true
		case l.skip != "":
		case s.isSomeoneElses(ctx, srv, l):
			l.skip = fmt.Sprintf("%s is %s's, and you have not changed it", s.ref(l.pull), l.pull.Author)
		default:
			s.templates.fresh = s.templates.fresh || l.pull == nil
			l.offer, err = s.withoutLanded(ctx, srv, l)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutLanded leaves out the commits that the server has merged: the branch's own
// earlier ones, and those of a parent that is no longer here.
func (s *session) withoutLanded(ctx context.Context, srv *server, l *layer) (offer, error) {
	o, err := s.withoutMerged(ctx, l.offer, l.lookup)
	record := s.record(l.branch)
	if err == nil && l.below == nil {
		o, err = s.withoutStampedParent(ctx, o, l.pull)
	}
	if err != nil || record.Base() == l.parent {
		return o, err
	}
	parent, err := s.landedParent(ctx, srv, o)
	if parent == nil {
		return o, err
	}
	if o, err = s.without(ctx, o, record.Fork, parent.tip); o.stale {
		o.parent, o.fork = record.Base(), record.Fork // for the sync
	}
	return o, err
}

// isSomeoneElses reports whether the user merely builds on another person's pull request.
func (s *session) isSomeoneElses(ctx context.Context, srv *server, l *layer) bool {
	if l.pull == nil || l.branch == s.branch || s.openedHere(l.pull) || l.pull.Tip != string(l.tip) {
		return false
	}
	if body := l.pull.Body.String(); compose.WithoutMarkers(body) != body { // as when a workflow opened it
		return false
	}
	login, err := srv.Login(ctx)
	return err == nil && !strings.EqualFold(login, l.pull.Author)
}

func branchesOf(layers []*layer) (names []string) {
	for _, l := range layers {
		if l.isLocal() {
			names = append(names, l.branch)
		}
	}
	return names
}
