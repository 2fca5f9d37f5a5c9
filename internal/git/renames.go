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

// Renames lists what git takes for renames in some commits, in their order. A merge has none.
func (r *Repo) Renames(ctx context.Context, commits []object.ID) (renames []Rename, err error) {
	out, err := r.diffTree(ctx, "--stdin", "-z", "--name-status", "--find-renames", "--no-rename-empty", "-l0",
		"--diff-filter=R").Input(revisions(commits, nil)).Output()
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
