package txn

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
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

// stopToEdit pauses the operation, with HEAD detached at a commit.
func stopToEdit(ctx context.Context, t *Txn, ran *stored.Operation, stop *EditStop) (ending, error) {
	tree := t.WorkTrees().Own()
	checkout, err := tree.PrepareEdit(ctx, stop.At, stop.Floor)
	if err != nil {
		return ending{}, notChanged(t.WorkTrees().ExplainInTheWay(tree, err), t.Repo.Branch)
	}
	op := toStore(t, *ran, nil)
	op.Reason, op.Editing = git.AtEdit, &report.Commit{ID: string(stop.At.KnownAs()), Subject: stop.At.Subject()}
	if err := show(ctx, t, op, checkout); err != nil {
		return ending{}, err
	}
	end := ending{Ending: unmoved(t), account: report.Account{Base: t.Checkpoint.Base, Next: AfterEdit()}}
	end.Outcome, end.Editing = report.Paused, op.Editing
	return end, nil
}
