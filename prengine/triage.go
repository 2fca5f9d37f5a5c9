package prengine

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// triage adds labels, reviewers and assignees. The pull request exists by now,
// so whatever the server refuses is a warning.
func (s *session) triage(ctx context.Context, srv *server, p proposal, d delivery) (changes []Change) {
	apply := func(change Change, list *[]string, add func() []error) {
		before := len(*list)
		s.warnAbout(ctx, add()...)
		if len(*list) > before {
			changes = append(changes, change)
		}
	}
	apply(ChangedLabels, &d.pull.Labels, func() []error {
		labels := s.opts.Labels
		if d.Outcome == Created {
			labels = slices.Concat(s.suggestedLabels(ctx, srv, p), labels)
		}
		return srv.AddLabels(ctx, d.pull, labels)
	})
	apply(ChangedReviewers, &d.pull.Reviewers, func() []error {
		reviewers, err := s.reviewersToAsk(ctx, srv, d)
		if err != nil {
			return []error{err}
		}
		return srv.RequestReviews(ctx, d.pull, reviewers)
	})
	apply(ChangedAssignees, &d.pull.Assignees, func() []error { return srv.AddAssignees(ctx, d.pull, s.logins(ctx, srv, s.opts.Assignees)) })
	return changes
}

// suggestedLabels returns those that the commits suggest and the repository has.
func (s *session) suggestedLabels(ctx context.Context, srv *server, p proposal) []string {
	outsider := srv.isFork() && !srv.repo.CanTriage
	if outsider || s.opts.NoAutoLabels || !p.text.SuggestsLabels() {
		return nil
	}
	// Nobody asked for these, so a server that cannot list labels is no problem.
	existing, _ := srv.Labels(ctx, srv.repo.Name)
	return p.text.Labels(existing)
}

// reviewersToAsk leaves out those who have given a review, unless they are to be asked again.
func (s *session) reviewersToAsk(ctx context.Context, srv *server, d delivery) ([]string, error) {
	named := s.logins(ctx, srv, s.opts.Reviewers)
	switch {
	case d.Outcome == Created:
		if slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, d.pull.Author) }) {
			s.note(d.pull.Author + " is the author, and is not asked for a review")
		}
		return named, nil
	case s.opts.Rerequest && (d.Pushed || !s.opts.Stack): // in a stack, an approval of what has not changed stands
		earlier, err := srv.Reviewed(ctx, d.pull)
		if err == nil && len(earlier) == 0 {
			s.note("nobody has reviewed " + s.ref(d.pull) + " yet, so there is nobody to ask again")
		}
		return slices.Concat(named, earlier), err
	}
	return srv.YetToReview(ctx, d.pull, named)
}

// logins takes names as people type them: with or without an @, or as @me.
func (s *session) logins(ctx context.Context, srv *server, given []string) (logins []string) {
	for _, name := range given {
		if name == "@me" {
			var err error
			if name, err = srv.Login(ctx); err != nil {
				s.warnAbout(ctx, failure.Failed.Errorf("@me is left out: %v", err))
				continue
			}
		}
		logins = append(logins, strings.TrimPrefix(name, "@"))
	}
	return logins
}
