package git

import "context"

// Switch checks out a local branch as `git switch` does, but overwrites no ignored file.
func (r *Repo) Switch(ctx context.Context, branch string) error {
	return r.onIndex(ctx, "", "switch", "--quiet", "--no-guess", "--no-overwrite-ignore", branch)
}
