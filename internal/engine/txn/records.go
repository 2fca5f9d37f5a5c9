package txn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

// The transaction holds an operation's steps in its log entry. Then the entry is filed: its steps
// are copied to the branches' records, and its ref is hidden. What a crash leaves of that, the next
// operation does, so a record is never lost and never tells of something that did not happen.

const codeLogExposed advice.Code = "logNotHidden"

// stepsOf returns a step for each branch that an entry moves, or of which it has something to say.
func stepsOf(command report.Command, e oplog.Entry) []oplog.BranchStep {
	steps, place := slices.Clone(e.Past), map[git.Name]int{}
	for i, s := range steps {
		place[s.Branch] = i
	}
	for _, u := range e.Refs {
		name, isBranch := strings.CutPrefix(u.Name, git.BranchPrefix)
		if !isBranch || slices.Contains(e.Trunks, git.Name(u.Name)) {
			continue
		}
		i, known := place[git.Name(name)]
		if !known {
			i, steps = len(steps), append(steps, oplog.BranchStep{Branch: git.Name(name)})
		}
		steps[i].From, steps[i].To = u.Old, u.New
	}
	for i := range steps {
		steps[i].Step = steps[i].Bounded()
		steps[i].Kind = kindOf(command)
	}
	return steps
}

func kindOf(command report.Command) past.Kind {
	switch command {
	case report.CommandSync:
		return past.Sync
	case report.CommandDrop:
		return past.Drop
	case report.CommandMove:
		return past.Move
	case report.CommandUndo:
		return past.Undo
	}
	return ""
}

// addSteps writes the steps of an operation, which has no id if it is not logged.
func addSteps(repo *git.Repo, operation object.ID, steps []oplog.BranchStep) (err error) {
	for _, s := range steps {
		s.Operation = operation
		err = cmp.Or(err, past.Add(repo, string(s.Branch), s.Step))
	}
	return err
}

// fileEntry files the entry that the transaction has just made. The refs have moved, so nothing here is an error.
func fileEntry(ctx context.Context, t *Txn, record git.RefUpdate, steps []oplog.BranchStep) {
	fileExposed(ctx, t)
	if err := addSteps(t.Repo, record.New, steps); err != nil {
		t.User.Notify(codeNotRecorded.Noticef("the branches have moved, but that could not be recorded: %v", err))
	}
	if err := t.refUpdate.Hide(ctx, record); err != nil && isExposed(ctx, t, record) {
		const text = "%s reaches the old commits until the next operation: %v"
		t.User.Notify(codeLogExposed.Noticef(text, record.Name, err))
	}
}

// isExposed tells a failure from another operation that has filed the entry first.
func isExposed(ctx context.Context, t *Txn, record git.RefUpdate) bool {
	refs, err := t.Repo.Refs(ctx)
	return err != nil || refs[record.Name].ID == record.New
}

// fileExposed files the entries of earlier releases, and any that a crash has left. One that
// fails is tried again, unless its own operation was just filing it.
func fileExposed(ctx context.Context, t *Txn) {
	var renames []git.RefUpdate
	refs := git.Refs{}
	for _, e := range oplog.FindExposed(t.Repo, t.Store, t.Refs) {
		_ = addSteps(t.Repo, e.ID, e.Past)
		if refs[e.NewRef] = (git.Ref{ID: e.ID}); e.Ref != e.NewRef {
			renames = append(renames, git.RefUpdate{Name: e.NewRef, New: e.ID}, git.RefUpdate{Name: e.Ref, Old: e.ID})
		}
	}
	if len(refs) == 0 {
		return
	}
	blank := t.Store.PutCommit(t.Repo.Blank())
	if t.Store.Write([]object.ID{blank.ID}) == nil && t.Repo.UpdateRefs(ctx, renames) == nil {
		_ = t.Repo.Hide(ctx, refs)
	}
}

// holdsChoice reports whether a change records what the user has decided: an answer, a parent, or the undo of
// one. That is logged even if no ref moves. What was merely found out is not, so that an undo passes over it.
func holdsChoice(t *Txn, c *Change) bool {
	isAnswer := func(s oplog.BranchStep) bool { return len(s.Kept)+len(s.Dropped)+len(s.Undoes) > 0 }
	namesParents := t.Command == report.CommandSync && t.Options.Base != "" ||
		slices.Contains([]report.Command{report.CommandOnto, report.CommandEditStack, report.CommandUndo}, t.Command)
	return namesParents && len(c.Config) > 0 || slices.ContainsFunc(c.Past, isAnswer)
}

// recordUnmoved writes what there is to write of a change that is not logged.
func recordUnmoved(ctx context.Context, t *Txn, c *Change) error {
	fileExposed(ctx, t)
	return errors.Join(addSteps(t.Repo, "", stepsOf(t.Command, c.Entry)), t.Repo.ChangeConfig(ctx, c.Config...))
}

// recordSeen notes where the remote branches that an operation looked at were, before and after it fetched.
// That holds however the operation ends.
func recordSeen(t *Txn, before git.Refs) {
	if t.DryRun || t.Resumed {
		return
	}
	for ref, tip := range t.Checkpoint.Seen {
		// The reflog has them too for now, and the next sync tries again.
		_ = past.See(t.Repo, string(ref), past.Sighting{Tip: before[string(ref)].ID}, past.Sighting{Tip: tip})
	}
}

// expire cuts back the log and the records, now and then. The next operation makes up for a failure.
func expire(ctx context.Context, t *Txn) {
	if orphans := stored.Orphans(t.Repo, t.Refs); len(orphans) > 0 { // they hold files that may since have been dropped
		_ = t.Repo.DeleteRefs(ctx, orphans)
	}
	if !oplog.IsFull(t.Refs) {
		return
	}
	live, err := oplog.WithoutPurged(ctx, t.Repo, t.Refs)
	purged := slices.DeleteFunc(oplog.All(t.Refs), func(name string) bool { return live[name].ID != "" })
	if expired := append(oplog.Expired(t.Store, live), purged...); err == nil && len(expired) > 0 {
		_ = t.Repo.DeleteRefs(ctx, expired)
		past.Sweep(t.Repo, t.Refs, time.Now())
	}
}
