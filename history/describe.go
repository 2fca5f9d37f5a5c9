package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// describe fills in the result from the plan and its outcome.
func (r *rewrite) describe(written *commits.History) {
	p, result := r.planner.Plan, r.result
	for _, c := range p.Commits {
		result.Before = append(result.Before, exportCommit(c))
	}
	now := map[*object.Commit]*object.Commit{}
	for _, s := range p.Stretches {
		moved, leads := p.Moved(s), map[*object.Commit]int{}
		for _, g := range s.Groups {
			leads[g.Lead]++
		}
		for _, g := range s.Groups {
			now[g.Lead] = written.Commits[g]
			result.After = append(result.After, exportCommit(written.Commits[g]))
			for _, step := range steps(g, moved[g], leads[g.Lead] > 1) {
				step.Result = string(written.Commits[g].ID)
				// A tidy only rewords a mark whose target another step has changed.
				step.Advisory = step.Advisory || result.Command == CommandTidy && step.Action == ActionReword
				result.Steps = append(result.Steps, step)
			}
		}
		for _, drop := range slices.SortedFunc(slices.Values(s.Drops), func(a, b plan.Drop) int { return p.Order(a.Commit, b.Commit) }) {
			step := newStep(ActionDrop, drop.Commit, drop.Reason)
			step.Advisory = drop.Advisory
			result.Steps = append(result.Steps, step)
		}
	}
	for _, left := range p.Left {
		exported := Left{Paths: left.Paths, Reason: left.Reason, Hint: r.spell(left.Next, now)}
		if left.Commit != nil {
			exported.Commit, exported.Subject = string(left.Commit.ID), left.Commit.Subject()
		}
		result.Left = append(result.Left, exported)
	}
}

// spell writes a command so that it works after this run, given what each commit now is.
func (r *rewrite) spell(command plan.Command, now map[*object.Commit]*object.Commit) string {
	text := command.Text
	if r.opts.ToBranch != "" && !r.opts.DryRun {
		text = "git switch " + phrase.Quote(r.opts.ToBranch) + " && " + text
	}
	if command.TakesBase {
		text += r.baseFlag()
	}
	for _, c := range command.Commits {
		if now[c] != nil && !r.opts.DryRun {
			c = now[c]
		}
		text += " " + c.ID.Short()
	}
	return text
}

// summary tells one entry of the log from another.
func (r *Result) summary() string {
	if len(r.Before) != len(r.After) || len(r.Steps) == 0 {
		return fmt.Sprintf("%s to %d", phrase.Count(len(r.Before), "commit"), len(r.After))
	}
	first := fmt.Sprintf("%.7s (%.22s)", r.Steps[0].Commit, r.Steps[0].Subject)
	if len(r.Steps) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(r.Steps)-1)
	}
	return first
}

// steps lists what is done to make one commit.
func steps(g *plan.Group, moved, split bool) []Step {
	var steps []Step
	switch {
	case split:
		steps = append(steps, newStep(ActionSplit, g.Lead, g.Reason))
	case len(g.Absorbed) > 0:
		steps = append(steps, newStep(ActionAbsorb, g.Lead, g.Reason))
		steps[0].Paths = g.Absorbed
	case rewordedItself(g):
		steps = append(steps, newStep(ActionReword, g.Lead, g.Reason))
	}
	if moved {
		steps = append(steps, newStep(ActionMove, g.Lead, g.Reason))
	}
	for _, f := range g.Folds {
		step := newStep(ActionFold, f.Commit, f.Reason)
		step.Target, step.Partial, step.Advisory = string(g.Lead.ID), f.Partial, f.Advisory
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

func exportCommit(c *object.Commit) Commit { return Commit{string(c.ID), c.Subject()} }

func newStep(action Action, c *object.Commit, reason string) Step {
	return Step{Action: action, Commit: string(c.ID), Subject: c.Subject(), Reason: reason}
}
