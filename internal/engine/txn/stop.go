package txn

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/worktree"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// WaysOn are what the user can do about a conflict that is in the work tree.
func WaysOn() []advice.Hint {
	return []advice.Hint{
		advice.Next("to go on once you have resolved it", advice.Zerg("continue")),
		wayBack(),
	}
}

func wayBack() advice.Hint {
	return advice.Next("to put all back, as no branch has moved", advice.Zerg("abort"))
}

// stop ends a run at a conflict: it stores the operation and, if asked to, puts the conflict in the work tree.
func stop(ctx context.Context, t *Txn, ran *stored.Operation, conflict *merge.Unsettled, cause error) (ending, error) {
	described, err := describeConflict(t.Store, conflict)
	if err != nil {
		return ending{}, err
	}
	names := [2]string{described.OursName, described.TheirsName}
	files, err := t.WorkTrees().Own().Explain(conflict.Sides, conflict.Tree, names, conflict.Conflicts)
	if err != nil {
		return ending{}, err
	}
	described.Files = ConflictFiles(files, false)
	end := ending{Ending: unmoved(t), account: report.Account{Base: t.Checkpoint.Base}}
	end.Conflict = described
	text, otherWays := explainConflict(described, cause)
	problem := failure.Conflict.Errorf("%s", text)
	if t.DryRun {
		end.stop = notChanged(problem.Hint("without --dry-run, you can resolve it and go on"), t.Repo.Branch)
		return end, nil
	}

	op := toStore(t, *ran, described)
	if !t.User.caller.Resolve {
		problem = problem.Next("to resolve it in your work tree", advice.Zerg("resolve")).With(otherWays...)
		end.Outcome, end.stop = report.Stopped, notChanged(problem, t.Repo.Branch)
		return end, stored.Write(t.Repo, stored.Stopped, op)
	}
	if err := checkOutConflict(ctx, t, op, conflict); err != nil {
		if !t.Resumed {
			_ = stored.Write(t.Repo, stored.Stopped, op) // so that `resolve` works once the way is clear
		}
		return ending{}, failure.WithHint(err, "it stopped at a %s", text)
	}
	described.Files = ConflictFiles(files, true)
	end.Outcome, end.stop = report.Paused, problem.With(WaysOn()...)
	return end, nil
}

// stopAfter stops at a conflict in one stack, once the others have moved.
func stopAfter(
	ctx context.Context, t *Txn, ran *stored.Operation, done ending, conflict *merge.Unsettled, cause error,
) (ending, error) {
	if len(done.Refs) > 0 && !t.DryRun { // the operation is to go on from where the work tree is now
		t.Repo.Branch = cmp.Or(done.SwitchedTo, t.Repo.Branch)
		t.Tip = t.Refs[git.BranchPrefix+t.Repo.Branch].ID
		for _, u := range done.Refs {
			if u.Name == git.BranchPrefix+t.Repo.Branch {
				t.Tip = u.New
			}
		}
	}
	rest := *ran
	rest.Earlier = done.OperationID
	end, err := stop(ctx, t, &rest, conflict, cause)
	if err != nil || len(done.Refs) == 0 || t.DryRun {
		end.account, end.Refs = done.account, done.Refs
		return end, err
	}
	text, otherWays := explainConflict(end.Conflict, cause)
	done.Conflict = end.Conflict
	done.stop = failure.Conflict.Errorf("%s", text).
		Hint("the other stacks have moved, and that one is as it was; to move it is a second operation").
		Next("to resolve it in your work tree", advice.Zerg("resolve")).With(otherWays...)
	return done, nil
}

const codeSecondOperation advice.Code = "secondOperation"

// TellOfEarlier says that a stored operation is the rest of one that is done, so that no abort or
// plain undo takes back the whole. The undo is no hint, since a program runs those.
func TellOfEarlier(user *User, op *stored.Operation) {
	if op.Earlier != "" {
		const text = "the other stacks moved in an operation of their own, which an abort or a plain undo leaves; " +
			"afterwards, `%s` takes back the whole %s"
		user.Notify(codeSecondOperation.Noticef(text, advice.Zerg("undo", op.Earlier.Short()), op.Command))
	}
}

// toStore returns the operation that ran, with what this run has learned.
func toStore(t *Txn, op stored.Operation, conflict *report.Conflict) *stored.Operation {
	op.WorkTree, op.Feature, op.Tip = git.Name(t.Repo.WorkTree), t.Locks.feature, t.Tip
	op.Branches = []git.Name{git.Name(t.Repo.Branch)}
	for _, name := range t.Checkpoint.Branches {
		if !slices.Contains(op.Branches, git.Name(name)) {
			op.Branches = append(op.Branches, git.Name(name))
		}
	}
	op.Request.Request, op.Options, op.Seen = t.Checkpoint.Request, t.Options, t.Checkpoint.Seen
	if _, planned := t.Checkpoint.Request.(request.Planned); planned {
		op.Options.Exec = nil // the script has them
	}
	op.Reason, op.Conflict, op.Editing = git.AtConflict, conflict, nil
	return &op
}

// checkOutConflict pauses the operation, and puts its conflict in the work tree.
func checkOutConflict(ctx context.Context, t *Txn, op *stored.Operation, conflict *merge.Unsettled) error {
	tree := t.WorkTrees().Own()
	tip, err := t.Store.Commit(t.Tip)
	if err != nil {
		return err
	}
	ours, theirs := conflict.Between[0].Name, conflict.Between[1].Name
	checkout, err := tree.Prepare(ctx, tip.Tree, conflict, [2]string{ours, theirs})
	if err != nil {
		return t.WorkTrees().ExplainInTheWay(tree, err)
	}
	// HEAD has our side, so that `git diff` and `git checkout --ours` show what they do in a merge.
	head, err := t.Store.Commit(t.Refs[git.BranchPrefix+conflict.Branch].ID)
	if err != nil {
		return err
	}
	if head.Tree != conflict.Ours {
		head = t.Store.Throwaway(conflict.Ours, "git zerg: "+ours, head.ID)
	}
	checkout.Head = head.ID
	return show(ctx, t, op, checkout)
}

// show stores the operation as paused, and only then changes the work tree.
func show(ctx context.Context, t *Txn, op *stored.Operation, checkout *worktree.ConflictCheckout) error {
	tree := t.WorkTrees().Own()
	op.Checkout, op.Shown = checkout, false
	if err := stored.Pause(ctx, t.Repo, t.Store, op); err != nil {
		return err
	}
	stored.ForgetStopped(t.Repo) // the paused one comes first anyway
	if err := tree.Show(context.WithoutCancel(ctx), checkout); err != nil {
		return failure.Wrap(err).With(wayBack())
	}
	op.Shown = true
	if waiting, _ := tree.HiddenFiles(checkout); len(waiting) > 0 { // Show has read them
		t.User.Notify(codeChangesWait.Noticef("your uncommitted changes to %s are out of the files until the %s "+
			"is finished or given up", phrase.Some(waiting), t.Command))
	}
	return stored.Write(t.Repo, stored.Paused, op)
}
