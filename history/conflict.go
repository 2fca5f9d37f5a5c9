package history

import (
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// pickConflict is a commit of a plan that does not apply in its new place.
type pickConflict struct {
	*merge.Unsettled
	text string
	// byHand adds the way to resolve it with plain git.
	byHand func(*failure.Error) *failure.Error
}

func (c *pickConflict) Error() string { return c.text }
func (c *pickConflict) Unwrap() error { return c.Unsettled }

// explainPick names the commit that does not apply, the paths, and the commits in
// those paths that it would have passed.
func (r *rewrite) explainPick(run []*plan.Stretch, pick *object.Commit, conflict *merge.Unsettled) (*pickConflict, error) {
	var commits, order []*object.Commit
	for _, s := range run {
		commits = append(commits, s.Commits...)
	}
	for _, g := range plan.Groups(run) {
		order = append(order, g.Applied()...)
	}
	changes, err := r.store.Changes(append(slices.Clone(commits), pick))
	if err != nil {
		return nil, err
	}
	paths := conflict.Paths()
	if len(paths) == 0 {
		paths = object.Paths(changes[len(commits)])
	}
	applied, inRange := order[:slices.Index(order, pick)], r.planner.Commit(pick.ID) != nil
	var passed, touching []*object.Commit
	for i, c := range commits {
		wasBefore, isBefore := !inRange || r.planner.Order(c, pick) < 0, slices.Contains(applied, c)
		if c == pick || wasBefore == isBefore {
			continue
		}
		passed = append(passed, c)
		if slices.ContainsFunc(changes[i], func(change object.Change) bool { return slices.Contains(paths, change.Path) }) {
			touching = append(touching, c)
		}
	}
	if len(touching) == 0 {
		touching = passed
	}
	name, ours := pick.Label(), merge.Party{Name: "the commits before it"}
	theirs := merge.Party{Name: name, Commits: []object.ID{pick.ID}}
	if r.result.Command == CommandAbsorb && !inRange {
		name, theirs = "what is staged", merge.Party{Name: "what is staged"}
	}
	text := "conflict in " + phrase.Some(paths) + ": " + name + " does not apply in its new place"
	var labels []string
	for _, c := range touching {
		labels, ours.Commits = append(labels, c.Label()), append(ours.Commits, c.ID)
	}
	if len(labels) > 0 {
		text += ", because of " + phrase.Some(labels)
	}
	conflict.Branch, conflict.Between = r.repo.Branch, [2]merge.Party{ours, theirs}
	return &pickConflict{conflict, text, func(e *failure.Error) *failure.Error { return r.byHand(e, "resolve this by hand instead") }}, nil
}

// explainOtherTree reports a script that ran cleanly and yet changed the code.
func (r *rewrite) explainOtherTree(s *plan.Stretch, end object.ID) error {
	changes, err := r.store.Diff(s.Tree, end)
	if err != nil {
		return err
	}
	const problem = "the rewrite would change your code, in %s: %s"
	paths := phrase.Some(object.Paths(changes))
	if len(s.Drops) == 0 {
		return r.byHand(failure.Conflict.Errorf(problem, paths, "the commits apply in their new order, but not to the same effect"),
			"make that change all the same, with no undo but the reflog")
	}
	var labels []string
	var dropped []*object.Commit
	for _, d := range s.Drops {
		labels, dropped = append(labels, d.Commit.Label()), append(dropped, d.Commit)
	}
	return failure.Conflict.Errorf(problem, paths, "it leaves out "+phrase.Some(labels)).
		Hint("to keep that work, give each of those commits a pick line, or make the script again").
		Hint("to discard that work, run: %s", r.dropCommand("", dropped))
}

// byHand keeps the script, and adds the plain git command that runs it, and what that does.
func (r *rewrite) byHand(conflict *failure.Error, effect string) *failure.Error {
	// Plain git would neither make the branch a straight line first, nor leave the staged changes out of its way.
	if r.opts.DryRun || r.line != nil || r.result.Command == CommandAbsorb {
		return conflict
	}
	path, err := r.keepScript()
	if err != nil {
		return conflict.Hint("the script for resolving this by hand could not be kept: %v", err)
	}
	r.op.KeptScript = git.Name(path)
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
