package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Contains reports whether commit is one of the tips, or an ancestor of one.
// A commit that this repository lacks is neither.
func (r *Repo) Contains(ctx context.Context, tips []object.ID, commit object.ID) (bool, error) {
	if slices.Contains(tips, commit) {
		return true, nil
	}
	if id, err := r.ResolveCommit(ctx, string(commit)); id == "" {
		return false, err
	}
	out, err := r.Command(ctx, "rev-list", "--max-count=1", "--stdin").Input(revisions([]object.ID{commit}, tips)).Output()
	return err == nil && out == "", err
}

// Newest leaves out each commit that another of them has in its history.
func (r *Repo) Newest(ctx context.Context, commits []object.ID) ([]object.ID, error) {
	if len(commits) < 2 {
		return commits, nil
	}
	out, err := r.Output(ctx, append([]string{"merge-base", "--independent"}, words("", commits)...)...)
	newest := idsIn(out)
	return slices.DeleteFunc(slices.Clone(commits), func(id object.ID) bool { return !slices.Contains(newest, id) }), err
}

// MergeBase returns the newest commit that tip shares with any of the others.
func (r *Repo) MergeBase(ctx context.Context, tip object.ID, others []object.ID) (object.ID, error) {
	out, err := r.Output(ctx, append([]string{"merge-base", string(tip)}, words("", others)...)...)
	if err != nil {
		return "", err
	}
	return object.ParseID(out)
}

// Unpushed returns the commits of the range that no remote-tracking branch has.
func (r *Repo) Unpushed(ctx context.Context, tip object.ID, base Base) (CommitSet, error) {
	out, err := r.Output(ctx, slices.Concat([]string{"rev-list", string(tip)}, words("^", base.Tips), []string{"--not", "--remotes", "--"})...)
	ids := CommitSet{}
	for _, id := range idsIn(out) {
		ids[id] = true
	}
	return ids, err
}

// RefsWith lists the branches, remote-tracking branches and tags that have a commit.
func (r *Repo) RefsWith(ctx context.Context, commit object.ID) ([]string, error) {
	out, err := r.Output(ctx, "for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)", "--contains", string(commit), BranchPrefix, RemotePrefix, "refs/tags/")
	return strings.Fields(out), err
}

// Forks returns, for each of tips whose first-parent line meets a range, the
// commit at which it does. No commit older than since is looked at, so old
// branches cost nothing however far behind they are.
func (r *Repo) Forks(ctx context.Context, tips []object.ID, base Base, since time.Time, inRange func(object.ID) bool) (map[object.ID]object.ID, error) {
	out, err := r.Command(ctx, "rev-list", "--first-parent", "--parents", fmt.Sprint("--max-age=", since.Unix()), "--stdin", "--").
		Input(revisions(tips, base.Tips)).Output()
	firstParent := map[object.ID]object.ID{}
	for line := range strings.Lines(out) {
		if ids := strings.Fields(line); len(ids) > 1 {
			firstParent[object.ID(ids[0])] = object.ID(ids[1])
		}
	}
	forks := map[object.ID]object.ID{}
	for _, tip := range tips {
		id := tip
		for id != "" && !inRange(id) {
			id = firstParent[id]
		}
		if id != "" {
			forks[tip] = id
		}
	}
	return forks, err
}
