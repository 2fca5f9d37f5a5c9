package pause

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
)

// followRenames has an operation speak of its branches by the names that `git branch -m` has given them since.
func followRenames(ctx context.Context, t *txn.Txn, op *stored.Operation) error {
	isGone := func(name git.Name) bool { return t.Refs[git.BranchPrefix+string(name)].ID == "" }
	if !slices.ContainsFunc(op.Branches, isGone) {
		return nil
	}
	reflogs, err := t.Repo.Reflogs(ctx, t.Refs.Under(git.BranchPrefix))
	for ref, moves := range reflogs {
		for _, former := range git.Names(git.FormerNames(moves)) {
			if slices.Contains(op.Branches, former) && isGone(former) {
				rename(op, former, git.Name(strings.TrimPrefix(ref, git.BranchPrefix)))
			}
		}
	}
	return err
}

func rename(op *stored.Operation, from, to git.Name) {
	names := []*git.Name{&op.Branches[slices.Index(op.Branches, from)]}
	for i := range op.Resolutions {
		names = append(names, &op.Resolutions[i].Branch, &op.Resolutions[i].With)
	}
	for _, name := range names {
		if *name == from {
			*name = to
		}
	}
	if op.Conflict != nil && op.Conflict.Branch == string(from) {
		op.Conflict.Branch = string(to)
	}
}
