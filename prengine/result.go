package prengine

import (
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
)

// Result describes the pull request. After an error it says how far things got.
type Result = feedback.Result

// Notice is a problem that did not stop the work.
type Notice = advice.Notice

// Code names a kind of [Notice]. It outlives the wording.
type Code = advice.Code

// Hint is a remark, or a reason and the commands that serve it.
type Hint = advice.Hint

// Command is a call of git, as a list of arguments.
type Command = advice.Command

// Step is one command to run next.
type Step = advice.Step

// Outcome is what became of the pull request.
type Outcome = feedback.Outcome

// The outcomes. A run that failed before it had any has the empty Outcome.
const (
	Created   = feedback.Created
	Updated   = feedback.Updated
	Unchanged = feedback.Unchanged
	Saved     = feedback.Saved
	Previewed = feedback.Previewed
	// Skipped is for a branch that gets no pull request; Result.Reason says why.
	Skipped = feedback.Skipped
)

// Change is a part of a pull request that a run changed.
type Change = feedback.Change

// The changes.
const (
	ChangedCommits   = feedback.ChangedCommits
	ChangedTitle     = feedback.ChangedTitle
	ChangedBody      = feedback.ChangedBody
	ChangedBase      = feedback.ChangedBase
	ChangedState     = feedback.ChangedState
	ChangedLabels    = feedback.ChangedLabels
	ChangedReviewers = feedback.ChangedReviewers
	ChangedAssignees = feedback.ChangedAssignees
	ChangedComments  = feedback.ChangedComments
)

// Mergeability is how a pull request stands to its base.
type Mergeability = feedback.Mergeability

// The zero Mergeability means that the server has not told, as is usual right after a push.
const (
	MergeClean     = feedback.MergeClean
	MergeBehind    = feedback.MergeBehind
	MergeConflicts = feedback.MergeConflicts
	MergeBlocked   = feedback.MergeBlocked
)
