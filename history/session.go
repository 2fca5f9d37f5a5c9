package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/lock"
)

// session is what every operation holds from start to end.
type session struct {
	opts   Options
	result *Result
	repo   *git.Repo
	refs   git.Refs
	tip    object.ID
	space  *scratch.Space
	store  *odb.Store
	lister *git.Lister      // nil in an undo
	lock   *lock.Lock       // nil in a dry run
	tx     *git.Transaction // nil in a dry run
}

// withSession runs f with the feature locked and the refs read, in that order.
func withSession(ctx context.Context, command Command, opts Options, f func(*session) error) (*Result, error) {
	if opts.Output == nil {
		opts.Output = io.Discard
	}
	s := &session{opts: opts, result: newResult(command, opts.DryRun)}
	defer s.maintain(ctx)
	defer s.close()
	err := s.open(ctx)
	if err == nil {
		err = f(s)
	}
	if err != nil {
		return nil, err
	}
	return s.result, nil
}

func (s *session) open(ctx context.Context) (err error) {
	if s.repo, err = git.Open(ctx, s.opts.Dir); err != nil {
		return err
	}
	if s.result.Branch, err = s.repo.CurrentBranch(ctx); err != nil {
		return err
	}
	if err := s.takeLock(ctx); err != nil {
		return err
	}
	refs := git.Go(func() (git.Refs, error) { return s.repo.Refs(ctx) })
	s.space = scratch.New(s.repo)
	s.store = odb.New(ctx, s.repo, s.space)
	if s.result.Command != CommandUndo {
		s.lister, err = s.repo.StartLister(ctx)
	}
	if !s.opts.DryRun {
		err = cmp.Or(err, s.space.Journal())
	}
	var refsErr error
	if s.refs, refsErr = refs(); err != nil || refsErr != nil {
		return cmp.Or(err, refsErr)
	}
	s.tip, err = s.refs.Tip(s.repo.Branch)
	s.result.OldTip, s.result.NewTip = string(s.tip), string(s.tip)
	return err
}

// takeLock locks the feature. A dry run only checks its name.
func (s *session) takeLock(ctx context.Context) (err error) {
	scope := lock.Scope{CommonDir: s.repo.CommonDir, WorkTree: s.repo.WorkTree, Branch: s.repo.Branch, Feature: s.opts.Feature}
	if s.opts.DryRun {
		_, err = lock.ResolveFeature(scope, nil)
		return err
	}
	if s.lock, err = lock.Acquire(ctx, scope, lock.Options{Operation: "rewrite", Wait: s.opts.Wait, Warn: s.warn}); err != nil {
		return err
	}
	s.repo = s.repo.WithEnv(s.lock.Env()...)
	return nil
}

func (s *session) close() {
	if s.lister != nil {
		s.lister.Close()
	}
	if s.tx != nil {
		defer s.tx.Abandon() // it holds no ref by now
	}
	if s.store != nil {
		s.store.Close()
	}
	if s.space != nil {
		if err := s.space.Close(); err != nil {
			s.warn(err.Error())
		}
	}
	if s.lock != nil {
		if err := s.lock.Release(); err != nil {
			s.warn(err.Error())
		}
	}
}

// maintain comes after close, so that git may repack what this operation wrote.
func (s *session) maintain(ctx context.Context) {
	if s.result.Outcome == Rewritten {
		s.repo.Maintain(ctx)
	}
}

func (s *session) warn(text string) {
	s.result.Warnings = append(s.result.Warnings, text)
	if s.opts.Warn != nil {
		s.opts.Warn(text)
	}
}

func (s *session) warnf(format string, args ...any) { s.warn(fmt.Sprintf(format, args...)) }

func (s *session) progress(doing string, done, total int) {
	if s.opts.Progress != nil {
		s.opts.Progress(doing, done, total)
	}
}

func (s *session) isOn(choice Switch, key string) (bool, error) {
	if choice == FromConfig {
		return s.repo.Config.Bool(key, false)
	}
	return choice == On, nil
}

// begin starts the git that will move the refs, so that it is ready when we are.
func (s *session) begin(ctx context.Context) (err error) {
	if s.tx == nil && !s.opts.DryRun {
		s.tx, err = s.repo.BeginTransaction(ctx, "zerg rewrite "+string(s.result.Command))
	}
	return err
}

// commit writes the new objects, then moves the refs and logs that in one transaction.
func (s *session) commit(ctx context.Context, entry oplog.Entry) error {
	s.result.Refs = exportRefs(entry.Refs)
	s.result.Summary = entry.Summary
	if s.opts.DryRun {
		return nil
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	entry.Time, entry.Command = time.Now().UTC(), string(s.result.Command)
	record, err := oplog.Add(s.store, s.refs, entry)
	if err != nil {
		return err
	}
	if err := s.store.Write([]object.ID{record.New}); err != nil {
		return err
	}
	// The entry goes first: should git itself be killed, no branch has moved unrecorded.
	if err := s.tx.Commit(ctx, append([]git.RefUpdate{record}, entry.Refs...), s.lock.Check); err != nil {
		return err
	}
	s.result.Outcome, s.result.OperationID = Rewritten, string(record.New)
	if expired := oplog.Expired(s.store, s.refs); len(expired) > 0 {
		_ = s.repo.DeleteRefs(ctx, expired) // the next operation tries again
	}
	return nil
}
