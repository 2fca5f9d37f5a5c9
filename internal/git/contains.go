package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Contains reports whether commit is one of the tips, or an ancestor of one.
// A commit that this repository lacks is neither.
func (r *Repo) Contains(ctx context.Context, tips []object.ID, commit object.ID) (bool, error) {
	if slices.Contains(tips, commit) {
		return true, nil
	}
	if id, err := r.ResolveCommit(ctx, string(commit)); id == "" {
		return false, err
	}
	input := string(commit) + "\n" + strings.Join(not(tips), "\n") + "\n"
	out, err := r.Command(ctx, "rev-list", "--max-count=1", "--stdin").Input(input).Output()
	return err == nil && out == "", err
}
