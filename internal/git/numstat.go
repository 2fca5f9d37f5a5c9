package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// FileStat is how much one file changed.
type FileStat struct {
	Path string
	// OldPath is set if the file was renamed.
	OldPath        string
	Added, Deleted int
	// Binary files, and text above MaxBlob, have no line counts.
	Binary bool
}

// Numstat counts the changed lines between two commits.
func (r *Repo) Numstat(ctx context.Context, from, to object.ID) ([]FileStat, error) {
	out, err := r.diffTree(ctx, "-z", "--numstat", "--find-renames", "-l1000", string(from), string(to)).Output()
	return parseNumstat(out), err
}

// diffTree prepares a comparison of commits that the user's settings do not change.
func (r *Repo) diffTree(ctx context.Context, args ...string) *Cmd {
	// Above the threshold git calls a file binary without loading it.
	return r.withoutIndex().Command(ctx, append([]string{
		"-c", fmt.Sprint("core.bigFileThreshold=", MaxBlob),
		"diff-tree", "-r", "--diff-algorithm=myers", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none",
	}, args...)...)
}

// withoutIndex spares a command that compares commits from loading the index,
// which in a large repository takes longer than its work.
func (r *Repo) withoutIndex() *Repo {
	return r.WithEnv("GIT_INDEX_FILE=" + filepath.Join(r.GitDir, "zerg-no-index"))
}

func parseNumstat(out string) (stats []FileStat) {
	for records := strings.Split(out, "\x00"); len(records) > 0; records = records[1:] {
		fields := strings.SplitN(records[0], "\t", 3)
		if len(fields) < 3 {
			continue
		}
		stat := FileStat{Path: fields[2], Binary: fields[0] == "-"}
		stat.Added, _ = strconv.Atoi(fields[0])
		stat.Deleted, _ = strconv.Atoi(fields[1])
		if stat.Path == "" && len(records) > 2 {
			stat.OldPath, stat.Path, records = records[1], records[2], records[2:]
		}
		stats = append(stats, stat)
	}
	return stats
}
