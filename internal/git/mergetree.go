package git

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Merged is the outcome of git's own merge.
type Merged struct {
	Clean bool
	Tree  object.ID
	// Conflicts may be empty for an unclean merge, as after a directory rename.
	Conflicts []string
}

// MergeTree merges two commits with no index and no work tree.
func (r *Repo) MergeTree(ctx context.Context, ours, theirs object.ID) (Merged, error) {
	// Newer gits would heed diff.renames=false here, though a rebase does not.
	out, err := r.Output(ctx, "-c", "merge.renames=true", "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", string(ours), string(theirs))
	fields := splitNUL(out)
	if len(fields) == 0 || err != nil && ExitCode(err) != 1 {
		return Merged{}, err
	}
	return Merged{Clean: err == nil, Tree: object.ID(fields[0]), Conflicts: fields[1:]}, nil
}

// CustomMerges returns those of paths that config or attributes take away from
// git's ordinary text merge.
func (r *Repo) CustomMerges(ctx context.Context, paths []string) (map[string]bool, error) {
	renormalize, err := r.Config.Bool("merge.renormalize", false)
	if err != nil {
		return nil, err
	}
	driver := r.Config.Get("merge.default")
	out, err := r.Command(ctx, "check-attr", "--stdin", "-z", "merge").Input(strings.Join(paths, "\x00")).Output()
	custom := map[string]bool{}
	for f := strings.Split(out, "\x00"); len(f) >= 3; f = f[3:] {
		ordinary := f[2] == "set" || f[2] == "text" || f[2] == "unspecified" && (driver == "" || driver == "text")
		custom[f[0]] = renormalize || !ordinary
	}
	return custom, err
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
