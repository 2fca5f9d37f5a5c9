package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// delivery is how far one proposal has got.
type delivery struct {
	Result
	// before is the pull request as it was found, and pull is as it is now.
	before forge.Pull
	pull   *forge.Pull
	push   git.BranchPush // zero unless the branch was pushed
	// baseTip is where the push found or put the base, if it went to the base's repository.
	baseTip object.ID
	// pushInDoubt means that the push was interrupted, and may have gone through.
	pushInDoubt bool
	// textHeldBack means that the server's text was kept in place of some of ours.
	textHeldBack bool
}

// publish pushes the proposals, which come parents first, and creates or updates
// their pull requests. It returns a delivery for each, after an error too.
// emptied are the pull requests of the stack's branches that have no commits left.
func (s *session) publish(ctx context.Context, srv *server, proposals []proposal, emptied ...*forge.Pull) ([]delivery, error) {
	sent := make([]delivery, len(proposals))
	for i, p := range proposals {
		if sent[i] = (delivery{Result: s.result(p), pull: p.pull}); p.pull != nil {
			sent[i].before = *p.pull
		}
	}
	s.warnOfUncommitted(ctx, proposals)
	plan, err := s.planPush(ctx, srv, proposals)
	if err != nil {
		return sent, err
	}
	mover := &baseMover{session: s, srv: srv, emptied: emptied}
	defer func() { mover.relink(ctx, sent) }()
	if err := s.pushSafely(ctx, mover, proposals, plan, sent); err != nil {
		return sent, err
	}
	defer func() {
		for i, p := range proposals {
			s.remember(ctx, p, sent[i].pull)
		}
	}()

	for i, p := range proposals {
		if !srv.isFork() {
			sent[i].baseTip = cmp.Or(plan.newTip(p.base.Branch), plan.seen[p.base.Branch])
		}
		// This comes first, because a rerun after a failure would have no push to explain.
		if p.pull != nil && s.commentOnPush(ctx, srv, p, sent[i]) {
			sent[i].Changes = []Change{ChangedComments}
		}
	}
	for i, p := range proposals {
		// An editor or a pre-push hook can take minutes, in which people go on writing.
		if p.pull != nil && (s.opts.Edit || len(plan.pushes) > 0) {
			now, err := s.findPulls(ctx, srv, p.offer)
			if err != nil {
				return sent, err
			}
			sent[i].pull = now.pull
		}
	}
	if err := s.lock.Check(); err != nil {
		return sent, err
	}
	// All are created before any is updated, since each body of a stack lists them all.
	for i, p := range proposals {
		if sent[i].pull == nil {
			if sent[i], err = s.create(ctx, srv, s.withPlace(p, proposals, sent), sent[i]); err != nil {
				return sent, err
			}
		}
	}
	for i, p := range proposals {
		if sent[i], err = s.update(ctx, mover, s.withPlace(p, proposals, sent), sent[i]); err != nil {
			return sent, err
		}
	}
	return sent, ctx.Err()
}

// pushSafely pushes, with the pull requests that this would end out of the way.
// It notes in sent what moved.
func (s *session) pushSafely(ctx context.Context, mover *baseMover, proposals []proposal, plan pushPlan, sent []delivery) error {
	if len(plan.pushes) == 0 && len(mover.emptied) == 0 {
		return nil
	}
	parked, err := mover.park(ctx, proposals, plan)
	if err == nil && len(plan.pushes) > 0 {
		err = s.push(ctx, plan.pushes)
	}
	inDoubt := err != nil && ctx.Err() != nil
	for i, p := range proposals {
		at := slices.IndexFunc(plan.pushes, func(push git.BranchPush) bool { return push.Local == p.branch })
		if d := &sent[i]; at >= 0 && err == nil {
			d.push, d.Pushed, d.Forced = plan.pushes[at], true, plan.pushes[at].Force
			s.track(ctx, p)
		} else if at >= 0 {
			d.pushInDoubt = inDoubt
		}
	}
	if err != nil {
		return mover.unpark(ctx, parked, err)
	}
	mover.warnOfLeftBehind(parked)
	return nil
}

// warnOfUncommitted names the changes that the user may believe to be in the pull request.
func (s *session) warnOfUncommitted(ctx context.Context, proposals []proposal) {
	if !slices.ContainsFunc(proposals, func(p proposal) bool { return p.branch == s.repo.Branch }) {
		return
	}
	if paths, _ := s.repo.UncommittedPaths(ctx); len(paths) > 0 {
		s.warn(fmt.Sprintf("uncommitted changes are not part of the %s: %s", s.noun(), phrase.Some(paths)))
	}
}
