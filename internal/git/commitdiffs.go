package git

import (
	"context"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// CommitChanges returns what each commit does to each file, from one process.
// Merges get no entry, and a rename is a deletion and an addition.
func (r *Repo) CommitChanges(ctx context.Context, ids []object.ID) (map[object.ID][]classify.Change, error) {
	var input strings.Builder
	for _, id := range ids {
		input.WriteString(string(id) + "\n")
	}
	cmd := r.diffTree(ctx, "--stdin", "--root", "--raw", "--patch", "--unified=0", "--no-renames", "--no-abbrev", "--no-prefix")
	cmd.Env = append(cmd.Environ(), "GIT_DIFF_OPTS=") // It would override --unified.
	out, err := cmd.Input(input.String()).Output()
	return parseCommitChanges(out), err
}

// ChangesBetween is [Repo.CommitChanges] for the whole way from one commit to another.
func (r *Repo) ChangesBetween(ctx context.Context, from, to object.ID) ([]classify.Change, error) {
	changes, err := r.CommitChanges(ctx, []object.ID{to + " " + from}) // git reads this as a commit and its parent
	return changes[to], err
}

// parseCommitChanges reads, for each commit: its id, a raw line for each file, and
// then the patches in the same order.
func parseCommitChanges(out string) map[object.ID][]classify.Change {
	all := map[object.ID][]classify.Change{}
	var commit object.ID
	var file int // of the commit's changes, the one whose patch is being read
	var hunk *classify.Hunk
	for line := range strings.SplitSeq(out, "\n") {
		switch changes := all[commit]; {
		case hunk != nil && strings.HasPrefix(line, "+"):
			hunk.Added = append(hunk.Added, line[1:])
		case hunk != nil && strings.HasPrefix(line, "-"):
			hunk.Removed = append(hunk.Removed, line[1:])
		case strings.HasPrefix(line, "@@ -") && file < len(changes):
			c := &changes[file]
			c.Hunks = append(c.Hunks, classify.Hunk{Start: linesAboveHunk(line)})
			hunk = &c.Hunks[len(c.Hunks)-1]
		case strings.HasPrefix(line, "diff --git "): // then the same path twice
			names := strings.TrimPrefix(line, "diff --git ")
			for path := unquotePath(names[:len(names)/2]); file < len(changes) && changes[file].Path != path; {
				file++
			}
			hunk = nil
		case strings.HasPrefix(line, ":"): // :MODE MODE ID ID STATUS<tab>PATH
			head, path, _ := strings.Cut(line, "\t")
			if f := strings.Fields(head); len(f) == 5 {
				all[commit] = append(changes, classify.Change{Path: unquotePath(path), Old: idOrNone(f[2]), New: idOrNone(f[3])})
			}
		case line != "" && strings.Trim(line, "0123456789abcdef") == "":
			commit, file, hunk = object.ID(line), 0, nil
		}
	}
	return all
}

// linesAboveHunk reads "@@ -l,n ...", where l is the first line that is removed
// or, if n is 0, the line above the insertion.
func linesAboveHunk(header string) int {
	old, _, _ := strings.Cut(strings.TrimPrefix(header, "@@ -"), " ")
	first, count, _ := strings.Cut(old, ",")
	start, _ := strconv.Atoi(first)
	if count == "0" {
		return start
	}
	return start - 1
}

func idOrNone(id string) object.ID {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return object.ID(id)
}

// unquotePath undoes git's quoting of an unusual path, which is that of a Go string.
func unquotePath(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
