package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Merged is the outcome of git's own merge.
type Merged struct {
	Clean bool
	// Tree has conflict markers, unless the merge is clean.
	Tree object.ID
	// Conflicts may be empty for an unclean merge, as after a directory rename.
	Conflicts []Unresolved
	// Labels are the commits by which the markers name our side and theirs.
	Labels [2]object.ID
}

// Unresolved is a path that did not merge, and its three versions, as the index holds them.
type Unresolved struct {
	Path               string
	Base, Ours, Theirs object.Entry
}

// Paths lists the paths that did not merge.
func (m Merged) Paths() []string {
	paths := make([]string, len(m.Conflicts))
	for i, c := range m.Conflicts {
		paths[i] = c.Path
	}
	return paths
}

// MergeTree merges two commits with no index and no work tree.
func (r *Repo) MergeTree(ctx context.Context, ours, theirs object.ID) (Merged, error) {
	// Newer gits would heed diff.renames=false here, though a rebase does not.
	out, err := r.Output(ctx, "-c", "merge.renames=true",
		"merge-tree", "--write-tree", "-z", "--no-messages", string(ours), string(theirs))
	fields := splitNUL(out)
	if len(fields) == 0 || err != nil && ExitCode(err) != 1 {
		return Merged{}, err
	}
	return Merged{err == nil, object.ID(fields[0]), parseStages(fields[1:]), [2]object.ID{ours, theirs}}, nil
}

// parseStages reads lines of the form "MODE ID STAGE\tPATH", which come by path.
func parseStages(lines []string) (files []Unresolved) {
	for _, line := range lines {
		info, path, _ := strings.Cut(line, "\t")
		if len(files) == 0 || files[len(files)-1].Path != path {
			files = append(files, Unresolved{Path: path})
		}
		f, file := strings.Fields(info), &files[len(files)-1]
		switch entry := parseEntry(f[0], f[1]); f[2] {
		case "1":
			file.Base = entry
		case "2":
			file.Ours = entry
		case "3":
			file.Theirs = entry
		}
	}
	return files
}
