package git

import (
	"context"
	"slices"
	"strings"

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
	out, err := r.Command(ctx, "rev-list", "--max-count=1", "--stdin").
		Input(revisions([]object.ID{commit}, tips)).Output()
	return err == nil && out == "", err
}

// Newest leaves out each commit that another of them has in its history.
func (r *Repo) Newest(ctx context.Context, commits []object.ID) ([]object.ID, error) {
	if len(commits) < 2 {
		return commits, nil
	}
	out, err := r.Output(ctx, append([]string{"merge-base", "--independent"}, words("", commits)...)...)
	newest := idsIn(out)
	isOlder := func(id object.ID) bool { return !slices.Contains(newest, id) }
	return slices.DeleteFunc(slices.Clone(commits), isOlder), err
}

// MergeBase returns the newest commit that tip shares with any of the others.
func (r *Repo) MergeBase(ctx context.Context, tip object.ID, others []object.ID) (object.ID, error) {
	out, err := r.Output(ctx, append([]string{"merge-base", string(tip)}, words("", others)...)...)
	if err != nil {
		return "", err
	}
	return object.ParseID(out)
}

// CommonAncestor returns a commit that all of some have, or nothing if there is none.
func (r *Repo) CommonAncestor(ctx context.Context, commits []object.ID) (common []object.ID, err error) {
	const perCall = 500 // a command line has room for that many on any system
	for some := range slices.Chunk(commits, perCall) {
		args := slices.Concat([]string{"merge-base", "--octopus"}, words("", common), words("", some))
		out, err := r.Output(ctx, args...)
		if ExitCode(err) == 1 {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		common = idsIn(out)
	}
	return common, nil
}

// Unpushed returns the commits of the range that no remote-tracking branch has.
func (r *Repo) Unpushed(ctx context.Context, tip object.ID, base Base) (CommitSet, error) {
	args := slices.Concat([]string{"rev-list", string(tip)}, words("^", base.Tips),
		[]string{"--not", "--remotes", "--"})
	out, err := r.Output(ctx, args...)
	ids := CommitSet{}
	for _, id := range idsIn(out) {
		ids[id] = true
	}
	return ids, err
}

// RefsBetween returns the refs under a prefix that have one commit and lack another, without symbolic ones.
func (r *Repo) RefsBetween(ctx context.Context, prefix string, has, lacks object.ID) (Refs, error) {
	out, err := r.Output(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref)",
		"--contains", string(has), "--no-contains", string(lacks), prefix)
	refs := Refs{}
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 2 {
			refs[f[0]] = Ref{ID: object.ID(f[1])}
		}
	}
	return refs, err
}
