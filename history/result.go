package history

import (
	"github.com/git-zerg/git-zerg/internal/git"
)

// Result is what an operation did or, in a dry run, would do. Ids are full. The
// ids of a dry run's new commits name nothing, and a real run gives others.
// Encoded as JSON, it is what --json prints.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Command Command `json:"command"`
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
	// OperationID is the id of the new entry in the log, if there is one.
	OperationID string `json:"operation,omitempty"`
	ScriptPath  string `json:"scriptPath,omitempty"`
}

// Command names an operation as the command line does.
type Command string

// The commands. The log may hold others, from a later version.
const (
	CommandTidy    Command = "tidy"
	CommandSquash  Command = "squash"
	CommandReorder Command = "reorder"
	CommandReword  Command = "reword"
	CommandSplit   Command = "split"
	CommandAbsorb  Command = "absorb"
	CommandApply   Command = "apply"
	CommandUndo    Command = "undo"
)

// Outcome is how an operation ended.
type Outcome string

// The outcomes.
const (
	Rewritten Outcome = "rewritten" // refs moved
	Unchanged Outcome = "unchanged" // there was nothing to do
	Previewed Outcome = "preview"   // it was a dry run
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
	// Advisory is set for a step of a tidy that fails --check only with --strict: one
	// that comes of judging a commit by what it does, or that crosses a merge.
	Advisory bool `json:"advisory,omitempty"`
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

func newResult(command Command, dryRun bool) *Result {
	r := &Result{
		Outcome: Unchanged, Command: command,
		Before: []Commit{}, After: []Commit{}, Steps: []Step{}, Left: []Left{}, Refs: []RefUpdate{}, Warnings: []string{},
	}
	if dryRun {
		r.Outcome = Previewed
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
