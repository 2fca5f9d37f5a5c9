package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Move is an entry of a reflog: the commit that a ref moved to, its tree, and why.
type Move struct {
	ID, Tree object.ID
	Message  string
}

// CreatedFrom returns the revision, as the user gave it, if the move made the branch.
func (m Move) CreatedFrom() (revision string, ok bool) {
	return strings.CutPrefix(m.Message, "branch: Created from ")
}

// IsPush reports whether a remote-tracking branch moved because this clone pushed.
func (m Move) IsPush() bool { return m.Message == "update by push" }

// Moves reads the reflogs of refs that exist, each newest first, by full name.
func (r *Repo) Moves(ctx context.Context, refs []string) (map[string][]Move, error) {
	moves := map[string][]Move{}
	if len(refs) == 0 {
		return moves, nil
	}
	out, err := r.Command(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-mailmap", "--format=%gD %H %T %gs", "--stdin", "--").
		Input(terminated(refs, "\n")).Output()
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.SplitN(line, " ", 4); len(f) == 4 {
			ref, _, _ := strings.Cut(f[0], "@{")
			moves[ref] = append(moves[ref], Move{object.ID(f[1]), object.ID(f[2]), f[3]})
		}
	}
	return moves, err
}

// OldestTip returns the commit from which the oldest of a ref's moves set out, or "".
func (r *Repo) OldestTip(ctx context.Context, ref string, moves int) (object.ID, error) {
	if moves == 0 {
		return r.ResolveCommit(ctx, ref)
	}
	return r.ResolveCommit(ctx, fmt.Sprintf("%s@{%d}", ref, moves))
}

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

// reflog gives no moves for a ref whose log cannot be read, which then proves nothing.
func (r *Repo) reflog(ctx context.Context, ref string) []Move {
	logs, _ := r.Moves(ctx, []string{ref})
	return logs[ref]
}

// RenamedFrom returns the local branch that once had a name, or "".
func (r *Repo) RenamedFrom(ctx context.Context, refs Refs, name string) string {
	branches := refs.Under(BranchPrefix)
	logs, _ := r.Moves(ctx, branches) // logs that cannot be read prove nothing
	for _, ref := range branches {
		if slices.Contains(formerNames(logs[ref]), name) {
			return strings.TrimPrefix(ref, BranchPrefix)
		}
	}
	return ""
}

// formerNames lists the names that a branch has had, newest first. Git writes
// these messages in English in every locale.
func formerNames(moves []Move) (names []string) {
	for _, move := range moves {
		if strings.HasPrefix(move.Message, "Branch: copied ") {
			break // the older entries are another branch's
		}
		if rest, renamed := strings.CutPrefix(move.Message, "Branch: renamed "+BranchPrefix); renamed {
			name, _, _ := strings.Cut(rest, " ")
			names = append(names, name)
		}
	}
	return names
}
