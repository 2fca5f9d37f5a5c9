package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// preview is the flow of [Preview].
func (s *session) preview(ctx context.Context, refs git.Refs) (Result, error) {
	d := s.newDraft()
	p, err := s.proposeOffline(ctx, refs, d)
	if err != nil {
		return Result{}, err
	}
	r := s.result(p)
	r.Outcome, r.DraftPath = Previewed, d.saved
	return r, nil
}

// save is the flow of [Save].
func (s *session) save(ctx context.Context, refs git.Refs, path string) (Result, error) {
	d := s.newDraft()
	p, err := s.proposeOffline(ctx, refs, d)
	if err != nil {
		return Result{}, err
	}
	if s.opts.Edit {
		p.description, err = s.edit(ctx, p, d)
	}
	switch {
	case err != nil:
	case path == "":
		err = d.writeOwn(p.text.Title, p.text.Body)
	default:
		if err = d.write(s.path(path), p.text.Title, p.text.Body); err != nil {
			err = failure.WithHint(err, "give --save a file in a folder that exists and that you may write to")
		}
	}
	r := s.result(p)
	if r.DraftPath = d.saved; err == nil {
		r.Outcome = Saved
	}
	return r, err
}

// proposeOffline makes a proposal without asking the server.
func (s *session) proposeOffline(ctx context.Context, refs git.Refs, d *draft) (p proposal, err error) {
	given, err := s.readGiven(d)
	if err != nil {
		return p, err
	}
	if p.offer, err = s.read(ctx, refs); err != nil {
		return p, err
	}
	if p.offer, err = s.tidy(ctx, p.offer); err != nil {
		return p, err
	}
	if p.description, err = s.describe(ctx, p.offer, given); err != nil {
		return p, err
	}
	s.advise(p)
	return p, nil
}

// advise gives the warnings that came up while a proposal was made.
func (s *session) advise(p proposal) {
	s.warnAll(p.cautions)
	s.warnAll(p.advice)
}
