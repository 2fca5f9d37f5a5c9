package prengine

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// preview is the flow of [Preview].
func (s *session) preview(ctx context.Context, refs git.Refs) (Result, error) {
	return s.offline(ctx, refs, Previewed, func(proposal, *draft) error { return nil })
}

// save is the flow of [Save].
func (s *session) save(ctx context.Context, refs git.Refs, path string) (Result, error) {
	return s.offline(ctx, refs, Saved, func(p proposal, d *draft) error {
		if path == "" {
			return d.writeOwn(p.text.Title, p.text.Body)
		}
		if err := d.write(s.path(path), p.text.Title, p.text.Body); err != nil {
			return failure.WithHint(err, "give --save a file in a folder that exists and that you may write to")
		}
		return nil
	})
}

// offline makes a proposal without asking the server, and hands it to finish.
func (s *session) offline(ctx context.Context, refs git.Refs, outcome Outcome, finish func(proposal, *draft) error) (Result, error) {
	d := s.newDraft()
	given, err := s.readGiven(d)
	if err != nil {
		return Result{}, err
	}
	var p proposal
	if p.offer, err = s.read(ctx, refs); err != nil {
		return Result{}, err
	}
	if p.offer, err = s.onRecordedBase(ctx, p.offer); err != nil {
		return Result{}, err
	}
	if p.description, err = s.describe(ctx, p.offer, given); err != nil {
		return Result{}, err
	}
	if p, err = s.tidyAndEdit(ctx, nil, p, given, d); err == nil {
		err = finish(p, d)
	}
	r := s.result(p)
	if r.DraftPath = d.saved; err == nil {
		r.Outcome = outcome
	}
	return r, err
}

// onRecordedBase is onSettledBase by what the server last said.
func (s *session) onRecordedBase(ctx context.Context, o offer) (offer, error) {
	if record := s.record(o.branch); s.opts.Base == "" && record.PullRequest > 0 && record.PullBase == "" && s.isStacked(o) && !o.stale {
		// Its pull request is into the usual base, if there still is one.
		if usual, _ := s.repo.ResolveBase(ctx, o.refs, ""); usual.Branch != "" {
			below, err := s.onBase(ctx, o, usual.Name)
			if err != nil {
				return o, err
			}
			return s.awaitingPlace(ctx, below, o, s.recordedRef(o.branch), s.route.IsFork())
		}
	}
	return s.withoutLower(ctx, nil, o)
}
