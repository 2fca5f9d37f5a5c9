package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Holders are what keeps some commits, or the contents of some files, in a repository.
type Holders struct {
	// Refs are branches, remote-tracking branches and tags. Stashes are named as in stash@{1}.
	Refs, Stashes []string
}

// HoldersOf finds what has a commit, or has another that writes one of some blobs. Those below base do not count.
func (r *Repo) HoldersOf(ctx context.Context, commit object.ID, blobs []object.ID, base object.ID) (Holders, error) {
	const enough = 100 // to keep the command lines short
	out, err := r.Output(ctx, "stash", "list", "--format=%H")
	if err != nil {
		return Holders{}, err
	}
	stashes, commits := strings.Fields(out), []string{string(commit)}
	if len(blobs) > 0 {
		args := []string{"log", "--format=%H", "--no-patch", "--no-show-signature", "--branches", "--remotes", "--tags"}
		for _, blob := range blobs[:min(len(blobs), enough)] {
			args = append(args, "--find-object="+string(blob))
		}
		if base != "" {
			args = append(args, "^"+string(base))
		}
		if out, err = r.Output(ctx, slices.Concat(args, stashes, []string{"--"})...); err != nil {
			return Holders{}, err
		}
		commits = append(commits, strings.Fields(out)...)
	}
	args := []string{"for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)"}
	for _, id := range commits[:min(len(commits), enough)] {
		args = append(args, "--contains", id)
	}
	if out, err = r.Output(ctx, append(args, BranchPrefix, RemotePrefix, "refs/tags/")...); err != nil {
		return Holders{}, err
	}
	h := Holders{Refs: strings.Fields(out)}
	for i, stash := range stashes {
		graph, err := r.ReadGraph(ctx, []object.ID{object.ID(stash)}, slices.DeleteFunc([]object.ID{base}, isNoID))
		if err != nil {
			return Holders{}, err
		}
		if slices.ContainsFunc(commits, func(id string) bool { return graph.Has(object.ID(id)) }) {
			h.Stashes = append(h.Stashes, fmt.Sprintf("stash@{%d}", i))
		}
	}
	return h, nil
}

func isNoID(id object.ID) bool { return id == "" }
