package history

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Result is what an operation did or, in a dry run, would do. Ids are full. The
// ids of a dry run's new commits name nothing, and a real run gives others.
// Encoded as JSON, it is what --json prints.
type Result = report.Result

// Trunk is the base that a sync caught up with.
type Trunk = report.Trunk

// BranchResult is what an operation on a stack did to one branch.
type BranchResult = report.BranchResult

// BranchState is what became of a branch.
type BranchState = report.BranchState

// The states.
const (
	BranchMoved     = report.BranchMoved
	BranchUnchanged = report.BranchUnchanged
	BranchSkipped   = report.BranchSkipped // another work tree is using it
	BranchLanded    = report.BranchLanded  // the trunk has all of it, and it stays where it was
	BranchDeleted   = report.BranchDeleted
	BranchCreated   = report.BranchCreated
	BranchFollowed  = report.BranchFollowed // it is shared: stacks stand on it, and it is never rewritten
)

// Remainder is a place that still holds old commits.
type Remainder = report.Remainder

// Command names an operation as the command line does.
type Command = report.Command

// The commands. The log may hold others, from a later version.
const (
	CommandTidy       = report.CommandTidy
	CommandSquash     = report.CommandSquash
	CommandReorder    = report.CommandReorder
	CommandReword     = report.CommandReword
	CommandSplit      = report.CommandSplit
	CommandAbsorb     = report.CommandAbsorb
	CommandShape      = report.CommandShape
	CommandEdit       = report.CommandEdit
	CommandApply      = report.CommandApply
	CommandDrop       = report.CommandDrop
	CommandMove       = report.CommandMove
	CommandSync       = report.CommandSync
	CommandSplitStack = report.CommandSplitStack
	CommandUndo       = report.CommandUndo
)

// Outcome is how an operation ended.
type Outcome = report.Outcome

// The outcomes.
const (
	Rewritten = report.Rewritten // refs moved
	Unchanged = report.Unchanged // there was nothing to do
	Previewed = report.Previewed // it was a dry run
	Stopped   = report.Stopped   // it met a conflict, and changed nothing
	Paused    = report.Paused    // the conflict is in the work tree
	Aborted   = report.Aborted   // the paused operation was given up
)

// Commit is a commit of the range.
type Commit = report.Commit

// Action is the kind of a step.
type Action = report.Action

// The actions.
const (
	ActionFold   = report.ActionFold
	ActionDrop   = report.ActionDrop
	ActionMove   = report.ActionMove
	ActionReword = report.ActionReword
	ActionSplit  = report.ActionSplit
	ActionAbsorb = report.ActionAbsorb
	// ActionResolve gives a commit lines that were resolved in a merge.
	ActionResolve = report.ActionResolve
	// ActionTake brings in a commit that someone else pushed.
	ActionTake = report.ActionTake
	// ActionMerge merges a commit: the tip of the parent, or of the remote copy.
	ActionMerge = report.ActionMerge
	// ActionEdit is a commit that the user changed or added during a pause.
	ActionEdit = report.ActionEdit
	// ActionTrim takes the changes to some paths out of a commit.
	ActionTrim = report.ActionTrim
)

// Step is one thing done to one commit, and why.
type Step = report.Step

// Left is work that was seen and not done.
type Left = report.Left

// RefUpdate is the move of one ref. An empty id means that the ref does not exist.
type RefUpdate = report.RefUpdate

// ConflictError is the error of an operation that has stopped at a conflict. It is an [ErrConflict].
type ConflictError = report.ConflictError

// Conflict is what the user has to resolve.
type Conflict = report.Conflict

// ConflictFile is a path that did not merge.
type ConflictFile = report.ConflictFile

// ConflictKind is the way in which a file conflicts.
type ConflictKind = report.ConflictKind

// The kinds.
const (
	ConflictContent = report.ConflictContent // both sides changed its text
	ConflictBinary  = report.ConflictBinary  // both changed or added it, and it is no text
	ConflictAdded   = report.ConflictAdded   // both added it
	ConflictDeleted = report.ConflictDeleted // one deleted it, and the other changed or renamed it
	ConflictRenamed = report.ConflictRenamed // they disagree on its name
	ConflictType    = report.ConflictType    // a link, a submodule, a mode, or a file against a folder
)

// Stacks is a trunk and the branches on it. Encoded as JSON, it is what `git zerg stack --json` prints.
type Stacks = report.Stacks

// StackBranch is one branch of a stack.
type StackBranch = report.StackBranch

// Pause is an operation that waits for a conflict to be resolved.
type Pause = report.Pause

// PauseCause is what a paused operation waits for.
type PauseCause = report.PauseCause

// PauseReason is why an operation waits.
type PauseReason = report.PauseReason

// The reasons.
const (
	AtConflict = git.AtConflict // a conflict has to be resolved
	AtEdit     = git.AtEdit     // the user is changing a commit
)

// Operation is an entry of the operation log.
type Operation = report.Operation

// Notice is something that the user should know, and that did not stop the work.
type Notice = advice.Notice

// NoticeCode names a kind of notice, for programs to branch on.
type NoticeCode = advice.Code

// Hint is a reason, and the commands that serve it.
type Hint = advice.Hint

// HintCommand is a call of git, as a list of arguments.
type HintCommand = advice.Command

// NextStep is one command of [Result.Next].
type NextStep = advice.Step

// ConflictHunk is one place in a file, as the base and each side have it.
type ConflictHunk = report.ConflictHunk
