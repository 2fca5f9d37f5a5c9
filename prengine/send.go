package prengine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// create opens a proposal's pull request, with its labels and people. If someone
// else has opened it meanwhile, the outcome is left for update to give.
func (s *session) create(ctx context.Context, srv *server, p proposal, d delivery) (delivery, error) {
	s.progress("Creating the " + s.noun() + " of " + p.branch)
	draft := s.stateOf(p).startsAsDraft()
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
	s.triage(ctx, srv, p, d)
	s.show(&d.Result, pull)
	if p.closed != nil && (p.merged == nil || p.merged.Number < p.closed.Number) {
		s.warn(fmt.Sprintf("%s, the last %s of %s, was closed without being merged, and %s is a new one; see %s",
			s.ref(p.closed), s.noun(), p.branch, s.ref(pull), p.closed.URL))
	}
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
	if d.Outcome == Created {
		if d.Body != p.text.Body.String() { // its stack has gained numbers since
			d, err = s.updateText(ctx, mover, p, d)
		}
		d.Changes = nil
		return d, err
	}
	if d.Pushed {
		d.Changes = append([]Change{ChangedCommits}, d.Changes...)
	}
	if d, err = s.updateText(ctx, mover, p, d); err != nil {
		return d, err
	}
	if state := s.stateOf(p); state == StateDraft && !d.pull.Draft || state == StateReady && d.pull.Draft {
		if err := mover.srv.SetDraft(ctx, d.pull, state == StateDraft); err != nil {
			return d, err
		}
		d.Changes = append(d.Changes, ChangedState)
	}
	d.Changes = append(d.Changes, s.triage(ctx, mover.srv, p, d)...)
	d.Mergeable = s.mergeability(ctx, mover.srv, p, d)
	s.show(&d.Result, d.pull)
	if len(d.Changes) > 0 {
		d.Outcome = Updated
	} else if ctx.Err() == nil {
		d.Outcome = Unchanged
	}
	return d, nil
}

// stateOf is the state that the user asked for: by an option, or by giving a title
// that starts as the forge's drafts do.
func (s *session) stateOf(p proposal) State {
	if _, draft := s.route.Dialect.CutDraft(strings.TrimSpace(p.input.Title)); draft && s.opts.State != StateReady {
		return cmp.Or(s.opts.State, StateDraft)
	}
	return s.opts.State
}

// updateText sends the title, the body and the base.
func (s *session) updateText(ctx context.Context, mover *baseMover, p proposal, d delivery) (delivery, error) {
	s.progress("Updating " + s.ref(d.pull))
	// Text that the user has seen whole in the editor replaces what is there.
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
