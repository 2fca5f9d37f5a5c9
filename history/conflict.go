package history

import (
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// explainConflict names the commit that does not apply, the paths, and the
// commits in those paths that it would have passed.
func (r *rewrite) explainConflict(s *plan.Stretch, conflict *merge.Conflict) error {
	changes, err := r.store.Changes(append(slices.Clone(s.Commits), conflict.Commit))
	if err != nil {
		return err
	}
	paths := conflict.Paths
	if len(paths) == 0 {
		paths = pathsOf(changes[len(s.Commits)])
	}
	var order []*object.Commit
	for _, g := range s.Groups {
		order = append(order, g.Applied()...)
	}
	applied := order[:max(0, slices.Index(order, conflict.Commit))]
	var passed, touching []string
	for i, c := range s.Commits {
		wasBefore, isBefore := r.planner.Order(c, conflict.Commit) < 0, slices.Contains(applied, c)
		if c == conflict.Commit || wasBefore == isBefore {
			continue
		}
		passed = append(passed, c.Label())
		if slices.ContainsFunc(changes[i], func(change object.Change) bool { return slices.Contains(paths, change.Path) }) {
			touching = append(touching, c.Label())
		}
	}
	if len(touching) == 0 {
		touching = passed
	}
	text := "conflict in " + phrase.Some(paths) + ": " + conflict.Commit.Label() + " does not apply in its new place"
	if len(touching) > 0 {
		text += ", because of " + phrase.Some(touching)
	}
	return r.byHand(failure.Conflict.Errorf("%s", text), "resolve this by hand")
}

// explainOtherTree reports a script that ran cleanly and yet changed the code.
func (r *rewrite) explainOtherTree(s *plan.Stretch, end object.ID) error {
	changes, err := r.store.Diff(s.Tree, end)
	if err != nil {
		return err
	}
	const problem = "the rewrite would change your code, in %s: %s"
	paths := phrase.Some(pathsOf(changes))
	var dropped []string
	for _, stretch := range r.planner.Stretches {
		for _, drop := range stretch.Drops {
			dropped = append(dropped, drop.Commit.Label())
		}
	}
	if len(dropped) == 0 {
		return r.byHand(failure.Conflict.Errorf(problem, paths, "the commits apply in their new order, but not to the same effect"),
			"make that change all the same, with no undo but the reflog")
	}
	return r.byHand(failure.Conflict.Errorf(problem, paths, "it leaves out "+phrase.Some(dropped)).
		Hint("to keep that work, give each of those commits a pick line, or make the script again"),
		"discard that work, with no undo but the reflog")
}

// byHand keeps the script, and adds the plain git command that runs it, and what that does.
func (r *rewrite) byHand(conflict *failure.Error, effect string) error {
	if r.opts.DryRun {
		return conflict.Hint("without --dry-run, the script is kept for resolving this by hand")
	}
	path, err := r.keepScript()
	if err != nil {
		return conflict.Hint("the script for resolving this by hand could not be kept: %v", err)
	}
	command := fmt.Sprintf("GIT_SEQUENCE_EDITOR=%s git rebase -i --autostash --empty=keep %s", phrase.Quote("sh "+phrase.Quote(path)), r.fork)
	if r.opts.ToBranch != "" {
		command = "git switch -c " + phrase.Quote(r.opts.ToBranch) + " && " + command
	}
	return conflict.Hint("the script is kept at %s; to %s, run:", path, effect).Hint("  %s", command)
}

func (r *rewrite) keepScript() (string, error) {
	whole, err := r.portableScript()
	if err != nil {
		return "", err
	}
	f, err := r.space.KeptFile(r.scriptKind())
	if err != nil {
		return "", err
	}
	_, err = script.Write(f, whole)
	return f.Name(), err
}

func pathsOf(changes []object.Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}
