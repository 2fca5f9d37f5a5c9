package stack

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// Touch is what an operation would do to the branches.
type Touch struct {
	// Placed names those that it rebuilds on a parent, or whose parent it puts on record.
	Placed map[string]bool
	// Copied are the commits whose work it puts in new ones, and Replaced those that leave the subject.
	Copied, Replaced git.CommitSet
}

// CheckDoubts fails if an operation would wipe out what tells of a doubt, and so answer it for the user.
// A doubtful parent would go on record, and a base's old commit is known only by its id.
// again runs the operation once more.
func (s *Snapshot) CheckDoubts(touch Touch, again ...advice.Command) error {
	inHand := append(s.Subject.Lower(), s.Subject) // to another branch, the same commit may be something else
	sync := syncThen(again)
	for _, b := range s.Branches {
		if err := askOfGoneParent(b, sync); err != nil && touch.Placed[b.Name] {
			return err
		}
		isCopied := func(id object.ID) bool { return touch.Copied[id] && slices.Contains(inHand, b) }
		switch placed := touch.Placed[b.Name]; {
		case b.doubtful && (placed || touch.Placed[b.Parent.Name] || touch.Replaced[b.Fork]):
			return Unclear([]*Branch{b}, again...)
		case len(b.maybeBases) > 0 && (placed || slices.ContainsFunc(b.maybeBases, isCopied)):
			return askOfWithdrawn(b, sync)
		case slices.ContainsFunc(b.Withdrawn, isCopied):
			const problem = "this would copy commits of %s that were forced off %s; %w"
			return failure.Moved.Errorf(problem, b.Name, b.ParentName(), failure.ErrUnchanged).
				Next("to leave them behind first", sync()...)
		}
	}
	return nil
}

// syncThen returns how to answer by a sync, and then run some commands.
func syncThen(again []advice.Command) func(flags ...string) []advice.Command {
	return func(flags ...string) []advice.Command {
		return append([]advice.Command{advice.Zerg("sync").With(flags...)}, again...)
	}
}

// Unclear fails if the parent of one of some branches has two readings, which give it different code.
// That is so if another branch was cut from its middle, and both have gone on since:
//
//	main ── A ── B ── C    topic
//	        └── X          lower part of topic, or a side line?
//
// The snapshot takes it for the lower part, which is the safe reading for a command that only looks,
// or keeps to the branch. One that would move or publish either asks, and then runs again. The
// executor asks by [Snapshot.CheckDoubts], so this is for what publishes, or cannot wait until then.
func Unclear(branches []*Branch, again ...advice.Command) error {
	answer := func(key, value string) []advice.Command {
		return append([]advice.Command{advice.Git("config", key, value)}, again...)
	}
	for _, b := range branches {
		if err := askOfGoneParent(b, syncThen(again)); err != nil {
			return err
		}
		if !b.doubtful {
			continue
		}
		cut := b.Parent.Name
		return failure.Unclear.Errorf("%s was cut from the middle of %s, and both have new commits; %w",
			cut, b.Name, failure.ErrUnchanged).
			Next("if "+b.Name+" is to stand on "+cut, answer(key(b.Name, parentKey), cut)...).
			Next("if they are apart", answer(key(cut, apartKey), "true")...)
	}
	return nil
}

// CheckAnswered fails if a branch has a question left, or if an answer was given that nothing asks for.
// again returns the command that runs once more, with some more flags.
func (s *Snapshot) CheckAnswered(branches []*Branch, again func(flags ...string) []advice.Command) error {
	var asked error
	for _, b := range branches {
		asked = cmp.Or(asked, askOfWithdrawn(b, again), askOfGoneParent(b, again),
			b.Theirs.Questions.Ask(b.Name, b.Remote.Label(), again))
	}
	for id, wanted := range s.facts.Query.Answers {
		says := func(v past.Verdicts) bool { return v[id] && wanted || v.Drops(id) && !wanted }
		applies := func(b *Branch) bool { return says(b.Theirs.Answered) || says(s.Past(b).Verdicts()) }
		if slices.ContainsFunc(branches, applies) {
			continue
		}
		err := failure.Usage.Errorf("there is no question about %s, so there is nothing to keep or drop", id.Short())
		if !wanted {
			err = err.Next("to remove a commit of the branch", advice.Zerg("rewrite", "drop", id.Short()))
		}
		return err.Next("to sync, and see any question", advice.Zerg("sync"))
	}
	return asked
}

// noteAnswer keeps what the user has just said of a commit that may be a base's, so that it goes on record.
func (b *Branch) noteAnswer(commit object.ID, wanted bool) {
	if b.baseAnswers == nil {
		b.baseAnswers = past.Verdicts{}
	}
	b.baseAnswers[commit] = wanted
}
