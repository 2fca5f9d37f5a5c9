package prengine

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// triage adds labels, reviewers and assignees. The pull request exists by now,
// so whatever the server refuses is a warning.
func (j *job) triage(ctx context.Context, s *server, created bool) {
	p := s.pull
	apply := func(change Change, list *[]string, add func() []error) {
		before := len(*list)
		j.warnAbout(ctx, add()...)
		if len(*list) > before {
			j.changed(change)
		}
	}
	apply(ChangedLabels, &p.Labels, func() []error {
		labels := j.opts.Labels
		if created {
			labels = slices.Concat(j.suggestedLabels(ctx, s), labels)
		}
		return s.AddLabels(ctx, p, labels)
	})
	apply(ChangedReviewers, &p.Reviewers, func() []error { return j.requestReviews(ctx, s, created) })
	apply(ChangedAssignees, &p.Assignees, func() []error { return s.AddAssignees(ctx, p, j.logins(ctx, s, j.opts.Assignees)) })
}

// suggestedLabels returns those that the commits suggest and the repository has.
func (j *job) suggestedLabels(ctx context.Context, s *server) []string {
	outsider := !s.head.Repo.Equal(s.repo.Name) && !s.repo.CanTriage
	if outsider || !j.text.SuggestsLabels() {
		return nil
	}
	// Nobody asked for these, so a server that cannot list labels is no problem.
	existing, _ := s.Labels(ctx, s.repo.Name)
	return j.text.Labels(existing)
}

func (j *job) requestReviews(ctx context.Context, s *server, created bool) []error {
	reviewers := j.logins(ctx, s, j.opts.Reviewers)
	if !created {
		var err error
		if reviewers, err = s.YetToReview(ctx, s.pull, reviewers); err != nil {
			return []error{err}
		}
	} else if slices.ContainsFunc(reviewers, func(name string) bool { return strings.EqualFold(name, s.pull.Author) }) {
		j.note(s.pull.Author + " is the author, and is not asked for a review")
	}
	return s.RequestReviews(ctx, s.pull, reviewers)
}

// logins takes names as people type them: with or without an @, or as @me.
func (j *job) logins(ctx context.Context, s *server, given []string) (logins []string) {
	for _, name := range given {
		if name == "@me" {
			var err error
			if name, err = s.Login(ctx); err != nil {
				j.warnAbout(ctx, failure.Failed.Errorf("@me is left out: %v", err))
				continue
			}
		}
		logins = append(logins, strings.TrimPrefix(name, "@"))
	}
	return logins
}

func (j *job) warnAbout(ctx context.Context, problems ...error) {
	for _, err := range problems {
		if ctx.Err() == nil {
			j.warn(strings.Join(append([]string{err.Error()}, failure.Hints(err)...), "\n  "))
		}
	}
}

func (j *job) changed(change Change) { j.result.Changes = append(j.result.Changes, change) }
