package ranges

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// explainPick names the commit that does not apply, the paths, and the commits in
// those paths that it would have passed.
func explainPick(t *txn.Txn, p *plan.Plan, run []*plan.Stretch, pick *object.Commit, conflict *merge.Unsettled) error {
	passed := passedBy(p, run, pick)
	changes, err := t.Store.Changes(append(slices.Clone(passed), pick))
	if err != nil {
		return err
	}
	paths := conflict.Paths()
	if len(paths) == 0 {
		paths = object.Paths(changes[len(passed)])
	}
	var touching []*object.Commit
	for i, c := range passed {
		if touches(changes[i], paths...) {
			touching = append(touching, c)
		}
	}
	if len(touching) == 0 {
		touching = passed
	}
	ours := merge.Party{Name: "the commits before it", Commits: object.IDs(touching)}
	theirs := merge.Party{Name: pick.Label(), Commits: []object.ID{pick.ID}}
	if t.Command == report.CommandAbsorb && p.Commit(pick.ID) == nil {
		theirs = merge.Party{Name: "what is staged"}
	}
	text := "conflict in " + phrase.Some(paths) + ": " + theirs.Name + " does not apply in its new place"
	if len(touching) > 0 {
		text += ", because of " + labels(touching)
	}
	conflict.Branch, conflict.Between = t.Repo.Branch, [2]merge.Party{ours, theirs}
	return &txn.Explained{Err: conflict, Text: text}
}

// passedBy lists the commits of a run that a pick changes places with.
func passedBy(p *plan.Plan, run []*plan.Stretch, pick *object.Commit) (passed []*object.Commit) {
	var order []*object.Commit
	for _, g := range plan.Groups(run) {
		order = append(order, g.Applied()...)
	}
	applied, inRange := order[:slices.Index(order, pick)], p.Commit(pick.ID) != nil
	for _, s := range run {
		for _, c := range s.Commits {
			wasBefore := !inRange || p.Order(c, pick) < 0
			if c != pick && wasBefore != slices.Contains(applied, c) {
				passed = append(passed, c)
			}
		}
	}
	return passed
}

// explainOtherTree reports a script that ran cleanly and yet changed the code.
func explainOtherTree(store *odb.Store, r *Range, s *plan.Stretch, end object.ID) error {
	changes, err := store.Diff(s.Tree, end)
	if err != nil {
		return err
	}
	const problem = "the rewrite would change your code, in %s: %s"
	paths := phrase.Some(object.Paths(changes))
	if len(s.Drops) == 0 {
		return failure.Conflict.Errorf(problem, paths,
			"the commits apply in their new order, but not to the same effect").
			Hint("keep the commits that change those files in their order")
	}
	var dropped []*object.Commit
	for _, d := range s.Drops {
		dropped = append(dropped, d.Commit)
	}
	return failure.Conflict.Errorf(problem, paths, "it leaves out "+labels(dropped)).
		Hint("to keep that work, give each of those commits a pick line, or make the script again").
		Next("to discard that work", DropCommand(dropped, r.Flags...))
}

// DropCommand returns the command that drops commits.
func DropCommand(commits []*object.Commit, flags ...string) advice.Command {
	command := advice.Zerg("rewrite", "drop").With(flags...)
	for _, c := range commits {
		command = command.With(c.KnownAs().Short())
	}
	return command
}

// labels names some commits, for a message.
func labels(commits []*object.Commit) string {
	all := make([]string, len(commits))
	for i, c := range commits {
		all[i] = c.Label()
	}
	return phrase.Some(all)
}
