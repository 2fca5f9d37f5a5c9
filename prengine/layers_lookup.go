package prengine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
)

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
		case len(l.rng.IDs) == 0 && l.pull != nil:
			l.skip += ", but " + s.ref(l.pull) + " is still open"
		case l.skip != "":
		case s.isSomeoneElses(ctx, srv, l):
			l.skip = fmt.Sprintf("%s is %s's, and you have not changed it", s.ref(l.pull), l.pull.Author)
		default:
			s.templates.fresh = s.templates.fresh || l.pull == nil
			if l.below == nil && s.opts.Base == "" {
				err = s.settleTrunk(ctx, srv, l, layers)
			}
			if err == nil {
				l.offer, err = s.withoutLanded(ctx, srv, l)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settleTrunk lets the server correct what the bottom branch goes into. Its pull request
// keeps a base that this clone never knew of, unless that has landed.
func (s *session) settleTrunk(ctx context.Context, srv *server, bottom *layer, layers []*layer) (err error) {
	want, pull := bottom.trunk, bottom.pull
	switch {
	case pull == nil:
		if stack.ConfiguredBase(s.repo.Config, bottom.branch) == "" && want == s.repo.DefaultBase(bottom.refs) && srv.repo.DefaultBranch != "" {
			want = srv.repo.DefaultBranch
		}
	case pull.Base == s.record(bottom.branch).PullBase:
	case !slices.ContainsFunc(layers, func(l *layer) bool { return l.remote.Name == pull.Base }):
		if landed, err := s.landedParent(ctx, srv, bottom.refs, pull.Base); landed != nil || err != nil {
			return err
		}
		want = pull.Base
	}
	if want != bottom.trunk {
		bottom.trunk = want
		bottom.offer, err = s.switchBase(ctx, bottom.offer, want)
	}
	return err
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
	parent, err := s.landedParent(ctx, srv, o.refs, record.Base())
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
