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
	"github.com/git-zerg/git-zerg/internal/text/phrase"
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
	s.announce(ctx, c.rewritten)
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

// writer returns what makes the new commits, and signs them if that is asked for.
func (s *session) writer(ctx context.Context) (w commits.Writer, err error) {
	w = commits.Writer{Store: s.store, Format: s.repo.Format, Sign: s.signer}
	if w.Committer, err = s.committer(); err != nil {
		return w, err
	}
	signs, err := s.isOn(s.opts.Sign, "commit.gpgSign")
	if !signs || w.Committer == object.Nobody || w.Sign != nil {
		return w, err
	}
	s.progress("", 0, 0) // the signer may ask for a passphrase
	dir, err := s.space.Dir("sign")
	if err == nil {
		s.signer, err = s.repo.NewSigner(ctx, s.opts.SigningKey, w.Committer, dir)
	}
	w.Sign = s.signer
	return w, err
}

func (s *session) warnIfSigned(rewritten []commits.Rewritten) error {
	signs, err := s.isOn(s.opts.Sign, "commit.gpgSign")
	signed := git.CommitSet{}
	for _, pair := range rewritten {
		if old, err := s.store.Commit(pair.Old); err == nil && old.Signed {
			signed[pair.Old] = true
		}
	}
	if !signs && len(signed) > 0 {
		s.warnf("this makes %s unsigned that had a signature; to sign the new ones, pass -S or set commit.gpgSign", phrase.Count(len(signed), "commit"))
	}
	return err
}

// askForTags starts the git whose answer warnOfTags needs.
func (s *session) askForTags(ctx context.Context) {
	if s.tags == nil && s.opts.ToBranch == "" {
		s.tags = git.Go(func() (map[object.ID][]string, error) { return s.repo.Tags(ctx) })
	}
}

// warnOfTags names the tags on commits that are replaced. As in git, a tag never moves.
func (s *session) warnOfTags(replaced git.CommitSet) {
	if s.tags == nil {
		return
	}
	tags, _ := s.tags() // a broken tag is no reason to refuse
	var names []string
	for id := range replaced {
		names = append(names, tags[id]...)
	}
	if len(names) > 0 {
		slices.Sort(names)
		s.warnf("these tags stay on the old commits: %s", phrase.Some(names))
	}
}
