package report

import (
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
)

// Stacks is a trunk and the branches on it. Encoded as JSON, it is what `git zerg stack --json` prints.
type Stacks struct {
	Trunk string `json:"trunk"`
	// OnTrunk names the current branch, if that is a trunk, and so is not among Branches.
	OnTrunk string `json:"onTrunk,omitempty"`
	// Branches come bottom first, each before those that stand on it.
	Branches []StackBranch `json:"branches"`
	// Paused is set if an operation waits at a conflict, in this work tree or on one of the branches.
	Paused *Pause `json:"paused,omitempty"`
}

// StackBranch is one branch of a stack.
type StackBranch struct {
	Name    string `json:"name"`
	Parent  string `json:"parent"`
	Tip     string `json:"tip"`
	Current bool   `json:"current"`
	// Commits, Files, Added and Deleted give its own size.
	Commits int `json:"commits"`
	Files   int `json:"files"`
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
	// NeedsSync is set if a sync would move it, NeedsPush if its remote copy is missing or
	// differs, and Landed if the trunk has all of it. All go by what was last fetched.
	NeedsSync bool `json:"needsSync"`
	NeedsPush bool `json:"needsPush"`
	Landed    bool `json:"landed"`
	// NeedsRestack is set if it has come off a lower branch, which `sync --restack` mends.
	NeedsRestack bool `json:"needsRestack,omitempty"`
	// PullRequest is the number that `git zerg pr` last saw, or nil.
	PullRequest *int `json:"pullRequest"`
}

// Pause is an operation that waits for a conflict to be resolved, or a commit to be changed.
type Pause struct {
	Command Command     `json:"command"`
	Branch  string      `json:"branch"` // the one that it ran on
	Reason  PauseReason `json:"reason"`
	// WorkTree is the top of the work tree that has the conflict. Here is set if that is the one that asked.
	WorkTree string `json:"workTree"`
	Here     bool   `json:"here"`
}

// PauseReason is why an operation waits.
type PauseReason = git.PauseReason

// PauseCause is what a paused operation waits for.
type PauseCause struct {
	Reason PauseReason `json:"reason"`
	// Commit and Subject are those of the commit that is being edited.
	Commit  string `json:"commit,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// Operation is an entry of the operation log.
type Operation struct {
	ID      string      `json:"id"`
	Time    time.Time   `json:"time"`
	Command Command     `json:"command"`
	Branch  string      `json:"branch"`
	Summary string      `json:"summary"`
	Refs    []RefUpdate `json:"refs"`
}
