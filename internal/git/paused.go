package git

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Pause is what every command needs to know of an operation that waits for a
// conflict to be resolved. It is the head of the file that stores that operation.
type Pause struct {
	Command  string `json:"command"`
	WorkTree Name   `json:"workTree"`
	Feature  string `json:"feature"`
	// Branches are those that it may move, the one that it ran on first.
	Branches []Name `json:"branches"`
}

// PausedFile is the file of a paused operation, in the git directory of its work tree.
const PausedFile = "zerg-paused.json"

// Pauses lists the paused operations of all work trees, by their git directories.
func (r *Repo) Pauses() map[string]Pause {
	pauses := map[string]Pause{}
	for _, dir := range r.gitDirs() {
		var p Pause
		if data, err := os.ReadFile(filepath.Join(dir, PausedFile)); err == nil && json.Unmarshal(data, &p) == nil && len(p.Branches) > 0 {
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
		if p.Feature == feature || slices.ContainsFunc(branches, func(branch string) bool { return slices.Contains(p.Branches, Name(branch)) }) {
			return r.pausedError(dir, p)
		}
	}
	return nil
}

// IsPaused reports whether an operation that may move the branch is paused.
func (r *Repo) IsPaused(branch string) bool { return r.RefusePaused("", branch) != nil }

func (r *Repo) pausedError(dir string, p Pause) error {
	git, where := "git", ""
	if filepath.Clean(dir) != filepath.Clean(r.GitDir) {
		git, where = "git -C "+phrase.Quote(string(p.WorkTree)), " in "+string(p.WorkTree)
		if _, err := os.Stat(string(p.WorkTree)); err != nil {
			return failure.Locked.Errorf("a %s of %s is paused%s, which is gone; %w", p.Command, p.Branches[0], where, failure.ErrUnchanged).
				Hint("to give it up, run: git worktree prune")
		}
	}
	return failure.Locked.Errorf("a %s of %s is paused at a conflict%s; %w", p.Command, p.Branches[0], where, failure.ErrUnchanged).
		Hint("finish it with `%[1]s zerg continue`, or give it up with `%[1]s zerg abort`", git)
}
