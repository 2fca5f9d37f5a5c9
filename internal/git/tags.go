package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Tags returns the short names of the tags, by what they point at in the end.
func (r *Repo) Tags(ctx context.Context) (map[object.ID][]string, error) {
	out, err := r.Output(ctx, "show-ref", "--tags", "--dereference")
	if ExitCode(err) == 1 { // there are none
		return nil, nil
	}
	tags := map[object.ID][]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " refs/tags/")
		tags[object.ID(id)] = append(tags[object.ID(id)], strings.TrimSuffix(name, "^{}"))
	}
	return tags, err
}
