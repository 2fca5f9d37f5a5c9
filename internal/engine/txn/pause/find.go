package pause

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
)

// OnFeature returns the operation that is paused on a feature, in any work tree, or nil.
func OnFeature(repo *git.Repo, feature string) *report.Pause {
	return first(repo, func(p git.Pause, _ bool) bool { return p.Feature == feature })
}

// Among returns the operation that is paused in this work tree or else on one of some branches, or nil.
func Among(repo *git.Repo, branches []report.StackBranch) *report.Pause {
	return first(repo, func(p git.Pause, here bool) bool {
		return here || slices.ContainsFunc(branches, func(b report.StackBranch) bool {
			return slices.Contains(p.Branches, git.Name(b.Name))
		})
	})
}

// first returns a paused operation that matches, and this work tree's if that does.
func first(repo *git.Repo, matches func(p git.Pause, here bool) bool) (found *report.Pause) {
	pauses := repo.Pauses()
	for _, gitDir := range slices.Sorted(maps.Keys(pauses)) {
		p, here := pauses[gitDir], filepath.Clean(gitDir) == filepath.Clean(repo.GitDir)
		if matches(p, here) && (found == nil || here) {
			found = &report.Pause{
				Command: report.Command(p.Command), Branch: string(p.Branches[0]),
				WorkTree: string(p.WorkTree), Here: here, Reason: cmp.Or(p.Reason, git.AtConflict),
			}
		}
	}
	return found
}
