package send

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// triage adds labels, reviewers and assignees. The pull request exists by now,
// so whatever the server refuses is a warning.
func (s Sender) triage(ctx context.Context, p Proposal, d Delivery) (changes []feedback.Change) {
	apply := func(change feedback.Change, list *[]string, add func() []error) {
		before := len(*list)
		s.Log.WarnOf(ctx, codeTriage, add()...)
		if len(*list) > before {
			changes = append(changes, change)
		}
	}
	apply(feedback.ChangedLabels, &d.Pull.Labels, func() []error {
		labels := s.Labels
		if d.Outcome == feedback.Created {
			labels = slices.Concat(s.suggestedLabels(ctx, p.Text), s.templateLabels(p.Text), labels)
		}
		return s.Server.AddLabels(ctx, d.Pull, labels)
	})
	apply(feedback.ChangedReviewers, &d.Pull.Reviewers, func() []error {
		reviewers, err := s.reviewersToAsk(ctx, d)
		if err != nil {
			return []error{err}
		}
		return s.Server.RequestReviews(ctx, d.Pull, reviewers)
	})
	apply(feedback.ChangedAssignees, &d.Pull.Assignees, func() []error {
		return s.Server.AddAssignees(ctx, d.Pull, s.logins(ctx, s.Assignees))
	})
	return changes
}

// templateLabels returns those of the repository's template, unless the user may not label.
func (s Sender) templateLabels(text compose.Text) []string {
	if s.isOutsider() {
		return nil
	}
	return text.TemplateLabels
}

func (s Sender) isOutsider() bool { return s.Server.IsFork() && !s.Server.Repo.CanTriage }

// suggestedLabels returns those that the commits suggest and the repository has.
func (s Sender) suggestedLabels(ctx context.Context, text compose.Text) []string {
	if s.isOutsider() || s.NoAutoLabels || !text.SuggestsLabels() {
		return nil
	}
	// Nobody asked for these, so a server that cannot list labels is no problem.
	existing, _ := s.Server.Labels(ctx, s.Server.Repo.Name)
	return text.Labels(existing)
}

// reviewersToAsk leaves out those who have given a review, unless they are to be asked again.
func (s Sender) reviewersToAsk(ctx context.Context, d Delivery) ([]string, error) {
	named := s.logins(ctx, s.Reviewers)
	switch {
	case d.Outcome == feedback.Created:
		if slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, d.Pull.Author) }) {
			s.Log.Note(codeNotAsked.Noticef("%s is the author, and is not asked for a review", d.Pull.Author))
		}
		return named, nil
	case s.Rerequest && (d.Pushed || !s.Commands.Stack): // in a stack, an approval of what has not changed stands
		again, err := s.reviewersToAskAgain(ctx, d)
		return slices.Concat(named, again), err
	}
	return s.Server.YetToReview(ctx, d.Pull, named)
}

// reviewersToAskAgain spares those who have approved this very commit: on some forges, asking takes an approval back.
func (s Sender) reviewersToAskAgain(ctx context.Context, d Delivery) ([]string, error) {
	earlier, approving, err := s.Server.Reviewed(ctx, d.Pull)
	ref := s.Server.Ref(d.Pull)
	if err == nil && len(earlier) == 0 {
		s.Log.Note(codeNotAsked.Noticef("nobody has reviewed %s yet, so there is nobody to ask again", ref))
	}
	if d.Pushed || len(approving) == 0 {
		return earlier, err
	}
	s.Log.Note(codeNotAsked.Noticef("the approval of %s by %s stands, and is not asked for again",
		ref, phrase.Some(approving)))
	return slices.DeleteFunc(earlier, func(name string) bool { return slices.Contains(approving, name) }), err
}

// logins takes names as people type them: with or without an @, or as @me.
func (s Sender) logins(ctx context.Context, given []string) (logins []string) {
	for _, name := range given {
		if name == "@me" {
			var err error
			if name, err = s.Server.Login(ctx); err != nil {
				s.Log.WarnOf(ctx, codeTriage, failure.Failed.Errorf("@me is left out: %v", err))
				continue
			}
		}
		logins = append(logins, strings.TrimPrefix(name, "@"))
	}
	return logins
}
