package git

import "context"

// UncommittedPaths lists the tracked files whose changes, staged or not, are in no
// commit. It leaves the index as it is.
func (r *Repo) UncommittedPaths(ctx context.Context) (paths []string, err error) {
	out, err := r.WithEnv("GIT_OPTIONAL_LOCKS=0").Output(ctx, "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames")
	for _, entry := range splitNUL(out) {
		paths = append(paths, entry[len("XY "):])
	}
	return paths, err
}
