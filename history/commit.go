package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// change is all that an operation does to the repository, gathered before any of it is done.
type change struct {
	oplog.Entry
	// rewritten pairs old commits with the new ones that hold their work.
	rewritten []commits.Rewritten
	// replaced are the commits that the branches will no longer have.
	replaced git.CommitSet
}

// moveBranch adds the move of a branch, whose files follow wherever it is checked out.
func (c *change) moveBranch(name string, from, to object.ID) {
	if from != to {
		c.Refs = append(c.Refs, git.RefUpdate{Name: git.BranchPrefix + name, Old: from, New: to})
		c.Files = append(c.Files, oplog.FileMove{Branch: git.Name(name), From: from, To: to})
	}
}

func (c *change) replace(ids git.CommitSet) {
	if c.replaced == nil {
		c.replaced = git.CommitSet{}
	}
	maps.Copy(c.replaced, ids)
}

// publish makes a change, with all that git does around a rebase: notes, warnings and the post-rewrite hook.
func (s *session) publish(ctx context.Context, c *change) error {
	if err := s.warnIfSigned(c.rewritten); err != nil {
		return err
	}
	s.warnOfTags(c.replaced)
	committer, err := s.committer()
	if err != nil {
		return err
	}
	copier := commits.Copier{Store: s.store, Config: s.repo.Config, Committer: committer}
	copied, skipped, err := copier.Copy(s.refs, c.rewritten)
	if err != nil {
		return err
	}
	for _, ref := range skipped {
		s.warnf("the notes in %s stay on the old commits; to have rewrites copy them: git config --add notes.rewriteRef %[1]s", ref)
	}
	c.Refs = slices.Concat(c.Refs, copied)
	if err := s.commit(ctx, c.Entry); err != nil {
		return err
	}
	s.runPostRewrite(ctx, c.rewritten)
	return nil
}

// begin starts the git that will move the refs, so that it is ready when we are.
func (s *session) begin(ctx context.Context, reason string) (err error) {
	if s.tx == nil && !s.opts.DryRun {
		s.tx, err = s.repo.BeginTransaction(ctx, reason)
	}
	return err
}

// reason is what the reflogs say of the operation.
func (s *session) reason() string {
	if s.result.Command == CommandSplitStack {
		return "zerg " + string(CommandSplitStack)
	}
	return stack.RewriteReason(string(s.result.Command))
}

// commit writes the new objects, moves the refs and logs that in one transaction,
// and then brings the work trees and the branches' records along.
func (s *session) commit(ctx context.Context, entry oplog.Entry) error {
	s.result.Refs, s.result.Summary = exportRefs(entry.Refs), entry.Summary
	followers, err := s.followers(ctx, entry)
	if err != nil || s.opts.DryRun {
		return cmp.Or(err, s.tryAll(ctx, followers))
	}
	if err := s.begin(ctx, s.reason()); err != nil {
		return err
	}
	entry.Time, entry.Command = time.Now().UTC(), string(s.result.Command)
	record, err := oplog.Add(s.store, s.refs, entry)
	if err != nil {
		return err
	}
	if err := s.tryAll(ctx, followers); err != nil {
		return err
	}
	if err := s.store.Write(append(treesOf(followers), record.New)); err != nil {
		return err
	}
	if err := s.moveRefs(ctx, append([]git.RefUpdate{record}, entry.Refs...), followers); err != nil {
		return err
	}
	s.result.Outcome, s.result.OperationID = Rewritten, string(record.New)
	ctx = context.WithoutCancel(ctx)
	recorded := git.Go(func() (struct{}, error) { return struct{}{}, s.repo.ChangeConfig(ctx, entry.Config...) })
	for _, f := range followers {
		s.follow(ctx, f)
	}
	if _, err := recorded(); err != nil {
		s.warnf("the branches have moved, but their parents could not be recorded: %v", err)
	}
	if expired := oplog.Expired(s.store, s.refs); len(expired) > 0 {
		_ = s.repo.DeleteRefs(ctx, expired) // the next operation tries again
	}
	return nil
}

// moveRefs runs the transaction. Its first update is the log entry: should git
// itself be killed, no branch has moved unrecorded.
func (s *session) moveRefs(ctx context.Context, updates []git.RefUpdate, followers []follower) (err error) {
	for _, f := range followers {
		if f.update.Entry = updates[0].Name; err == nil {
			err = f.Note(f.update)
		}
	}
	if err == nil {
		err = s.tx.Commit(ctx, updates, s.lock.Check)
	}
	if err != nil && !errors.Is(err, git.ErrMidCommit) {
		for _, f := range followers {
			f.Forget()
		}
	}
	return err
}

func (s *session) newChange() *change {
	return &change{Entry: oplog.Entry{Branch: git.BranchPrefix + s.repo.Branch}}
}

func (s *session) otherBranchesIn(updates []git.RefUpdate) (names []string) {
	for _, u := range updates {
		if name := shortName(u.Name); name != u.Name && name != s.repo.Branch {
			names = append(names, name)
		}
	}
	return names
}
