// Package lookup finds the commit or the branch that the user has named, also by an id from before a
// rewrite, and words the refusal if there is none.
package lookup

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Commit returns the commit that a revision names. list says where to find the right one.
func Commit(ctx context.Context, t *txn.Txn, rev string, list advice.Hint) (*object.Commit, error) {
	if id, err := object.ParseID(rev); err == nil {
		if c, err := t.Store.Commit(id); err == nil {
			return c, nil
		}
	}
	id, err := t.Repo.ResolveCommit(ctx, rev)
	switch {
	case err != nil:
		return nil, err
	case id == "" && strings.Contains(rev, ".."):
		return nil, failure.Usage.Errorf("%.70q is a range, and commits are named one by one", rev).
			Hint("have the shell list them, with: $(%s)", advice.Git("rev-list", "--reverse", rev))
	case id == "":
		return nil, failure.Usage.Errorf("unknown commit %.70q", rev).With(list)
	}
	return t.Store.Commit(id)
}

// ListHint says how to see the commits above a revision.
func ListHint(base string) advice.Hint {
	return advice.Next("list the branch's commits with", advice.Git("log", "--oneline", base+".."))
}

// NotAmong refuses a commit that is outside a range.
func NotAmong(c *object.Commit, branch, base string) *failure.Error {
	return failure.Usage.Errorf("%s is not among the commits that %s has and %s lacks", c.Label(), branch, base)
}

// Branch finds the branch, here or on a remote, that is to be a parent or a base.
// Its Name stays good for a run that goes on after a conflict, as one like @{-1} would not.
func Branch(ctx context.Context, t *txn.Txn, name string) (git.Base, error) {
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
			Next("if it is only on the server", t.Repo.FetchOf(name))
	}
	if base.Name = base.Branch; base.Remote != "" {
		base.Name = base.Remote + "/" + base.Branch
	}
	return base, nil
}
