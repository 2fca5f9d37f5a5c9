package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Landing is one step of a base branch: a commit on its first-parent line, and
// what it changed. For a merge, that is all that the merge brought in.
type Landing struct {
	ID      object.ID
	Subject string
	Changes []object.Change
}

// Landings lists the steps that led to tip since a commit, oldest first.
func (r *Repo) Landings(ctx context.Context, tip object.ID, since ...object.ID) ([]Landing, error) {
	out, err := r.withoutIndex().Command(ctx, "-c", "log.showRoot=true", "log",
		"--first-parent", "--diff-merges=first-parent", "--reverse",
		"--format=%H %s", "--encoding=UTF-8", "--raw", "-z",
		"--no-abbrev", "--no-renames", "--no-relative", "--no-show-signature", "--no-mailmap",
		"--no-color", "--ignore-submodules=none", "--stdin", "--").
		Input(revisions([]object.ID{tip}, since)).Output()
	var landings []Landing
	for fields := splitNUL(out); err == nil && len(fields) > 0; fields = fields[1:] {
		if field := strings.TrimSpace(fields[0]); !strings.HasPrefix(field, ":") {
			id, subject, _ := strings.Cut(field, " ")
			landings = append(landings, Landing{ID: object.ID(id), Subject: subject})
		} else if len(fields) > 1 {
			last := &landings[len(landings)-1]
			change, _ := parseRaw(field, fields[1])
			last.Changes, fields = append(last.Changes, change), fields[1:]
		}
	}
	return landings, err
}
