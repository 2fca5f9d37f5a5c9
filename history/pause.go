package history

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
)

// Pause is an operation that waits for a conflict to be resolved.
type Pause struct {
	Command Command `json:"command"`
	Branch  string  `json:"branch"` // the one that it ran on
	// WorkTree is the top of the work tree that has the conflict. Here is set if that is the one that asked.
	WorkTree string `json:"workTree"`
	Here     bool   `json:"here"`
}

// PauseOn returns the operation that is paused on a feature, in any work tree, or nil.
//
// dir is a directory in the work tree.
func PauseOn(ctx context.Context, dir, feature string) (*Pause, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return findPause(repo, func(p git.Pause, _ bool) bool { return p.Feature == feature }), nil
}

// pauseAmong returns the operation that is paused in this work tree or else on one of some branches, or nil.
func pauseAmong(repo *git.Repo, branches []StackBranch) *Pause {
	return findPause(repo, func(p git.Pause, here bool) bool {
		return here || slices.ContainsFunc(branches, func(b StackBranch) bool { return slices.Contains(p.Branches, git.Name(b.Name)) })
	})
}

// findPause returns a paused operation that matches, and this work tree's if that does.
func findPause(repo *git.Repo, matches func(p git.Pause, here bool) bool) (found *Pause) {
	pauses := repo.Pauses()
	for _, gitDir := range slices.Sorted(maps.Keys(pauses)) {
		p, here := pauses[gitDir], filepath.Clean(gitDir) == filepath.Clean(repo.GitDir)
		if matches(p, here) && (found == nil || here) {
			found = &Pause{Command(p.Command), string(p.Branches[0]), string(p.WorkTree), here}
		}
	}
	return found
}
