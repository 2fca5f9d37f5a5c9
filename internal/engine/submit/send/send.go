package send

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// create opens a proposal's pull request, with its labels and people. If someone
// else has opened it meanwhile, the outcome is left for update to give.
func (s Sender) create(ctx context.Context, p Proposal, d Delivery) (Delivery, error) {
	srv, noun := s.Server, s.Server.Dialect.Noun
	s.Log.Progress("Creating the " + noun + " of " + p.Branch)
	asDraft := s.stateOf(p).startsAsDraft()
	pull, created, err := srv.CreatePull(ctx, forge.NewPull{
		Repo: srv.Repo.Name, Base: p.Base, Head: srv.Head(p.Head), Title: p.Text.Title, Body: p.Text.Body,
		Draft: asDraft,
	})
	if err != nil {
		return d, err
	}
	d.Pull, d.before, d.Body = pull, *pull, p.Text.Body.String()
	if d.Result = feedback.WithPull(d.Result, pull, srv.Dialect); !created {
		return d, nil
	}
	d.Outcome = feedback.Created
	if p.Local && !d.Pushed { // a push is in the reflog
		s.Log.WarnOf(ctx, codeNotRecorded, srv.AwaitFirstChecks(ctx, p.Branch))
	}
	s.triage(ctx, p, d)
	d.Result = feedback.WithPull(d.Result, pull, srv.Dialect)
	if p.WasClosed() {
		s.Log.Warn(codeReopened.Noticef(
			"%s, the last %s of %s, was closed without being merged, and %s is a new one; see %s",
			srv.Ref(p.Closed), noun, p.Branch, srv.Ref(pull), p.Closed.URL))
	}
	if asDraft && !pull.Draft {
		s.Log.Warn(codeNotDraft.Noticef("the server did not make it a draft; change that at %s", pull.URL))
	}
	if !srv.Repo.Parent.IsZero() && !srv.IsFork() && !s.RepoNamed {
		s.Log.Note(codeWithinFork.Noticef("this %s is within the fork; --repo %s proposes the branch to its parent",
			noun, srv.Repo.Parent))
	}
	return d, nil
}

// update writes whatever differs between a proposal and its pull request.
func (s Sender) update(ctx context.Context, mover *baseMover, p Proposal, d Delivery) (_ Delivery, err error) {
	if d.Outcome == feedback.Created {
		if d.Body != p.Text.Body.String() { // its stack has gained numbers since
			d, err = s.updateText(ctx, mover, p, d)
		}
		if err == nil && s.Server.Conflicts(ctx, d.Pull.Commit(), d.Pull.Base, d.baseTip) {
			d.Mergeable = s.warnOfConflict(p, d)
		}
		d.Changes = nil
		return d, err
	}
	if d.Pushed {
		d.Changes = append([]feedback.Change{feedback.ChangedCommits}, d.Changes...)
	}
	if d, err = s.updateText(ctx, mover, p, d); err != nil {
		return d, err
	}
	if state := s.stateOf(p); state == StateDraft && !d.Pull.Draft || state == StateReady && d.Pull.Draft {
		if err := s.Server.SetDraft(ctx, d.Pull, state == StateDraft); err != nil {
			return d, err
		}
		d.Changes = append(d.Changes, feedback.ChangedState)
	}
	d.Changes = append(d.Changes, s.triage(ctx, p, d)...)
	d.Mergeable = s.mergeability(ctx, p, d)
	d.Result = feedback.WithPull(d.Result, d.Pull, s.Server.Dialect)
	if len(d.Changes) > 0 {
		d.Outcome = feedback.Updated
	} else if ctx.Err() == nil {
		d.Outcome = feedback.Unchanged
	}
	return d, nil
}

// updateText sends the title, the body and the base.
func (s Sender) updateText(ctx context.Context, mover *baseMover, p Proposal, d Delivery) (Delivery, error) {
	s.Log.Progress("Updating " + s.Server.Ref(d.Pull))
	// Text that the user has seen whole in the editor replaces what is there.
	seen := s.Edited && p.Open != nil && d.before.Title == d.Pull.Title && d.before.Body == d.Pull.Body
	if !compose.HasMarkers(d.Pull.Body) && !s.Pusher.ForAuthors && s.Server.IsOthers(ctx, d.Pull) {
		p.Text = p.Text.ForOthers()
	}
	update := p.Text.Update(d.Pull.Title, d.Pull.Body, s.Overwrite || seen)
	edit := forge.Edit{Title: update.Title, Body: update.Body}
	if d.Pull.Base != p.Base {
		edit.Base = p.Base
	}
	if err := mover.edit(ctx, d.Pull, edit); err != nil {
		return d, err
	}
	for _, note := range update.Notes {
		s.Log.Note(s.Commands.About(p.Branch, codeTextKept.Noticef("%s", note)))
	}
	d.Title, d.Body, d.TextHeldBack = d.Pull.Title, d.Pull.Body.String(), len(update.Notes) > 0
	if edit.Title != nil {
		d.Changes = append(d.Changes, feedback.ChangedTitle)
	}
	if edit.Body != nil {
		d.Changes = append(d.Changes, feedback.ChangedBody)
	}
	if d.before.Base != d.Pull.Base {
		s.Log.Note(s.Commands.About(p.Branch,
			codeBaseMoved.Noticef("moved the %s from %s to %s", s.Server.Dialect.Noun, d.before.Base, d.Pull.Base)))
		if d.Changes = append(d.Changes, feedback.ChangedBase); p.Local && !d.Pushed {
			s.Log.WarnOf(ctx, codeNotRecorded, s.Server.NoteMove(ctx, p.Branch, d.Pull))
		}
	}
	return d, nil
}
