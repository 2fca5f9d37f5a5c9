package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Move is an entry of a reflog: the commit that a ref moved to, its tree, and why.
type Move struct {
	ID, Tree object.ID
	Message  string
}

// Moves reads the reflogs of refs that exist, each newest first, by full name.
func (r *Repo) Moves(ctx context.Context, refs []string) (map[string][]Move, error) {
	moves := map[string][]Move{}
	if len(refs) == 0 {
		return moves, nil
	}
	out, err := r.Command(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-mailmap", "--format=%gD %H %T %gs", "--stdin", "--").
		Input(strings.Join(refs, "\n") + "\n").Output()
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.SplitN(line, " ", 4); len(f) == 4 {
			ref, _, _ := strings.Cut(f[0], "@{")
			moves[ref] = append(moves[ref], Move{object.ID(f[1]), object.ID(f[2]), f[3]})
		}
	}
	return moves, err
}

// OldestTip returns the commit from which the oldest of a branch's moves set out, or "".
func (r *Repo) OldestTip(ctx context.Context, branch string, moves int) (object.ID, error) {
	return r.ResolveCommit(ctx, fmt.Sprintf("%s%s@{%d}", BranchPrefix, branch, moves))
}
