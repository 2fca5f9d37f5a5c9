package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// ReflogEntry is one move of a ref: the commit that a ref moved to, its tree, and why.
type ReflogEntry struct {
	ID, Tree object.ID
	Message  string
}

// CreatedFrom returns the revision, as the user gave it, if the move made the branch.
func (m ReflogEntry) CreatedFrom() (revision string, ok bool) {
	return strings.CutPrefix(m.Message, "branch: Created from ")
}

// IsPush reports whether a remote-tracking branch moved because this clone pushed.
func (m ReflogEntry) IsPush() bool { return m.Message == "update by push" }

// Reflogs reads the reflogs of refs that exist, each newest first, by full name.
func (r *Repo) Reflogs(ctx context.Context, refs []string) (map[string][]ReflogEntry, error) {
	moves := map[string][]ReflogEntry{}
	const perCall = 400 // for each entry, git looks at every log that it has open
	for some := range slices.Chunk(refs, perCall) {
		out, err := r.Command(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-mailmap",
			"--format=%gD %H %T %gs", "--stdin", "--").
			Input(terminated(some, "\n")).Output()
		if err != nil {
			return moves, err
		}
		for line := range strings.SplitSeq(out, "\n") {
			if f := strings.SplitN(line, " ", 4); len(f) == 4 {
				ref, _, _ := strings.Cut(f[0], "@{")
				moves[ref] = append(moves[ref], ReflogEntry{object.ID(f[1]), object.ID(f[2]), f[3]})
			}
		}
	}
	return moves, nil
}

// TipsLeft lists the commits that the refs under a prefix have moved away from, by full name. It reads the
// logs' files: git does not show where a log's oldest move set out from, which for a remote-tracking
// branch is where the clone found it. What cannot be read, as a reftable, is not known.
func (r *Repo) TipsLeft(prefix string) map[string][]object.ID {
	left := map[string][]object.ID{}
	logs := os.DirFS(filepath.Join(r.CommonDir, "logs"))
	_ = fs.WalkDir(logs, strings.TrimSuffix(prefix, "/"), func(ref string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		log, err := fs.ReadFile(logs, ref)
		for line := range strings.Lines(string(log)) {
			old, _, _ := strings.Cut(line, " ")
			if id, err := object.ParseID(old); err == nil {
				left[ref] = append(left[ref], id)
			}
		}
		return err
	})
	return left
}

// PushedWithin reports whether the last move of a remote-tracking branch was a recent push from this clone.
func (r *Repo) PushedWithin(ctx context.Context, tracking string, limit time.Duration) bool {
	out, _ := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", "-1", "--date=unix", "--format=%gD %gs",
		"--end-of-options", tracking, "--") // with no reflog, nothing is known
	_, rest, _ := strings.Cut(out, "@{")
	stamp, message, _ := strings.Cut(strings.TrimSpace(rest), "} ")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && ReflogEntry{Message: message}.IsPush() && time.Since(time.Unix(seconds, 0)).Abs() < limit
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
	logs, err := r.Reflogs(ctx, []string{BranchPrefix + branch})
	moves := logs[BranchPrefix+branch]
	i := slices.IndexFunc(moves, func(move ReflogEntry) bool {
		return strings.HasPrefix(move.Message, "zerg ") || move.Message == takeBackReason
	})
	if err != nil || i < 0 || i == len(moves)-1 || moves[i].Message == takeBackReason {
		return "", err
	}
	return moves[i+1].ID, nil
}

// FormerNames lists the names that a branch has had, newest first. Git writes
// these messages in English in every locale.
func FormerNames(moves []ReflogEntry) (names []string) {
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
