// Package history rewrites the commits that a branch has and its base lacks, keeps
// branches and stacks up to date with their base, and undoes all of that.
//
// Every operation locks the branches that it moves, knows the final tree before it
// starts, and moves all of its refs in one transaction or none of them. Only [Sync],
// [Drop], [DropPaths], [Move] and their undoing touch the index or the work tree,
// and they keep uncommitted changes.
//
// An operation that meets a conflict changes nothing, and fails with a
// [*ConflictError]. [Resolve], [Continue] and [Abort] take it from there.
package history

import (
	"io"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Errors to test for with [errors.Is]. After an error no ref has moved, unless it says that git failed while it moved them.
//
// An error that knows the next step is a [Hinter], which [errors.As] finds.
var (
	// ErrUsage means that an option or an argument is wrong.
	ErrUsage error = failure.Usage
	// ErrConflict means that the commits do not apply in their new order, or
	// would end on another tree.
	ErrConflict error = failure.Conflict
	// ErrLocked means that another operation has the feature.
	ErrLocked error = failure.Locked
	// ErrMoved means that a ref is not where the operation needs it to be.
	ErrMoved error = failure.Moved
)

// Hinter is an error that knows the next step.
type Hinter interface {
	error
	// Hints are lines that give the state of things, or a command to run.
	Hints() []string
}

// Engine is what runs the rebase script. Both give the same commits.
type Engine string

// The engines. Without one, zerg.engine decides, and then EngineMemory.
const (
	EngineMemory Engine = "memory" // in memory, with no checkout
	EngineGit    Engine = "git"    // `git rebase -i` in a temporary work tree
)

// Switch turns on or off something that git config otherwise decides.
type Switch int

// The positions of a Switch.
const (
	FromConfig Switch = iota
	On
	Off
)

// Options are common to all operations. The zero value works on the current directory.
type Options struct {
	// Dir is a directory in the work tree.
	Dir string
	// Base is the branch or commit at which the range starts. If empty, it is detected.
	Base string
	// Feature names the feature to lock. If empty, it is detected.
	Feature string
	// Wait is how long to wait for a locked feature.
	Wait time.Duration

	// DryRun works out the result in memory. It takes no lock, and runs no hook,
	// signer or Exec command.
	DryRun bool
	// Interactive opens the plan in the sequence editor first.
	Interactive bool
	Engine      Engine
	// Exec are shell commands that must succeed on each commit. They need EngineGit.
	Exec []string
	// SaveScript names a file to write the rebase script to.
	SaveScript string

	// FollowUps lets a tidy judge commits by what they do, and not only by their
	// marks, noise words and reverts (zerg.followUps, by default on).
	FollowUps Switch

	// Linear first dissolves the range's merges, and keeps their resolutions (zerg.linear).
	Linear Switch
	// Resolve puts a conflict in the work tree at once, as [Resolve] would.
	Resolve bool

	// ToBranch names a new branch for the result, and leaves the current one alone.
	ToBranch string
	// UpdateRefs moves the other branches that point into the range or stand on it
	// (rebase.updateRefs). If On, the range reaches past the recorded parent, down to the trunk.
	UpdateRefs Switch
	// Sign signs new commits (commit.gpgSign), with SigningKey if that is set.
	Sign       Switch
	SigningKey string
	// NoVerify skips the pre-rebase and commit-msg hooks.
	NoVerify bool
	// WillPush leaves out the warning about commits that are already pushed, for
	// a caller that is about to push the new ones.
	WillPush bool

	// Output, if set, receives what hooks and Exec commands print, unescaped.
	Output io.Writer
	// Warn, if set, is given each of the result's warnings as it arises.
	Warn func(string)
	// Progress, if set, is told what is being done. total is 0 if there is no count,
	// and doing is empty while an editor, a hook or a signer may need the terminal.
	Progress func(doing string, done, total int)
}
