package txn

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
)

// EditStop is the error by which an engine pauses for the user to change a commit.
// The operation goes on by a new run, which finds one more answer in [Txn.Edits].
type EditStop struct {
	At *object.Commit
	// Floor is the commit above which all is the user's to change: At's parent or, if they may only add, At.
	Floor object.ID
}

func (e *EditStop) Error() string { return "stopped at " + e.At.Label() }

// AfterEdit are the ways on from such a pause.
func AfterEdit() []advice.Hint {
	return []advice.Hint{advice.Next("to go on once you have made your changes", advice.Zerg("continue")), wayBack()}
}

// Try fails where the stop would, for a dry run.
func (e *EditStop) Try(ctx context.Context, t *Txn) error {
	_, err := e.prepare(ctx, t)
	return err
}

func (e *EditStop) prepare(ctx context.Context, t *Txn) (*worktree.ConflictCheckout, error) {
	tree := t.WorkTrees().Own()
	checkout, err := tree.PrepareEdit(ctx, e.At, e.Floor)
	return checkout, t.WorkTrees().ExplainInTheWay(tree, err)
}

// stopToEdit pauses the operation, with HEAD detached at a commit, or at what the user has begun to make of it.
func stopToEdit(ctx context.Context, t *Txn, ran *stored.Operation, stop *EditStop) (_ ending, err error) {
	shown := *stop
	if begun := ran.Begun; begun != nil {
		shown.Floor = begun.Floor
		if shown.At, err = t.Store.Commit(begun.End()); err != nil {
			return ending{}, err
		}
	}
	checkout, err := shown.prepare(ctx, t)
	if err != nil {
		return ending{}, notChanged(err, t.Repo.Branch)
	}
	op := toStore(t, *ran, nil)
	op.Reason, op.Editing = git.AtEdit, &report.Commit{ID: string(stop.At.KnownAs()), Subject: stop.At.Subject()}
	if err := show(ctx, t, op, checkout); err != nil {
		return ending{}, err
	}
	t.AfterCheckout(ctx, t.Tip, checkout.Head)
	end := ending{Ending: unmoved(t), account: report.Account{Base: t.Checkpoint.Base, Next: AfterEdit()}}
	end.Outcome, end.Editing = report.Paused, op.Editing
	return end, nil
}
