package git

import (
	"context"
	"maps"
	"slices"
	"strconv"
)

// PullPrefix starts the refs that hold the last commits of merged pull requests, for as long as a branch needs them.
const PullPrefix = OwnPrefix + "pulls/"

// PullHead names the ref for one pull request.
func PullHead(number int) string { return PullPrefix + strconv.Itoa(number) }

// FetchPullHeads downloads the last commits of those of some pull requests that a remote has, under
// GitHub's and Gitea's name for them or GitLab's. It moves no ref, and returns where each [PullHead] belongs.
func (r *Repo) FetchPullHeads(ctx context.Context, remote string, numbers []int) (Refs, error) {
	ours := map[string]string{}
	for _, n := range numbers {
		for _, prefix := range []string{"refs/pull/", "refs/merge-requests/"} {
			ours[prefix+strconv.Itoa(n)+"/head"] = PullHead(n)
		}
	}
	there, err := r.remoteRefs(ctx, remote, slices.Sorted(maps.Keys(ours)))
	if err != nil || len(there) == 0 {
		return nil, err
	}
	if err := r.Download(ctx, remote, slices.Sorted(maps.Keys(there))...); err != nil {
		return nil, err
	}
	heads := Refs{}
	for ref, head := range there { // one that is still open may have moved meanwhile
		if id, err := r.ResolveCommit(ctx, string(head.ID)); err == nil && id != "" {
			heads[ours[ref]] = head
		}
	}
	return heads, nil
}
