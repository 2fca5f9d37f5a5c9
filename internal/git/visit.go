package git

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Visit creates a branch at a commit and switches to it. The function that it
// returns switches back, and deletes the branch.
func (r *Repo) Visit(ctx context.Context, branch string, commit object.ID) (leave func(context.Context) error, err error) {
	back := []string{"switch", "--quiet", "--no-guess", r.Branch}
	if r.Branch == "" {
		at, err := r.ResolveCommit(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		back = []string{"switch", "--quiet", "--detach", string(at)}
	}
	if _, err := r.Output(ctx, "switch", "--quiet", "--no-track", "--create="+branch, string(commit)); err != nil {
		return nil, err
	}
	r.Branch = branch
	return func(ctx context.Context) error {
		if _, err := r.Output(ctx, back...); err != nil {
			return err
		}
		return r.DeleteRefs(ctx, []string{BranchPrefix + branch})
	}, nil
}
