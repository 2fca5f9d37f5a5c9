package sync

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// Onto plans the move of the current branch's own commits, and of the branches above, to another
// parent. It is a sync of that part of the stack, and takes in nothing from their remote copies.
func Onto(ctx context.Context, t *txn.Txn, req request.Onto) (txn.Plan, error) {
	t.Options = t.Options.WithoutPlanOptions()
	t.AskForCommitter(ctx)
	before := t.Refs
	if !req.NoFetch && !t.Resumed { // after a conflict, the answers have to fit what was seen at first
		wait, err := FetchParent(ctx, t, string(req.Parent))
		defer wait()
		if err != nil {
			return txn.Plan{}, err
		}
	}
	parent, err := lookup.Branch(ctx, t, string(req.Parent))
	if err != nil {
		return txn.Plan{}, err
	}
	t.Checkpoint.Request = request.Onto{Parent: git.Name(parent.Name)}
	if parent.Branch == t.Repo.Branch {
		return txn.Plan{}, failure.Usage.Errorf("%s cannot stand on itself", parent.Branch).
			Next("to see the stack", advice.Zerg("stack"))
	}
	query := stack.Query{Branch: t.Repo.Branch, Onto: parent.Name, Alone: true, BeforeFetch: before}
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, query)
	if err != nil {
		return txn.Plan{}, err
	}
	b := snapshot.Subject
	switch {
	case !b.Movable():
		return txn.Plan{}, failure.Failed.Errorf("you are on %s, which is a trunk and no part of a stack", b.Name).
			Next("see the stacks with", advice.Zerg("stack"))
	case !snapshot.ReachesTrunk(b):
		return txn.Plan{}, git.NoCommonHistory(b.Name, b.Trunk.Name)
	case len(b.Commits) > git.MaxRange:
		return txn.Plan{}, git.RangeTooLong(b.Name, b.ParentName())
	}
	s := scope{moving: b.MovableAbove(), watched: b.Lower()}
	fillCheckpoint(t, snapshot, s)
	if err := snapshot.FindLanded(ctx, t.Store, s.all()); err != nil {
		return txn.Plan{}, err
	}
	maker, err := ranges.NewMaker(t)
	if err == nil {
		err = catchup.Planner{Maker: maker, Snapshot: snapshot}.ExpectMerges(ctx, s.moving)
	}
	if err != nil {
		return txn.Plan{}, err
	}
	p := restack.Plan{Snapshot: snapshot}
	for _, b := range s.moving {
		p.Entries = append(p.Entries, restack.Entry{Name: b.Name, End: restack.CatchUp{}})
	}
	out, err := restack.Execute(ctx, t, p)
	if err != nil {
		return txn.Plan{}, err
	}
	out.Change.Summary, out.Change.Reason = b.Name+" onto "+out.Branches[0].Parent, reflog.Reason("onto")
	account := restack.Account(b.Name, out.Branches)
	if slices.ContainsFunc(out.Branches, func(r report.BranchResult) bool { return r.State == report.BranchMoved }) {
		account.Next = restack.AfterRearranging(t, snapshot, s.moving)
	}
	return txn.Plan{Change: out.Change, Account: account}, nil
}

// FetchParent fetches for a move to a parent, unless that is a branch of the user's, which counts as it is here.
// A fetch that failed is only told of. The caller has to call wait, even after an error.
func FetchParent(ctx context.Context, t *txn.Txn, parent string) (wait func(), _ error) {
	if t.Refs[git.BranchPrefix+parent].ID != "" {
		snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: t.Repo.Branch, All: true})
		if err != nil {
			return func() {}, err
		}
		if b := snapshot.Branch(parent); b != nil && b.Movable() {
			return func() {}, nil
		}
	}
	wait, err := fetch(ctx, t, stack.Query{Branch: t.Repo.Branch, Onto: parent})
	if err != nil && ctx.Err() == nil {
		t.User.Notify(codeNotFetched.Noticef("%s is taken as it was fetched before: %v", parent, err))
	}
	return wait, ctx.Err()
}
