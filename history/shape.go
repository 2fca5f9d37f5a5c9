package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/edit"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Changes is what a branch does. Encoded as JSON, it is what `git zerg changes --json` prints.
type Changes = report.Changes

// ChangeCommit is one of the commits in [Changes].
type ChangeCommit = report.ChangeCommit

// Hunk is a run of changed lines, or a change to a file as a whole, such as a rename.
type Hunk = report.Hunk

// Scope says what the whole change of a branch takes in.
type Scope struct {
	// Uncommitted adds the index, the work tree, and the untracked files that are not ignored.
	Uncommitted bool
	// Except names files that are no part of the work while they are untracked, such as the plan.
	Except []string
}

func (s Scope) forRequest() request.Scope {
	return request.Scope{Uncommitted: s.Uncommitted, Except: s.Except}
}

// ListChanges returns the branch's commits and the hunks of its whole change, with the ids that a
// plan for [Shape] uses. It takes no lock, and writes nothing.
//
// Of opts, it heeds Dir, Base and UpdateRefs.
func ListChanges(ctx context.Context, opts Options, scope Scope) (changes *Changes, err error) {
	opts.DryRun, opts.WillPush = true, true
	req := request.Changes{Scope: scope.forRequest()}
	list := func(ctx context.Context, t *txn.Txn, _ request.Request) (_ txn.Plan, err error) {
		changes, err = edit.Changes(ctx, t, req)
		return txn.Plan{}, err
	}
	_, err = txn.Run(ctx, opts.caller(), req, opts.forRequest(), list)
	return changes, err
}

// Shape makes the commits that a plan lists. plan is JSON, and may have prose or a code fence around it.
// Merges are dissolved. Uncommitted work that it does not name stays uncommitted.
func Shape(ctx context.Context, opts Options, scope Scope, plan string) (*Result, error) {
	return run(ctx, opts, request.Shape{Scope: scope.forRequest(), Plan: plan})
}

// ShapeWith is [Shape] for the plan that a shell command prints, given instructions and the
// changes on its standard input. The command runs in a dry run too.
func ShapeWith(ctx context.Context, opts Options, scope Scope, command string) (*Result, error) {
	if command == "" {
		return nil, failure.Usage.Errorf("no command is given")
	}
	return run(ctx, opts, request.Shape{Scope: scope.forRequest(), With: command})
}

// Edit pauses with HEAD detached at a commit, so that the user can amend it, add commits or change
// files. The result is [Paused]. [Continue] then moves all that is above, and the branches of the stack.
func Edit(ctx context.Context, opts Options, commit string) (*Result, error) {
	return run(ctx, opts, request.Edit{Commit: commit})
}
