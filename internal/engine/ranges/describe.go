package ranges

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Description is what became of a range, as the user is told.
type Description struct {
	Before, After []report.Commit
	Steps         []report.Step
	Left          []report.Left
}

// Describe tells what the plan, and any restating before it, has done.
func Describe(t *txn.Txn, w *Written) Description {
	d := Description{Before: report.Commits(w.Original), Steps: restateSteps(w)}
	p, now := w.Planner.Plan, map[*object.Commit]*object.Commit{}
	for _, s := range p.Stretches {
		moved, leads := p.Moved(s), map[*object.Commit]int{}
		for _, g := range s.Groups {
			leads[g.Lead]++
		}
		for _, g := range s.Groups {
			made := w.history.Commits[g]
			now[g.Lead], d.After = made, append(d.After, report.CommitOf(made))
			for _, step := range groupSteps(g, moved[g], leads[g.Lead] > 1) {
				step.Result = string(made.ID)
				// A tidy only rewords a mark whose target another step has changed.
				step.Advisory = step.Advisory || t.Command == report.CommandTidy && step.Action == report.ActionReword
				d.Steps = append(d.Steps, step)
			}
		}
		inOrder := func(a, b plan.Drop) int { return p.Order(a.Commit, b.Commit) }
		for _, drop := range slices.SortedFunc(slices.Values(s.Drops), inOrder) {
			step := report.NewStep(report.ActionDrop, drop.Commit, drop.Reason)
			step.Advisory = drop.Advisory
			d.Steps = append(d.Steps, step)
		}
	}
	d.Left = describeLeft(t, w.Range, now)
	return d
}

// DescribeUntouched is [Describe] for a range that need not be written.
func DescribeUntouched(t *txn.Txn, r *Range) Description {
	before, after := report.Commits(r.Original), report.Commits(r.Original)
	return Description{Before: before, After: after, Left: describeLeft(t, r, nil)}
}

// describeLeft lists what the plan leaves as it is, given what each commit now is.
func describeLeft(t *txn.Txn, r *Range, now map[*object.Commit]*object.Commit) (all []report.Left) {
	for _, left := range r.Planner.Left {
		shown := report.Left{Paths: left.Paths, Reason: left.Reason}
		shown.Next.Run = commandsAfter(t, r, left.Next, now)
		if left.Commit != nil {
			shown.Commit, shown.Subject = string(left.Commit.KnownAs()), left.Commit.Subject()
		}
		all = append(all, shown)
	}
	return all
}

// DissolveMerges returns the hint for a range that has kept its merges.
func DissolveMerges(t *txn.Txn, r *Range) advice.Hint {
	return advice.Next("to dissolve the merges", commandsAfter(t, r, plan.Rewrite("--linear"), nil)...)
}

// commandsAfter makes a planner's command work after this run, given what each commit now is.
func commandsAfter(t *txn.Txn, r *Range, next plan.Command, now map[*object.Commit]*object.Commit) []advice.Command {
	command := next.Command
	if next.TakesBase {
		command = command.With(r.Flags...)
		mergesStay := r.Line != nil && t.DryRun && t.Options.Linear == request.On
		if mergesStay && !next.OnlyReads && !slices.Contains(command.Argv, "--linear") {
			command = command.With("--linear")
		}
	}
	if next.LastFlag != "" {
		command = command.With(next.LastFlag)
	}
	for _, c := range next.Commits {
		if now[c] != nil && !t.DryRun {
			c = now[c]
		}
		command = command.With(c.KnownAs().Short())
	}
	if t.Options.ToBranch != "" && !t.DryRun {
		return []advice.Command{advice.Git("switch", t.Options.ToBranch), command}
	}
	return []advice.Command{command}
}

// groupSteps lists what is done to make one commit.
func groupSteps(g *plan.Group, moved, split bool) (steps []report.Step) {
	switch {
	case split:
		steps = append(steps, report.NewStep(report.ActionSplit, g.Lead, g.Reason))
	case len(g.Absorbed) > 0:
		steps = append(steps, report.NewStep(report.ActionAbsorb, g.Lead, g.Reason))
		steps[0].Paths = g.Absorbed
	case rewordedItself(g):
		steps = append(steps, report.NewStep(report.ActionReword, g.Lead, g.Reason))
	}
	if moved {
		steps = append(steps, report.NewStep(report.ActionMove, g.Lead, g.Reason))
	}
	for _, f := range g.Folds {
		step := report.NewStep(report.ActionFold, f.Commit, f.Reason)
		step.Target, step.Partial, step.Advisory = string(g.Lead.KnownAs()), f.Partial, f.Advisory
		steps = append(steps, step)
	}
	return steps
}

// rewordedItself tells a new message from one that has only grown by its folds.
func rewordedItself(g *plan.Group) bool {
	if !g.Reworded() {
		return false
	}
	newSubject := g.Message != nil && !strings.HasPrefix(*g.Message, g.Lead.Subject()+"\n")
	return len(g.Folds) == 0 || newSubject && g.Reason != ""
}

// restateSteps tells what restating did.
func restateSteps(w *Written) (steps []report.Step) {
	action := report.ActionDrop
	if w.Reasons.Moved {
		action = report.ActionMove
	}
	for _, c := range w.Original {
		if reason := w.Reasons.Named[c.ID]; reason != "" {
			steps = append(steps, report.NewStep(action, c, reason))
		}
	}
	if w.Line == nil {
		return steps
	}
	for _, e := range w.Line.Events {
		if w.Reasons.Named[e.Commit.KnownAs()] != "" {
			continue
		}
		step := eventStep(e, w.Reasons.Emptied)
		if step.Action != report.ActionDrop {
			step.Paths, step.Result = e.Paths, string(w.holders[cmp.Or(e.Into, e.Commit).KnownAs()])
		}
		if e.Into != nil {
			step.Target = string(e.Into.KnownAs())
		}
		steps = append(steps, step)
	}
	return steps
}

func eventStep(e linear.Event, emptied string) report.Step {
	step, files := report.NewStep(report.ActionDrop, e.Commit, ""), phrase.Some(e.Paths)
	switch e.Kind {
	case linear.Dissolved:
		step.Reason = report.ReasonDissolved
	case linear.Emptied:
		step.Reason = cmp.Or(emptied, "its change is there already")
		if len(e.Paths) > 0 && emptied == "" {
			step.Reason = "the resolution left nothing of it"
		}
	case linear.Resolved:
		step.Action, step.Reason = report.ActionResolve, "gets the resolved lines of "+files
		if e.Commit.IsMerge() {
			step.Reason = "its own edits of " + files + " belong to no other commit"
		}
	case linear.Changed:
		step.Action, step.Reason = report.ActionTrim, "no longer changes "+files
	case linear.Folded:
		step.Action, step.Reason = report.ActionFold, "its lines were resolved together with this commit's"
	case linear.Edited:
		step.Action, step.Partial = report.ActionFold, true
		step.Reason = "an edit of " + files + " that was made in the merge"
	}
	return step
}
