package txn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// Prepare starts the git that will move the refs, so that it is ready when the plan is.
func (t *Txn) Prepare(ctx context.Context) error { return t.begin(ctx, usualReason(t.Command)) }

func (t *Txn) begin(ctx context.Context, reason string) (err error) {
	if t.refUpdate == nil && !t.DryRun {
		t.refUpdate, err = t.Repo.BeginTransaction(ctx, reason)
	}
	return err
}

// usualReason is what the reflogs say of an operation.
func usualReason(command report.Command) string {
	if command == report.CommandSplitStack {
		return reflog.Reason(string(command))
	}
	return reflog.RewriteReason(string(command))
}

// OtherBranches lists the branches of a change that the operation's first lock does not stand for.
func (t *Txn) OtherBranches(c *Change) []string {
	return slices.DeleteFunc(c.Branches(), func(name string) bool {
		return name == t.Repo.Branch || name == t.Options.ToBranch
	})
}

// carryOut makes a change, with all that git does around a rebase: notes, warnings and the post-rewrite hook.
func carryOut(ctx context.Context, t *Txn, c *Change) (end report.Ending, err error) {
	if len(c.Refs) == 0 && len(c.Files) > 0 {
		return switchOnly(ctx, t, c)
	}
	end = unmoved(t)
	if len(c.Refs) == 0 && !holdsChoice(t, c) {
		if !t.DryRun {
			err = recordUnmoved(ctx, t, c)
		}
		return end, err
	}
	if err := t.begin(ctx, cmp.Or(c.Reason, usualReason(t.Command))); err != nil {
		return end, err
	}
	if err := t.Locks.Extend(ctx, t.OtherBranches(c)); err != nil {
		return end, err
	}
	if err := warnIfSigned(ctx, t, c.Rewritten); err != nil {
		return end, err
	}
	warnOfTags(t, c.Replaced)
	notes, err := copyNotes(t, c.Rewritten)
	if err != nil {
		return end, err
	}
	entry := c.Entry
	if entry.MovedNoRef() {
		entry.Summary = cmp.Or(entry.Summary, "recorded your choice")
	}
	entry.Branch, entry.Refs = cmp.Or(c.Branch, git.BranchPrefix+t.Repo.Branch), slices.Concat(c.Refs, notes)
	followers, err := findFollowers(ctx, t.WorkTrees(), t.Refs, entry)
	if err != nil {
		return end, err
	}
	if entry.Files, err = permitOtherWorkTrees(ctx, t, entry.Files, followers); err != nil {
		return end, err
	}
	if err := tryAll(ctx, t.WorkTrees(), followers); err != nil {
		return end, err
	}
	end.Summary, end.Refs, end.SwitchedTo = entry.Summary, entry.Refs, switchedTo(followers, t.Repo)
	if t.DryRun {
		return end, nil
	}
	if end.OperationID, err = moveRefs(ctx, t, entry, followers); err != nil {
		return end, err
	}
	if !entry.MovedNoRef() {
		end.Outcome = report.Rewritten
	}
	unexclude(t, c.Unexcluded)
	exclude(t, c.Excluded)
	for _, n := range c.Notices {
		t.User.Notify(n)
	}
	bringAlong(context.WithoutCancel(ctx), t, entry.Config, followers)
	for _, f := range followers {
		runPostFiles(ctx, t, f)
	}
	runPostRewrite(ctx, t, c.Rewritten)
	return end, nil
}

// copyNotes returns the updates that give the new commits the notes of the old.
func copyNotes(t *Txn, rewritten []commits.Rewritten) ([]git.RefUpdate, error) {
	committer, err := t.Committer.Ident()
	if err != nil || len(rewritten) == 0 {
		return nil, err
	}
	copier := commits.Copier{Store: t.Store, Config: t.Repo.Config, Committer: committer}
	copied, skipped, err := copier.Copy(t.Refs, rewritten)
	for _, ref := range skipped {
		t.User.Notify(codeNotesStay.Noticef("the notes in %s stay on the old commits", ref).
			Next("to have rewrites copy them", advice.Git("config", "--add", "notes.rewriteRef", ref)))
	}
	return copied, err
}

// moveRefs writes the new objects, and then moves the refs and logs that in one transaction.
// Its first update is the log entry: should git itself be killed, no branch has moved unrecorded.
func moveRefs(ctx context.Context, t *Txn, entry oplog.Entry, followers []follower) (object.ID, error) {
	entry.Time, entry.Command = time.Now().UTC(), string(t.Command)
	entry.Past = stepsOf(t.Command, entry)
	record, err := oplog.Add(t.Store, t.Refs, entry)
	if err != nil {
		return "", err
	}
	if err := t.Store.Write(append(treesOf(followers), record.New, t.Store.PutCommit(t.Repo.Blank()).ID)); err != nil {
		return "", err
	}
	for i := range followers {
		f := &followers[i]
		if f.update.Entry, f.update.Records = record.Name, entry.Config; err == nil {
			err = f.Note(f.update)
		}
	}
	if err == nil {
		err = t.refUpdate.Commit(ctx, append([]git.RefUpdate{record}, entry.Refs...), t.Locks.held.Check)
	}
	if err == nil {
		fileEntry(context.WithoutCancel(ctx), t, record, entry.Past)
	} else if !errors.Is(err, git.ErrMidCommit) {
		for _, f := range followers {
			f.Forget()
		}
	}
	return record.New, err
}

// bringAlong updates the work trees and the branches' records. The refs have moved, so nothing here is an error.
func bringAlong(ctx context.Context, t *Txn, records []git.ConfigChange, followers []follower) {
	var err error
	var recording sync.WaitGroup
	recording.Go(func() { err = t.Repo.ChangeConfig(ctx, records...) })
	for _, f := range followers {
		t.User.Progress("updating files", 0, 0)
		t.User.Notify(f.follow(ctx, recording.Wait)...)
	}
	if recording.Wait(); err != nil {
		t.User.Notify(codeNotRecorded.Noticef(
			"the branches have moved, but their parents could not be recorded: %v", err))
	}
	expire(ctx, t)
}
