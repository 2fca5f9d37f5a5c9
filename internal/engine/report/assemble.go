package report

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Account is what an engine says of its plan. The fields are those of [Result]. Lists may be
// nil, and of a [Left] or a [Remainder] it gives Next, from which Hint is derived.
type Account struct {
	Base string
	// Created names a new branch that the result is about, in place of the current one.
	Created string
	// NewTip is empty if the current branch stays where it is.
	NewTip        object.ID
	Before, After []Commit
	Steps         []Step
	Left          []Left
	ScriptPath    string
	// Merges dissolves the merges that a tidy leaves.
	Merges                advice.Hint
	Trunk                 *Trunk
	Branches              []BranchResult
	SameTree, TreeChanged bool
	Remains               []Remainder
	// Next is what to run next, besides the hints above and those of the notices.
	Next []advice.Hint
}

// Ending is what the transaction says of an operation.
type Ending struct {
	Outcome     Outcome
	Command     Command
	Branch      string
	OldTip      object.ID
	Summary     string
	Refs        []git.RefUpdate
	OperationID object.ID
	SwitchedTo  string
	Conflict    *Conflict
	Editing     *Commit
	Notices     []advice.Notice
}

// Assemble makes the result. No list in it is nil, and each hint is there both as data and as text.
func Assemble(e Ending, a Account) *Result {
	r := &Result{
		Outcome: e.Outcome, Command: e.Command, Summary: e.Summary, Branch: e.Branch, Base: a.Base,
		OldTip: string(e.OldTip), NewTip: string(cmp.Or(a.NewTip, e.OldTip)),
		Before: list(a.Before), After: list(a.After), Steps: list(a.Steps), Left: spellLeft(a.Left),
		Refs: RefUpdates(e.Refs), Notices: list(e.Notices), Warnings: []string{},
		OperationID: string(e.OperationID), ScriptPath: a.ScriptPath, MergesHint: a.Merges.CommandLine(),
		Trunk: a.Trunk, SwitchedTo: e.SwitchedTo, SameTree: a.SameTree, TreeChanged: a.TreeChanged,
		Conflict: e.Conflict,
	}
	if a.Created != "" {
		if r.Branch, r.OldTip = a.Created, ""; r.Outcome == Rewritten {
			r.Outcome = Created
		}
	}
	if e.Editing != nil {
		r.Paused = &PauseCause{Reason: git.AtEdit, Commit: e.Editing.ID, Subject: e.Editing.Subject}
	} else if e.Outcome == Paused {
		r.Paused = &PauseCause{Reason: git.AtConflict}
	}
	for _, n := range e.Notices {
		r.Warnings = append(r.Warnings, n.String())
	}
	for _, b := range a.Branches {
		b.Before, b.After, b.Steps, b.Left = list(b.Before), list(b.After), list(b.Steps), spellLeft(b.Left)
		r.Branches = append(r.Branches, b)
	}
	for _, remainder := range a.Remains {
		remainder.Hint = cmp.Or(remainder.Hint, remainder.Next.CommandLine())
		r.Remains = append(r.Remains, remainder)
	}
	r.Next = advice.Steps(slices.Concat(a.hints(), advice.HintsOf(e.Notices))...)
	return r
}

func (a Account) hints() []advice.Hint {
	hints, left := slices.Clone(a.Next), slices.Clone(a.Left)
	for _, b := range a.Branches {
		left = append(left, b.Left...)
	}
	for _, l := range left {
		hints = append(hints, advice.Next(cmp.Or(l.Next.Why, l.Reason), l.Next.Run...))
	}
	for _, r := range a.Remains {
		hints = append(hints, advice.Next(cmp.Or(r.Next.Why, "to clear "+r.Where), r.Next.Run...))
	}
	return append(hints, a.Merges)
}

func list[T any](items []T) []T { return append([]T{}, items...) }

func spellLeft(left []Left) []Left {
	left = list(left)
	for i := range left {
		left[i].Hint = left[i].Next.CommandLine()
	}
	return left
}

// NewBranchResult returns the result of a branch that stays as it is.
func NewBranchResult(name, parent string, tip object.ID) BranchResult {
	return BranchResult{Name: name, Parent: parent, State: BranchUnchanged, OldTip: string(tip), NewTip: string(tip)}
}

// NewStep returns a step that names its commit as the user knows it.
func NewStep(action Action, c *object.Commit, reason string) Step {
	return Step{Action: action, Commit: string(c.KnownAs()), Subject: c.Subject(), Reason: reason}
}

// CommitOf names a commit by its own id.
func CommitOf(c *object.Commit) Commit { return Commit{string(c.ID), c.Subject()} }

// Commits is [CommitOf] for each commit.
func Commits(commits []*object.Commit) (all []Commit) {
	for _, c := range commits {
		all = append(all, CommitOf(c))
	}
	return all
}

// RefUpdates lists the moves of refs. The list is never nil.
func RefUpdates(updates []git.RefUpdate) []RefUpdate {
	refs := make([]RefUpdate, len(updates))
	for i, u := range updates {
		refs[i] = RefUpdate{u.Name, string(u.Old), string(u.New)}
	}
	return refs
}
