package prengine

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// create opens a proposal's pull request. If someone else has opened it
// meanwhile, the outcome is left for update to give.
func (s *session) create(ctx context.Context, srv *server, p proposal, d delivery) (delivery, error) {
	s.progress("Creating the " + s.noun() + " of " + p.branch)
	draft := s.opts.State.startsAsDraft()
	pull, created, err := srv.CreatePull(ctx, forge.NewPull{
		Repo: srv.repo.Name, Base: p.base.Branch, Head: p.head, Title: p.text.Title, Body: p.text.Body, Draft: draft,
	})
	if err != nil {
		return d, err
	}
	d.pull, d.before, d.Body = pull, *pull, p.text.Body.String()
	s.show(&d.Result, pull)
	if !created {
		return d, nil
	}
	d.Outcome = Created
	if draft && !pull.Draft {
		s.warn("the server did not make it a draft; change that at " + pull.URL)
	}
	if !srv.repo.Parent.IsZero() && !srv.isFork() && s.opts.Repo == "" {
		s.note(fmt.Sprintf("this %s is within the fork; --repo %s proposes the branch to its parent", s.noun(), srv.repo.Parent))
	}
	return d, nil
}

// update writes whatever differs between a proposal and its pull request.
func (s *session) update(ctx context.Context, mover *baseMover, p proposal, d delivery) (_ delivery, err error) {
	created := d.Outcome == Created
	if d.Pushed && !created {
		d.Changes = append(d.Changes, ChangedCommits)
	}
	// A new one needs only the list of a stack that has grown since.
	if !created || d.Body != p.text.Body.String() {
		s.progress("Updating " + s.ref(d.pull))
		if d, err = s.updateText(ctx, mover, p, d); err != nil {
			return d, err
		}
	}
	if draft := s.opts.State == StateDraft; !created && (draft || s.opts.State == StateReady) && draft != d.pull.Draft {
		if err := mover.srv.SetDraft(ctx, d.pull, draft); err != nil {
			return d, err
		}
		d.Changes = append(d.Changes, ChangedState)
	}
	d.Changes = append(d.Changes, s.triage(ctx, mover.srv, p, d)...)
	if !created {
		if s.commentOnPush(ctx, mover.srv, p, d) {
			d.Changes = append(d.Changes, ChangedComments)
		}
		d.Mergeable = s.mergeability(ctx, mover.srv, p, d.pull)
	}
	s.show(&d.Result, d.pull)
	switch {
	case created:
		d.Changes = nil
	case len(d.Changes) > 0:
		d.Outcome = Updated
	case ctx.Err() == nil:
		d.Outcome = Unchanged
	}
	return d, nil
}

// updateText sends the title, the body and the base.
func (s *session) updateText(ctx context.Context, mover *baseMover, p proposal, d delivery) (delivery, error) {
	// What the user saw whole in the editor, they have said how it should be.
	seen := s.opts.Edit && p.pull != nil && d.before.Title == d.pull.Title && d.before.Body == d.pull.Body
	update := p.text.Update(d.pull.Title, d.pull.Body, p.overwrite || seen)
	edit := forge.Edit{Title: update.Title, Body: update.Body}
	if d.pull.Base != p.base.Branch {
		edit.Base = p.base.Branch
	}
	if err := mover.edit(ctx, d.pull, edit); err != nil {
		return d, err
	}
	for _, note := range update.Notes {
		s.note(s.about(p, note))
	}
	if update.ReplacedEdit {
		s.warn(s.about(p, "replaced text that was edited between the markers; the server's edit history has it, and text outside them is kept"))
	}
	d.Title, d.Body, d.textHeldBack = d.pull.Title, d.pull.Body.String(), len(update.Notes) > 0
	if edit.Title != nil {
		d.Changes = append(d.Changes, ChangedTitle)
	}
	if edit.Body != nil {
		d.Changes = append(d.Changes, ChangedBody)
	}
	if d.before.Base != d.pull.Base {
		s.note(s.about(p, fmt.Sprintf("moved the %s from %s to %s", s.noun(), d.before.Base, d.pull.Base)))
		d.Changes = append(d.Changes, ChangedBase)
	}
	return d, nil
}

// about names the branch in a message, where a run has several.
func (s *session) about(p proposal, message string) string {
	if s.opts.Stack {
		return p.branch + ": " + message
	}
	return message
}
