package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// FilePatch is what happened to one file between two commits.
type FilePatch struct {
	// Before and After are the file's mode and id.
	Before, After string
	// Lines are the removed and added lines with their - and +, without line numbers
	// or context, so that they stay the same when the change is rebased.
	Lines []string
}

// FilePatches returns the change from one commit to another, by path.
func (r *Repo) FilePatches(ctx context.Context, from, to object.ID) (map[string]FilePatch, error) {
	out, err := r.Output(ctx, "diff-tree", "-r", "--raw", "--patch", "--unified=0", "--no-renames", "--no-abbrev", "--no-prefix",
		string(from), string(to), "--")
	if err != nil {
		return nil, err
	}
	patches := map[string]FilePatch{}
	var path string
	var inHunk bool
	for line := range strings.SplitSeq(out, "\n") {
		switch {
		case strings.HasPrefix(line, ":"): // :MODE MODE ID ID STATUS<tab>PATH
			head, name, _ := strings.Cut(line[1:], "\t")
			if f := strings.Fields(head); len(f) == 5 {
				patches[unquotePath(name)] = FilePatch{Before: f[0] + " " + f[2], After: f[1] + " " + f[3]}
			}
		case strings.HasPrefix(line, "diff --git "): // then the same path twice
			names := strings.TrimPrefix(line, "diff --git ")
			path, inHunk = unquotePath(names[:len(names)/2]), false
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")):
			patch := patches[path]
			patch.Lines = append(patch.Lines, line)
			patches[path] = patch
		}
	}
	return patches, nil
}
