package git

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Download gets some commits of a remote, by their ids or by the names of their refs there. No ref moves.
func (r *Repo) Download(ctx context.Context, remote string, commits ...string) error {
	args := []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-auto-maintenance", "--no-tags", "--no-prune",
		"--no-recurse-submodules", "--refmap=", "--", remote}
	_, err := r.transfer(ctx, append(args, commits...)...)
	return err
}

// FetchRefs fetches some refs of a remote, given by the names that they get here. One that the
// remote lacks is passed over.
func (r *Repo) FetchRefs(ctx context.Context, remote string, refs map[string]string) error {
	there, err := r.remoteRefs(ctx, remote, slices.Sorted(maps.Values(refs)))
	if err != nil || len(there) == 0 {
		return err
	}
	args := []string{
		"fetch", "--no-progress", "--no-write-fetch-head", "--no-auto-maintenance", "--refmap=", "--", remote,
	}
	for _, here := range slices.Sorted(maps.Keys(refs)) {
		if there[refs[here]].ID != "" {
			args = append(args, "+"+refs[here]+":"+here)
		}
	}
	_, err = r.transfer(ctx, args...)
	return onlyRefusals(err)
}

// remoteRefs returns those of the named refs that a remote has.
func (r *Repo) remoteRefs(ctx context.Context, remote string, names []string) (Refs, error) {
	out, err := r.transfer(ctx, append([]string{"ls-remote", "--", remote}, names...)...)
	refs := Refs{}
	for line := range strings.SplitSeq(out, "\n") {
		value, ref, _ := strings.Cut(line, "\t")
		if id, idErr := object.ParseID(value); idErr == nil && slices.Contains(names, ref) {
			refs[ref] = Ref{ID: id}
		}
	}
	return refs, err
}
