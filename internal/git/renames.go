package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Rename is a file that a commit gave another name.
type Rename struct {
	Commit   object.ID
	From, To string
}

// Renames lists what git takes for renames in some commits, in their order. Those of a merge
// are what it brings to its parents among these commits, and so include the base's.
func (r *Repo) Renames(ctx context.Context, commits []*object.Commit) (renames []Rename, err error) {
	var lines []string
	among := CommitSet{}
	for _, c := range commits {
		among[c.ID] = true
		for _, parent := range c.Parents {
			if among[parent] || !c.IsMerge() {
				lines = append(lines, string(c.ID)+" "+string(parent))
			}
		}
	}
	out, err := r.diffTree(ctx, "--stdin", "-z", "--name-status", "--find-renames", "--no-rename-empty", "-l0",
		"--diff-filter=R").Input(terminated(lines, "\n")).Output()
	var commit object.ID
	for fields := splitNUL(out); len(fields) > 0; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], "R") || len(fields) < 3 {
			commit = object.ID(fields[0])
			continue
		}
		renames, fields = append(renames, Rename{commit, fields[1], fields[2]}), fields[2:]
	}
	return renames, err
}
