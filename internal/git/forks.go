package git

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Forks returns, for each of tips whose first-parent line meets a range, the
// commit at which it does. No commit older than since is looked at, so old
// branches cost nothing however far behind they are.
func (r *Repo) Forks(ctx context.Context, tips []object.ID, base Base, since time.Time, inRange func(object.ID) bool) (map[object.ID]object.ID, error) {
	revisions := not(base.Tips)
	for _, tip := range tips {
		revisions = append(revisions, string(tip))
	}
	out, err := r.Command(ctx, "rev-list", "--first-parent", "--parents", fmt.Sprint("--max-age=", since.Unix()), "--stdin", "--").
		Input(strings.Join(revisions, "\n") + "\n").Output()
	firstParent := map[object.ID]object.ID{}
	for line := range strings.Lines(out) {
		if ids := strings.Fields(line); len(ids) > 1 {
			firstParent[object.ID(ids[0])] = object.ID(ids[1])
		}
	}
	forks := map[object.ID]object.ID{}
	for _, tip := range tips {
		id := tip
		for id != "" && !inRange(id) {
			id = firstParent[id]
		}
		if id != "" {
			forks[tip] = id
		}
	}
	return forks, err
}
