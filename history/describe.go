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

// describe tells what the plan, and any restating before it, does to the branch.
func (r *rewrite) describe(written *commits.History) BranchResult {
	p, report := r.planner.Plan, BranchResult{Before: exportAll(r.original)}
	now := map[*object.Commit]*object.Commit{}
	r.holders = map[object.ID]object.ID{}
	var planned []Step
	for _, s := range p.Stretches {
		moved, leads := p.Moved(s), map[*object.Commit]int{}
		for _, g := range s.Groups {
			leads[g.Lead]++
		}
		for _, g := range s.Groups {
			now[g.Lead] = written.Commits[g]
			for _, source := range g.Sources() {
				r.holders[source.KnownAs()] = written.Commits[g].ID
			}
			report.After = append(report.After, exportCommit(written.Commits[g]))
			for _, step := range steps(g, moved[g], leads[g.Lead] > 1) {
				step.Result = string(written.Commits[g].ID)
				// A tidy only rewords a mark whose target another step has changed.
				step.Advisory = step.Advisory || r.result.Command == CommandTidy && step.Action == ActionReword
				planned = append(planned, step)
			}
		}
		for _, drop := range slices.SortedFunc(slices.Values(s.Drops), func(a, b plan.Drop) int { return p.Order(a.Commit, b.Commit) }) {
			step := newStep(ActionDrop, drop.Commit, drop.Reason)
			step.Advisory = drop.Advisory
			planned = append(planned, step)
		}
	}
	report.Steps, report.Left = append(r.restateSteps(), planned...), r.describeLeft(now)
	return report.withLists()
}

// describeLeft lists what the plan leaves as it is, given what each commit now is.
func (r *rewrite) describeLeft(now map[*object.Commit]*object.Commit) (all []Left) {
	for _, left := range r.planner.Left {
		exported := Left{Paths: left.Paths, Reason: left.Reason, Hint: r.commandLine(left.Next, now)}
		if left.Commit != nil {
			exported.Commit, exported.Subject = string(left.Commit.KnownAs()), left.Commit.Subject()
		}
		all = append(all, exported)
	}
	return all
}

// commandLine writes a command so that it works after this run, given what each commit now is.
func (r *rewrite) commandLine(command plan.Command, now map[*object.Commit]*object.Commit) string {
	text := command.Text
	if r.opts.ToBranch != "" && !r.opts.DryRun {
		text = "git switch " + phrase.Quote(r.opts.ToBranch) + " && " + text
	}
	if command.TakesBase {
		text += r.baseFlag()
	}
	if r.line != nil && r.opts.DryRun && r.opts.Linear == On && command.TakesBase && !strings.Contains(text, "--linear") {
		text += " --linear" // the merges are still there
	}
	if command.LastFlag != "" {
		text += " " + command.LastFlag
	}
	for _, c := range command.Commits {
		if now[c] != nil && !r.opts.DryRun {
			c = now[c]
		}
		text += " " + c.KnownAs().Short()
	}
	return text
}

// summary tells one entry of the log from another.
func (r *Result) summary() string {
	if len(r.Before) != len(r.After) || len(r.Steps) == 0 {
		return fmt.Sprintf("%s to %d", phrase.Count(len(r.Before), "commit"), len(r.After))
	}
	first := fmt.Sprintf("%.7s (%s)", r.Steps[0].Commit, shorten(r.Steps[0].Subject))
	if len(r.Steps) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(r.Steps)-1)
	}
	return first
}

// shorten cuts a long subject after a word, or within one that would leave too little, and marks the cut.
func shorten(subject string) string {
	const room = 32
	letters := []rune(subject)
	if len(letters) <= room {
		return subject
	}
	kept := string(letters[:room])
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)/2 {
		return strings.TrimRight(kept[:space], " ") + "…"
	}
	return string(letters[:room-1]) + "…"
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

func exportCommit(c *object.Commit) Commit { return Commit{string(c.ID), c.Subject()} }

// exportOld names a commit that may have been restated as the user knows it.
func exportOld(c *object.Commit) Commit { return Commit{string(c.KnownAs()), c.Subject()} }

func exportAll(commits []*object.Commit) (all []Commit) {
	for _, c := range commits {
		all = append(all, exportCommit(c))
	}
	return all
}

func newStep(action Action, c *object.Commit, reason string) Step {
	return Step{Action: action, Commit: string(c.KnownAs()), Subject: c.Subject(), Reason: reason}
}
