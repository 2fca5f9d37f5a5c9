package restack

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// NamedBranch finds the branch, here or on a remote, that is to be a parent or a base.
// Its Name stays good for a run that goes on after a conflict, as one like @{-1} would not.
func NamedBranch(ctx context.Context, t *txn.Txn, name string) (git.Base, error) {
	list := advice.Next("to list the branches", advice.Git("branch", "-a"))
	if name == "" {
		return git.Base{}, failure.Usage.Errorf("no branch is named").With(list)
	}
	base, err := t.Repo.ResolveBase(ctx, t.Refs, name)
	if err != nil && failure.KindOf(err) != failure.Usage {
		return base, err
	}
	if err != nil || base.Branch == "" {
		return base, failure.Usage.Errorf("there is no branch %.70q", name).With(list).
			Next("if it is only on the server", advice.Git("fetch"))
	}
	if base.Name = base.Branch; base.Remote != "" {
		base.Name = base.Remote + "/" + base.Branch
	}
	return base, nil
}
