package git

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// CommitChanges returns what each commit does to each file.
// Merges get no entry, and a rename is a deletion and an addition. Lock files and
// vendored code, which can be huge, come without hunks.
func (r *Repo) CommitChanges(ctx context.Context, ids []object.ID) (map[object.ID][]classify.Change, error) {
	read := func(ids []object.ID) (map[object.ID][]classify.Change, error) {
		return r.changes(ctx, revisions(ids, nil), func(path string) bool { return !classify.KindOf(path).MadeByTool() })
	}
	const few = 16 // the diffs of more take longer than the start of a second git
	if len(ids) <= few {
		return read(ids)
	}
	awaitRest := Go(func() (map[object.ID][]classify.Change, error) { return read(ids[len(ids)/2:]) })
	all, err := read(ids[:len(ids)/2])
	rest, restErr := awaitRest()
	if err := cmp.Or(err, restErr); err != nil {
		return nil, err
	}
	maps.Copy(all, rest)
	return all, nil
}

// ChangesBetween returns the whole way from one commit to another, with all hunks.
func (r *Repo) ChangesBetween(ctx context.Context, from, to object.ID) ([]classify.Change, error) {
	// git reads the line as a commit and its parent.
	changes, err := r.changes(ctx, string(to+" "+from+"\n"), func(string) bool { return true })
	return changes[to], err
}

func (r *Repo) changes(
	ctx context.Context, commits string, needsHunks func(path string) bool,
) (map[object.ID][]classify.Change, error) {
	cmd := r.diffTree(ctx, "--stdin", "--root", "--raw", "--patch", "--unified=0",
		"--no-renames", "--no-abbrev", "--no-prefix")
	cmd.Env = append(cmd.Environ(), "GIT_DIFF_OPTS=") // It would override --unified.
	out, err := cmd.Input(commits).StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	all := parseCommitChanges(out, needsHunks)
	return all, cmd.Wait()
}

// parseCommitChanges reads, for each commit: its id, a raw line for each file, and
// then the patches in the same order.
func parseCommitChanges(out io.Reader, needsHunks func(path string) bool) map[object.ID][]classify.Change {
	all := map[object.ID][]classify.Change{}
	var commit object.ID
	var file int // of the commit's changes, the one whose patch is being read
	var hunk *classify.Hunk
	var skipped bool // the file's lines are not kept
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return all // If git failed, waiting for it will tell.
		}
		line = line[:len(line)-1]
		switch changes := all[commit]; {
		case hunk != nil && strings.HasPrefix(line, "+"):
			hunk.Added = append(hunk.Added, line[1:])
		case hunk != nil && strings.HasPrefix(line, "-"):
			hunk.Removed = append(hunk.Removed, line[1:])
		case strings.HasPrefix(line, "@@ -") && file < len(changes) && !skipped:
			c := &changes[file]
			c.Hunks = append(c.Hunks, classify.Hunk{Start: linesAboveHunk(line)})
			hunk = &c.Hunks[len(c.Hunks)-1]
		case strings.HasPrefix(line, "diff --git "): // then the same path twice
			names := strings.TrimPrefix(line, "diff --git ")
			path := UnquoteName(names[:len(names)/2])
			for file < len(changes) && changes[file].Path != path {
				file++
			}
			hunk, skipped = nil, !needsHunks(path)
		case strings.HasPrefix(line, ":"): // :MODE MODE ID ID STATUS<tab>PATH
			head, path, _ := strings.Cut(line, "\t")
			c, _ := parseRaw(head, UnquoteName(path))
			all[commit] = append(changes, classify.Change{Path: c.Path, Old: c.Old.ID, New: c.New.ID})
		case line != "" && strings.Trim(line, "0123456789abcdef") == "":
			commit, file, hunk = object.ID(line), 0, nil
		}
	}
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
