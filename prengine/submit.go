package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git"
)

// submit is the flow of [Submit].
func (s *session) submit(ctx context.Context, refs git.Refs) (Result, error) {
	d := s.newDraft()
	given, err := s.readGiven(d)
	if err != nil {
		return Result{}, err
	}
	o, err := s.read(ctx, refs)
	if err != nil {
		return Result{}, err
	}
	srv, p, err := s.settle(ctx, o)
	if err != nil || p.landed {
		s.templates.srv = nil
	}

	// The text is composed even after a failure or Ctrl-C, to be saved as a draft.
	var textErr error
	if p.description, textErr = s.describe(context.WithoutCancel(ctx), p.offer, given); textErr != nil {
		return Result{}, textErr
	}
	if err == nil && p.landed {
		return s.reportLanded(ctx, p), nil
	}
	if err == nil {
		s.advise(p)
	}
	if err == nil && s.opts.Edit {
		p.description, err = s.edit(ctx, p, d)
	}
	sent := delivery{Result: s.result(p)}
	if err == nil {
		var all []delivery
		all, err = s.publish(ctx, srv, []proposal{p})
		sent = all[0]
	}
	if err != nil {
		return s.rescue(err, p, sent, d)
	}
	if !sent.textHeldBack {
		d.removeOwn(p.text)
	}
	return sent.Result, nil
}

// settle asks the server about the branch, which settles its base, and then has it
// tidied. All that can be refused without changing anything comes before that.
// After an error, the proposal is as far as it got.
func (s *session) settle(ctx context.Context, o offer) (srv *server, p proposal, err error) {
	p = proposal{offer: o, overwrite: s.opts.Overwrite}
	if srv, err = s.connect(ctx); err != nil {
		return nil, p, err
	}
	if p, err = s.lookUp(ctx, srv, p); err != nil || p.landed {
		return srv, p, err
	}
	settled, err := s.onSettledBase(ctx, srv, p)
	if err != nil {
		return srv, p, err
	}
	p.offer, s.templates.fresh = settled, p.pull == nil
	// A colleague's commits are easy to take in now, and may conflict once tidied.
	if s.opts.Tidy != nil {
		if _, err := s.planPush(ctx, srv, []proposal{p}); err != nil {
			return srv, p, err
		}
	}
	p.offer, err = s.tidy(ctx, p.offer)
	return srv, p, err
}
