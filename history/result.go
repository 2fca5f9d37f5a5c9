package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/object"
	"github.com/git-zerg/git-zerg/internal/plan"
	"github.com/git-zerg/git-zerg/internal/restack"
)

// Result is what an operation did or, in a dry run, would do. Ids are full. The
// ids of a dry run's new commits name nothing, and a real run gives others.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Command string  `json:"command"` // such as "tidy" or "undo"
	Summary string  `json:"summary"` // one line, as the log has it
	Branch  string  `json:"branch"`
	Base    string  `json:"base"`
	OldTip  string  `json:"oldTip"`
	NewTip  string  `json:"newTip"`
	// Before and After are the range, oldest commit first.
	Before []Commit `json:"before"`
	After  []Commit `json:"after"`
	// Steps is the work. It is empty if there is none.
	Steps    []Step      `json:"steps"`
	Left     []Left      `json:"left"`
	Refs     []RefUpdate `json:"refs"`
	Warnings []string    `json:"warnings"`
	// Operation is the id of the new entry in the log, if there is one.
	Operation  string `json:"operation,omitempty"`
	ScriptPath string `json:"scriptPath,omitempty"`
}

// Outcome is how an operation ended.
type Outcome string

// The outcomes.
const (
	Rewritten Outcome = "rewritten" // refs moved
	Unchanged Outcome = "unchanged" // there was nothing to do
	Preview   Outcome = "preview"   // it was a dry run
)

// Commit is a commit of the range.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// Action is the kind of a step.
type Action string

// The actions.
const (
	ActionFold   Action = "fold"
	ActionDrop   Action = "drop"
	ActionMove   Action = "move"
	ActionReword Action = "reword"
	ActionSplit  Action = "split"
	ActionAbsorb Action = "absorb"
)

// Step is one thing done to one commit, and why.
type Step struct {
	Action Action `json:"action"`
	// Commit and Subject are those of the old commit.
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	// Target is the old commit that a fold goes into.
	Target string `json:"target,omitempty"`
	// Result is the new commit that the step helps to make. A drop has none.
	Result string `json:"result,omitempty"`
	// Partial is set if only some of a folded commit's change goes to this target.
	Partial bool `json:"partial,omitempty"`
	// Paths are the files from which hunks are absorbed.
	Paths  []string `json:"paths,omitempty"`
	Reason string   `json:"reason"`
}

// Left is work that was seen and not done.
type Left struct {
	// Commit and Subject are those of the old commit. They are empty for staged changes.
	Commit  string   `json:"commit"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths,omitempty"`
	Reason  string   `json:"reason"`
	// Hint is a command that deals with it.
	Hint string `json:"hint"`
}

// RefUpdate is the move of one ref. An empty id means that the ref does not exist.
type RefUpdate struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func newResult(command string, dryRun bool) *Result {
	r := &Result{
		Outcome: Unchanged, Command: command,
		Before: []Commit{}, After: []Commit{}, Steps: []Step{}, Left: []Left{}, Refs: []RefUpdate{}, Warnings: []string{},
	}
	if dryRun {
		r.Outcome = Preview
	}
	return r
}

func exportRefs(updates []git.RefUpdate) []RefUpdate {
	refs := make([]RefUpdate, len(updates))
	for i, u := range updates {
		refs[i] = RefUpdate{u.Name, string(u.Old), string(u.New)}
	}
	return refs
}

func exportCommit(c *object.Commit) Commit { return Commit{string(c.ID), c.Subject()} }

func newStep(action Action, c *object.Commit, reason string) Step {
	return Step{Action: action, Commit: string(c.ID), Subject: c.Subject(), Reason: reason}
}

// describe fills in the result from the plan and its outcome.
func (r *rewrite) describe(written *restack.History) {
	p, result := r.planner.Plan, r.result
	for _, c := range p.Commits {
		result.Before = append(result.Before, exportCommit(c))
	}
	now := map[*object.Commit]*object.Commit{}
	for _, s := range p.Stretches {
		moved := p.Moved(s)
		for i, g := range s.Groups {
			now[g.Lead] = written.Commits[g]
			result.After = append(result.After, exportCommit(written.Commits[g]))
			split := i > 0 && s.Groups[i-1].Lead == g.Lead || i+1 < len(s.Groups) && s.Groups[i+1].Lead == g.Lead
			for _, step := range steps(g, moved[g], split) {
				step.Result = string(written.Commits[g].ID)
				result.Steps = append(result.Steps, step)
			}
		}
		for _, drop := range slices.SortedFunc(slices.Values(s.Drops), func(a, b plan.Drop) int { return p.Order(a.Commit, b.Commit) }) {
			result.Steps = append(result.Steps, newStep(ActionDrop, drop.Commit, drop.Reason))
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
		text = "git switch " + git.ShellQuote(r.opts.ToBranch) + " && " + text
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
		return fmt.Sprintf("%s to %d", commits(len(r.Before)), len(r.After))
	}
	first := fmt.Sprintf("%.7s (%.22s)", r.Steps[0].Commit, r.Steps[0].Subject)
	if len(r.Steps) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(r.Steps)-1)
	}
	return first
}

func steps(g *plan.Group, moved, split bool) []Step {
	var steps []Step
	switch {
	case split:
		steps = append(steps, newStep(ActionSplit, g.Lead, g.Reason))
	case len(g.Absorbed) > 0:
		steps = append(steps, newStep(ActionAbsorb, g.Lead, g.Reason))
		steps[0].Paths = g.Absorbed
	case g.Reworded() && (len(g.Folds) == 0 || g.Reason != "" && g.Message != nil && !strings.HasPrefix(*g.Message, g.Lead.Subject()+"\n")):
		steps = append(steps, newStep(ActionReword, g.Lead, g.Reason))
	}
	if moved {
		steps = append(steps, newStep(ActionMove, g.Lead, g.Reason))
	}
	for _, f := range g.Folds {
		step := newStep(ActionFold, f.Commit, f.Reason)
		step.Target, step.Partial = string(g.Lead.ID), f.Partial
		steps = append(steps, step)
	}
	return steps
}
