package git

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Pause is what every command needs to know of an operation that waits for
// the user. It is the head of the file that stores that operation.
type Pause struct {
	Command  string `json:"command"`
	WorkTree Name   `json:"workTree"`
	Feature  string `json:"feature"`
	// Branches are those that it may move, the one that it ran on first.
	Branches []Name      `json:"branches"`
	Reason   PauseReason `json:"reason"`
}

// PauseReason is why an operation waits.
type PauseReason string

// The reasons.
const (
	AtConflict PauseReason = "conflict" // a conflict has to be resolved
	AtEdit     PauseReason = "edit"     // the user is changing a commit
)

// Describe says that an operation on a branch waits for this reason.
func (r PauseReason) Describe(command, branch string) string {
	why := "at a conflict"
	if r == AtEdit {
		why = "for a commit to be changed"
	}
	return fmt.Sprintf("%s of %s is paused %s", withArticle(command), branch, why)
}

func withArticle(command string) string {
	if strings.IndexAny(command, "aeiou") == 0 {
		return "an " + command
	}
	return "a " + command
}

// PausedFile is the file of a paused operation, in the git directory of its work tree.
const PausedFile = "zerg-paused.json"

// Pauses lists the paused operations of all work trees, by their git directories.
func (r *Repo) Pauses() map[string]Pause {
	pauses := map[string]Pause{}
	for _, dir := range r.gitDirs() {
		var p Pause
		data, err := os.ReadFile(filepath.Join(dir, PausedFile))
		if err == nil && json.Unmarshal(data, &p) == nil && len(p.Branches) > 0 {
			pauses[dir] = p
		}
	}
	return pauses
}

// Resuming returns the repository for the paused operation of this work tree, which is not in its own way.
func (r *Repo) Resuming() *Repo {
	with := *r
	with.resuming = true
	return &with
}

// RefusePaused fails if an operation on the feature, or on one of the branches, is paused.
func (r *Repo) RefusePaused(feature string, branches ...string) error {
	for dir, p := range r.Pauses() {
		if r.resuming && dir == filepath.Clean(r.GitDir) {
			continue
		}
		holds := func(branch string) bool { return slices.Contains(p.Branches, Name(branch)) }
		if p.Feature == feature || slices.ContainsFunc(branches, holds) {
			return r.pausedError(dir, p)
		}
	}
	return nil
}

// AwaitPaused waits, for at most some time, until [Repo.RefusePaused] would pass. Hold no lock meanwhile:
// the paused operation needs its own to finish.
func (r *Repo) AwaitPaused(ctx context.Context, wait time.Duration, feature string, branches ...string) {
	for deadline := time.Now().Add(wait); wait > 0; {
		paused, ok := errors.AsType[*PausedError](r.RefusePaused(feature, branches...))
		if !ok || !paused.IsElsewhere() || !paused.Await(ctx, deadline) {
			return
		}
	}
}

// IsPaused reports whether an operation that may move the branch is paused.
func (r *Repo) IsPaused(branch string) bool { return r.RefusePaused("", branch) != nil }

// PausedError says that a paused operation is in the way.
type PausedError struct {
	Pause
	file string
	// where names its work tree, if that is another.
	where string
}

func (e *PausedError) Error() string {
	return e.Reason.Describe(e.Command, string(e.Branches[0])) + e.where
}

// IsElsewhere reports whether it is another work tree's. One's own is one's own to finish, and no use waiting for.
func (e *PausedError) IsElsewhere() bool { return e.where != "" }

// Await waits until the operation is finished or given up, and reports whether that came before the deadline.
func (e *PausedError) Await(ctx context.Context, deadline time.Time) bool {
	for time.Now().Before(deadline) {
		if _, err := os.Lstat(e.file); err != nil {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(min(100*time.Millisecond, time.Until(deadline))):
		}
	}
	return false
}

func (r *Repo) pausedError(dir string, p Pause) error {
	paused := &PausedError{Pause: p, file: filepath.Join(dir, PausedFile)}
	if filepath.Clean(dir) == filepath.Clean(r.GitDir) {
		return failure.Locked.Errorf("%w; %w", paused, failure.ErrUnchanged).
			Next("to finish it", advice.Zerg("continue")).
			Next("to give it up", advice.Zerg("abort"))
	}
	if _, err := os.Stat(string(p.WorkTree)); err != nil {
		return failure.Locked.Errorf("%s of %s is paused in %s, which is gone; %w",
			withArticle(p.Command), p.Branches[0], p.WorkTree, failure.ErrUnchanged).
			Next("to give it up", advice.Git("worktree", "prune"))
	}
	// Someone may be resolving it, so no hint offers to end it.
	paused.where = " in " + string(p.WorkTree)
	return failure.Locked.Errorf("%w; %w", paused, failure.ErrUnchanged).
		Hint("it is for whoever works there to finish; to wait for that, run the command again with --wait 10m")
}
