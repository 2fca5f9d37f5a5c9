package git

import (
	"context"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Blame returns the commit that last changed each line of a file, by the line's number. It looks
// no further back than some commits, and gives one of those for a line that is older.
func (r *Repo) Blame(ctx context.Context, tip object.ID, since []object.ID, path string) (map[int]object.ID, error) {
	args := []string{"blame", "--incremental", "--no-textconv", "--no-ignore-revs-file", string(tip)}
	for _, commit := range since {
		args = append(args, "^"+string(commit))
	}
	out, err := r.Output(ctx, append(args, "--", path)...)
	owners := map[int]object.ID{}
	for line := range strings.Lines(out) {
		// COMMIT OLD-LINE LINE COUNT. Other lines start with a word that is no id.
		fields := strings.Fields(line)
		if len(fields) != 4 || len(fields[0]) != len(tip) {
			continue
		}
		first, _ := strconv.Atoi(fields[2])
		count, _ := strconv.Atoi(fields[3])
		for i := range count {
			owners[first+i] = object.ID(fields[0])
		}
	}
	return owners, err
}
