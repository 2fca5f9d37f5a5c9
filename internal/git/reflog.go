package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// ReflogEntry is one move of a ref: the commit that it moved to, and why.
type ReflogEntry struct {
	ID      object.ID
	Message string
}

// Reflog returns the moves of a ref that exists, newest first.
func (r *Repo) Reflog(ctx context.Context, ref string) ([]ReflogEntry, error) {
	out, err := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")
	var entries []ReflogEntry
	for line := range strings.Lines(out) {
		id, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		entries = append(entries, ReflogEntry{object.ID(id), message})
	}
	return entries, err
}

// FormerTips returns the commits that a branch has pointed at, by its reflog.
func (r *Repo) FormerTips(ctx context.Context, branch string) ([]object.ID, error) {
	ref := BranchPrefix + branch
	out, err := r.Output(ctx, "rev-list", "--walk-reflogs", ref, "--")
	if err != nil {
		return nil, err
	}
	var tips []object.ID
	for id := range strings.FieldsSeq(out) {
		tips = append(tips, object.ID(id))
	}
	// The walk gives what each entry moved to. Once older entries have expired,
	// the tip before a rewrite is left only as what the oldest moved from.
	oldest, err := r.ResolveCommit(ctx, fmt.Sprintf("%s@{%d}", ref, len(tips)))
	if oldest != "" {
		tips = append(tips, oldest)
	}
	return tips, err
}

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
