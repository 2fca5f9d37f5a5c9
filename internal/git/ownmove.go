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
	out, err := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", BranchPrefix+branch, "--")
	moves := strings.Split(out, "\n")
	i := slices.IndexFunc(moves, func(move string) bool {
		_, reason, _ := strings.Cut(move, " ")
		return strings.HasPrefix(reason, "zerg ") || reason == takeBackReason
	})
	if err != nil || i < 0 || i == len(moves)-1 || strings.HasSuffix(moves[i], takeBackReason) {
		return "", err
	}
	before, _, _ := strings.Cut(moves[i+1], " ")
	return object.ParseID(before)
}
