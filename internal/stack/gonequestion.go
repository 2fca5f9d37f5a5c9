package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// goneQuestion is about commits of a gone parent that cannot leave a branch, or stay on it, without an answer.
type goneQuestion struct {
	commits []*object.Commit
	// problem takes the branch, the commits and the parent.
	problem string
	// rewrite, unless empty, takes the place of --drop, and why says what for.
	rewrite []advice.Command
	why     string
}

// questionOf returns the first thing to ask. buried are commits that are to go, but stand on one that stays.
func questionOf(
	ctx context.Context, repo *git.Repo, b *Branch, last object.ID, unclear, amended, buried []*object.Commit,
) (q goneQuestion, err error) {
	var rewrite advice.Command
	switch q.why = "if it is to go"; {
	case len(amended) > 0:
		q.commits, q.problem = amended, "%s has %s of its deleted parent %s, which you had rewritten since"
		q.why = "to take the parent's last version instead"
		rewrite = advice.Git("rebase", "--autostash", "--onto", last.Short(), b.gone.fork.Short())
	case len(unclear) > 0:
		q.commits = unclear
		q.problem = "%s has %s of its deleted parent %s, which was cut short, or has landed only in part or in another form"
		return q, nil
	case len(buried) > 0:
		q.commits, q.problem = buried, "%s has %s, which you have dropped, of its deleted parent %s"
		rewrite = advice.Zerg("rewrite", "drop")
		for _, c := range buried {
			rewrite = rewrite.With(c.ID.Short())
		}
	default:
		return q, nil
	}
	where, err := repo.Whereabouts(ctx)
	q.rewrite = where.On(b.Name, rewrite, advice.Zerg("sync"))
	return q, err
}

// askOfGoneParent fails if it is unclear whether some commits of a gone parent belong on a branch.
// The server, or a pull request's head, may have shown by now that they have landed.
func askOfGoneParent(b *Branch, again func(flags ...string) []advice.Command) error {
	q := b.gone.question
	var labels, keep, drop []string
	for _, c := range q.commits {
		if !b.Landed.Whole && slices.Contains(b.Own(), c.ID) {
			labels = append(labels, c.Label())
			keep, drop = append(keep, "--keep", c.ID.Short()), append(drop, "--drop", c.ID.Short())
		}
	}
	if len(labels) == 0 {
		return nil
	}
	err := failure.Unclear.Errorf(q.problem+"; %w", b.Name, phrase.Some(labels), b.gone.name, failure.ErrUnchanged)
	if !slices.ContainsFunc(object.IDs(q.commits), b.answers.Drops) { // which the user has just denied
		err = err.Next("if it belongs on "+b.Name, again(keep...)...)
	}
	if len(q.rewrite) > 0 {
		return err.Next(q.why, q.rewrite...)
	}
	return err.Next(q.why, again(drop...)...)
}
