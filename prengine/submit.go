package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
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
	var textErr error
	if err == nil && !p.landed {
		p.description, textErr = s.describe(ctx, p.offer, given)
		err = ctx.Err()
	}
	if err != nil || p.landed {
		// The text is needed all the same, even after Ctrl-C: it is saved as a draft.
		s.templates.srv = nil
		if o, err := s.withoutLower(context.WithoutCancel(ctx), nil, p.offer); err == nil && !p.landed {
			p.offer = o
		}
		p.description, textErr = s.describe(context.WithoutCancel(ctx), p.offer, given)
	}
	switch {
	case textErr != nil:
		return Result{}, textErr
	case err == nil && p.landed:
		return s.reportLanded(ctx, p), nil
	case err == nil:
		// The text is about the wrong commits, so it is worth a draft only if the user wrote it.
		if p, err = s.keepTrunkOut(ctx, srv, p, given); err != nil && s.opts.Body == nil && ctx.Err() == nil {
			return Result{}, failure.WithHint(err, "nothing was pushed or sent")
		}
	}
	if err == nil {
		p, err = s.tidyAndEdit(ctx, srv, p, given, d)
	}
	if err != nil {
		return s.rescue(err, p, delivery{Result: s.result(p)}, d)
	}

	sent, err := s.publish(ctx, srv, []proposal{p})
	if err != nil {
		return s.rescue(err, p, sent[0], d)
	}
	if !sent[0].textHeldBack {
		d.removeOwn(p.text)
	}
	return sent[0].Result, nil
}

// settle asks the server about the branch, which settles its base. After an error,
// the proposal is as far as it got.
func (s *session) settle(ctx context.Context, o offer) (srv *server, p proposal, err error) {
	p = proposal{offer: o, overwrite: s.opts.Overwrite}
	if srv, err = s.connect(ctx); err != nil {
		return nil, p, err
	}
	if p, err = s.lookUp(ctx, srv, p); err != nil || p.landed {
		return srv, p, err
	}
	if o, err = s.onSettledBase(ctx, srv, p); err == nil {
		p.offer, s.templates.fresh = o, p.pull == nil
	}
	return srv, p, err
}

// tidyAndEdit has the branch tidied and the text edited, where that was asked for, and
// gives the warnings about the text. srv is nil if nothing is to be sent. After an
// error, the proposal is as far as it got.
func (s *session) tidyAndEdit(ctx context.Context, srv *server, p proposal, given givenText, d *draft) (_ proposal, err error) {
	// A colleague's commits are easy to take in now, and may conflict once tidied.
	if s.opts.Tidy != nil && srv != nil {
		if _, err := s.planPush(ctx, srv, []proposal{p}); err != nil {
			return p, err
		}
	}
	if p.offer, err = s.tidy(ctx, p.offer); err != nil {
		return p, err
	}
	if p.tipBeforeTidy != "" { // the one case in which the text is composed again
		tidied, err := s.describe(ctx, p.offer, given)
		if err != nil {
			return p, err
		}
		p.description = tidied
	}
	s.warnAll(p.baseWarnings)
	s.warnAll(p.advice)
	if s.opts.Edit {
		p.description, err = s.edit(ctx, p, d)
	}
	return p, err
}
