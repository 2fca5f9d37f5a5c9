package merge

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// TakeBack returns a branch's tree without the changes of some commits, which come oldest first.
// rest are its other commits.
func (m *Merger) TakeBack(
	ctx context.Context, branch string, tree object.ID, commits, rest []*object.Commit,
) (object.ID, error) {
	ours := Party{Name: branch, Commits: object.IDs(rest)}
	for _, c := range slices.Backward(commits) {
		before, err := m.store.ParentTree(c)
		if err != nil {
			return "", err
		}
		theirs := Party{Name: "the removal of " + c.Label(), Commits: []object.ID{c.ID}}
		tree, err = m.SettleBetween(ctx, Sides{Base: c.Tree, Ours: tree, Theirs: before}, branch, ours, theirs)
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}
