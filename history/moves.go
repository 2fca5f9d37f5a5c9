package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
)

// The commands that work inside a stack.
const (
	CommandNew       = report.CommandNew
	CommandUp        = report.CommandUp
	CommandDown      = report.CommandDown
	CommandTop       = report.CommandTop
	CommandBottom    = report.CommandBottom
	CommandOnto      = report.CommandOnto
	CommandEditStack = report.CommandEditStack
	CommandBackport  = report.CommandBackport
)

// Switched is the outcome of a [Walk] that has left the branch.
const Switched = report.Switched

// Created is the outcome of a [New] or a [Backport]. The result is then about the new branch.
const Created = report.Created

// NewBranch describes a branch to start. It needs a name or an issue.
type NewBranch struct {
	Name string
	// Insert puts it below the branches that stand on the current one.
	Insert bool
	// NoFetch starts on the trunk's remote tip as it was last fetched.
	NoFetch bool
	// Issue is the number of the issue that its pull request is to close. Without
	// a Name, the branch is named from that number and from Title.
	Issue int
	Title string
}

// New starts a branch on the current one or, from a trunk, on that trunk's remote tip, and switches to it.
// [Options.Base] names another branch to start on.
func New(ctx context.Context, opts Options, b NewBranch) (*Result, error) {
	return run(ctx, opts, request.New{
		Name: git.Name(b.Name), Insert: b.Insert, NoFetch: b.NoFetch, Issue: b.Issue, Title: b.Title,
	})
}

// Walk switches to another branch of the stack. way is [CommandUp], [CommandDown], [CommandTop] or
// [CommandBottom]. At a fork it fails with [ErrUsage], and at the end of the stack it does nothing.
func Walk(ctx context.Context, opts Options, way Command) (*Result, error) {
	return run(ctx, opts, request.Walk{Way: way})
}

// NewParent is the branch that another is to stand on.
type NewParent struct {
	Name string
	// NoFetch takes a trunk or a shared branch as it was last fetched.
	NoFetch bool
}

// Onto moves the current branch's own commits, and the branches above, to another parent.
func Onto(ctx context.Context, opts Options, parent NewParent) (*Result, error) {
	return run(ctx, opts, request.Onto{Parent: git.Name(parent.Name), NoFetch: parent.NoFetch})
}

// EditStack reorders, folds and drops the branches of the stack. list has a line `pick BRANCH`,
// `fold BRANCH` or `drop BRANCH` for each, bottom first. With [Options.Interactive], the user writes it.
func EditStack(ctx context.Context, opts Options, list string) (*Result, error) {
	return run(ctx, opts, request.EditStack{List: list, InEditor: opts.Interactive})
}

// Backport copies the named commits, or else the current branch's own, to a new branch on a base,
// and switches to it. Each copy names its original, as with `git cherry-pick -x`.
func Backport(ctx context.Context, opts Options, commits []string, base NewParent) (*Result, error) {
	return run(ctx, opts, request.Backport{Commits: commits, To: git.Name(base.Name), NoFetch: base.NoFetch})
}
