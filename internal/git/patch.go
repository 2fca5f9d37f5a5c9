package git

import (
	"context"
	"io"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// PickHunks asks the user, as `git add -p` does, which hunks of a commit to apply
// to the tree before it. It returns that tree with them. dir is an empty directory.
func (r *Repo) PickHunks(ctx context.Context, dir string, before, commit object.ID, paths []string, in io.Reader, out io.Writer) (object.ID, error) {
	aside := r.WithEnv("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	if _, err := aside.Output(ctx, "-c", "core.splitIndex=false", "read-tree", string(before)); err != nil {
		return "", err
	}
	cmd := aside.Command(ctx, append([]string{"-c", "core.splitIndex=false", "reset", "--quiet", "--patch", string(commit), "--"}, paths...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, out
	if err := cmd.Run(); err != nil {
		return "", err
	}
	return aside.IndexTree(ctx)
}
