package review

import (
	"context"
	"os"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// workTreeFile finds nothing unless the branch is checked out here. Only a regular file has lines.
func (f finder) workTreeFile(path string) (text linediff.Text, exists bool) {
	if f.branch.Name != f.Repo.Branch {
		return nil, false
	}
	top, err := os.OpenRoot(f.Repo.WorkTree)
	if err != nil {
		return nil, false
	}
	defer top.Close()
	info, err := top.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxBlob {
		return nil, err == nil
	}
	data, _ := top.ReadFile(path)
	return splitLines(data), true
}

// maxNewFiles is the most files that are read in search of a renamed one.
const maxNewFiles = 200

// uncommittedPath returns where the work tree has a file of the tip that it lacks: the new file with
// most of its lines, staged or not, or "" if it was deleted. One outside a sparse checkout keeps its path.
func (f finder) uncommittedPath(ctx context.Context, path string, text linediff.Text) (string, error) {
	changed, err := f.Repo.UncommittedPaths(ctx)
	if err != nil || !slices.Contains(changed, path) {
		return path, err
	}
	untracked, err := f.Repo.Untracked(ctx)
	if err != nil {
		return "", err
	}
	candidates := append(slices.DeleteFunc(changed, func(other string) bool {
		_, inTip, _ := f.file(f.branch.Tip, other) // one that cannot be read is only compared in vain
		return inTip
	}), untracked...)
	best, most := "", 0
	for _, candidate := range candidates[:min(len(candidates), maxNewFiles)] {
		other, _ := f.workTreeFile(candidate)
		kept := len(text)
		for _, h := range linediff.Diff(text, other) {
			kept -= h.Old.Len()
		}
		if 2*kept >= max(len(text), len(other)) && kept > most {
			best, most = candidate, kept
		}
	}
	return best, nil
}
