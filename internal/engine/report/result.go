// Package report owns what an operation tells of itself. Engines give an [Account], and
// [Assemble] alone makes a [Result]. The package history exports these types, so they only gain fields.
package report

import "github.com/git-zerg/git-zerg/internal/advice"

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
	Steps []Step      `json:"steps"`
	Left  []Left      `json:"left"`
	Refs  []RefUpdate `json:"refs"`
	// Notices is what the user should know. Warnings has the same, each with its hints as one line.
	Notices  []advice.Notice `json:"notices"`
	Warnings []string        `json:"warnings"`
	// Next is what to run next.
	Next []advice.Step `json:"next"`
	// OperationID is the id of the new entry in the log, if there is one.
	OperationID string `json:"operation,omitempty"`
	ScriptPath  string `json:"scriptPath,omitempty"`

	// MergesHint is set if a tidy leaves merges. It is the command that dissolves them.
	MergesHint string `json:"mergesHint,omitempty"`

	// Trunk is set by a sync. Branches tells of each branch of an operation on a
	// stack, parents first; the fields above tell of the current one.
	Trunk    *Trunk         `json:"trunk,omitempty"`
	Branches []BranchResult `json:"branches,omitempty"`
	// SwitchedTo is the branch that is checked out now, if that is another.
	SwitchedTo string `json:"switchedTo,omitempty"`
	// SameTree is set by a drop that leaves the final tree as it was.
	SameTree bool `json:"sameTree,omitempty"`
	// TreeChanged is set if the branch ends on other code, by uncommitted work, an edit or a drop line.
	TreeChanged bool `json:"treeChanged,omitempty"`
	// Remains lists what still holds the contents of dropped paths.
	Remains []Remainder `json:"remains,omitempty"`
	// Paused is set if the outcome is that.
	Paused *PauseCause `json:"paused,omitempty"`
	// Conflict is set if the operation has stopped at one.
	Conflict *Conflict `json:"conflict,omitempty"`
}

// Trunk is the base that a sync caught up with.
type Trunk struct {
	Name string `json:"name"`
	Tip  string `json:"tip"`
	// Incoming is what the current branch lacked of it, along its first parents, oldest first.
	Incoming []Commit `json:"incoming"`
}

// BranchResult is what an operation on a stack did to one branch.
type BranchResult struct {
	Name   string      `json:"name"`
	Parent string      `json:"parent"`
	State  BranchState `json:"state"`
	// Reason says why a branch was skipped, or not deleted.
	Reason string   `json:"reason,omitempty"`
	OldTip string   `json:"oldTip"`
	NewTip string   `json:"newTip"`
	Before []Commit `json:"before"`
	After  []Commit `json:"after"`
	Steps  []Step   `json:"steps"`
	Left   []Left   `json:"left"`
}

// BranchState is what became of a branch.
type BranchState string

// The states.
const (
	BranchMoved     BranchState = "moved"
	BranchUnchanged BranchState = "unchanged"
	BranchSkipped   BranchState = "skipped" // another work tree is using it
	BranchLanded    BranchState = "landed"  // the trunk has all of it, and it stays where it was
	BranchDeleted   BranchState = "deleted"
	BranchCreated   BranchState = "created"
	BranchFollowed  BranchState = "followed" // it is shared: stacks stand on it, and it is never rewritten
)

// Remainder is a place that still holds old commits.
type Remainder struct {
	Where string `json:"where"`
	// Hint, if set, is a command that clears it. They are to be run in order.
	Hint string `json:"hint,omitempty"`
	// Next is Hint as data.
	Next advice.Hint `json:"-"`
}

// Command names an operation as the command line does.
type Command string

// The commands. The log may hold others, from a later version.
const (
	CommandTidy       Command = "tidy"
	CommandSquash     Command = "squash"
	CommandReorder    Command = "reorder"
	CommandReword     Command = "reword"
	CommandSplit      Command = "split"
	CommandAbsorb     Command = "absorb"
	CommandChanges    Command = "changes"
	CommandShape      Command = "shape"
	CommandEdit       Command = "edit"
	CommandApply      Command = "apply"
	CommandDrop       Command = "drop"
	CommandMove       Command = "move"
	CommandSync       Command = "sync"
	CommandSplitStack Command = "stack split"
	CommandNew        Command = "new"
	CommandUp         Command = "up"
	CommandDown       Command = "down"
	CommandTop        Command = "top"
	CommandBottom     Command = "bottom"
	CommandOnto       Command = "onto"
	CommandBackport   Command = "backport"
	CommandEditStack  Command = "stack edit"
	CommandUndo       Command = "undo"
)

// Outcome is how an operation ended.
type Outcome string

// The outcomes.
const (
	Rewritten Outcome = "rewritten" // refs moved
	Unchanged Outcome = "unchanged" // there was nothing to do
	Switched  Outcome = "switched"  // another branch is checked out, and no ref moved
	Created   Outcome = "created"   // a new branch is checked out
	Previewed Outcome = "preview"   // it was a dry run
	Stopped   Outcome = "stopped"   // it met a conflict, and changed nothing
	Paused    Outcome = "paused"    // a conflict, or a commit to edit, is in the work tree
	Aborted   Outcome = "aborted"   // the paused operation was given up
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
	// ActionResolve gives a commit lines that were resolved in a merge.
	ActionResolve Action = "resolve"
	// ActionTake brings in a commit that someone else pushed.
	ActionTake Action = "take"
	// ActionMerge merges a commit: the tip of the parent, or of the remote copy.
	ActionMerge Action = "merge"
	// ActionEdit is a commit that the user changed or added during a pause.
	ActionEdit Action = "edit"
	// ActionTrim takes the changes to some paths out of a commit.
	ActionTrim Action = "trim"
)

// Step is one thing done to one commit, and why.
type Step struct {
	Action Action `json:"action"`
	// Commit and Subject are those of the old commit.
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	// Target is the old commit that a fold goes into.
	Target string `json:"target,omitempty"`
	// Result is the new commit that the step helps to make. A drop has none,
	// nor has a move on the branch that it leaves.
	Result string `json:"result,omitempty"`
	// Partial is set if only some of a folded commit's change goes to this target.
	Partial bool `json:"partial,omitempty"`
	// Paths are the files that are absorbed from, resolved or trimmed.
	Paths  []string `json:"paths,omitempty"`
	Reason string   `json:"reason"`
	// Advisory is set for a step of a tidy that fails --check only with --strict: one
	// that comes of judging a commit by what it does, or that crosses a merge.
	Advisory bool `json:"advisory,omitempty"`
}

// ReasonDissolved is the reason of the step that drops a merge to make a straight line.
const ReasonDissolved = "the merge is dissolved"

// Left is work that was seen and not done.
type Left struct {
	// Commit and Subject are those of the old commit. They are empty for staged changes.
	Commit  string   `json:"commit"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths,omitempty"`
	Reason  string   `json:"reason"`
	// Hint is a command that deals with it.
	Hint string `json:"hint"`
	// Next is Hint as data.
	Next advice.Hint `json:"-"`
}

// RefUpdate is the move of one ref. An empty id means that the ref does not exist.
type RefUpdate struct {
	Name string `json:"name"`
	Old  string `json:"old"`
	New  string `json:"new"`
}
