package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// TipBeforeOwnMove returns where a branch was before git-zerg last moved it, as
// far as the reflog tells, or "".
func (r *Repo) TipBeforeOwnMove(ctx context.Context, branch string) (object.ID, error) {
	logs, err := r.Moves(ctx, []string{BranchPrefix + branch})
	moves := logs[BranchPrefix+branch]
	i := slices.IndexFunc(moves, func(move Move) bool {
		return strings.HasPrefix(move.Message, "zerg ") || move.Message == takeBackReason
	})
	if err != nil || i < 0 || i == len(moves)-1 || moves[i].Message == takeBackReason {
		return "", err
	}
	return moves[i+1].ID, nil
}
