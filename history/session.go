package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/lock"
)

// session is what every operation holds from start to end. The other types build on it:
//
//	session        the lock, the refs and the new objects
//	├ rewrite      one branch and its plan
//	└ restacker    a stack, with a rewrite for each branch that moves
//	  └ mover      commits that go to another branch
//
// Each gathers a [change], and the session makes it in one transaction.
type session struct {
	op     *operation
	opts   Options
	result *Result
	repo   *git.Repo
	refs   git.Refs
	tip    object.ID
	space  *scratch.Space
	store  *odb.Store
	merger *merge.Merger
	lister *git.Lister      // for an operation that reads a range
	lock   *lock.Lock       // nil in a dry run
	tx     *git.Transaction // nil until it is begun
	signer git.Signer
	// These are asked of git early, and waited for late.
	committer func() (object.Ident, error)
	tags      func() (map[object.ID][]string, error)
}

// withSession runs f with the feature locked and the refs read, in that order.
// A run ends done, or stopped at a conflict, or with another error and nothing changed.
func withSession(ctx context.Context, op *operation, opts Options, f func(*session) error) (*Result, error) {
	s := newSession(op, opts)
	defer s.maintain(ctx)
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	err := f(s)
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
		return nil, s.stop(ctx, conflict, err)
	}
	if err != nil {
		return nil, notChanged(err, s.repo.Branch)
	}
	if len(s.merger.Reused) > 0 {
		s.warnf("resolved as git rerere had recorded: %s", phrase.Some(s.merger.Reused))
	}
	if err := s.forget(ctx); err != nil { // refs may have moved by now
		s.warnf("the operation is done, but still stored as paused: %v; to remove that, run: git zerg abort", err)
	}
	return s.result, nil
}

func newSession(op *operation, opts Options) *session {
	if opts.Output == nil {
		opts.Output = io.Discard
	}
	return &session{op: op, opts: opts, result: newResult(Command(op.Command), opts.DryRun), committer: nobody}
}

// notChanged adds the state of things to an error that does not give it.
func notChanged(err error, branch string) error {
	if errors.Is(err, git.ErrMidCommit) || errors.Is(err, failure.ErrUnchanged) {
		return err
	}
	return failure.WithHint(err, "nothing was changed: %s, the index and the work tree are as they were", branch)
}

func (s *session) open(ctx context.Context) (err error) {
	if s.repo, err = git.Open(ctx, s.opts.Dir); err != nil {
		return err
	}
	if s.op.resumed {
		s.repo = s.repo.Resuming()
	}
	if _, err = s.repo.CurrentBranch(ctx); err != nil {
		return err
	}
	if err := s.takeLock(ctx, s.repo.Branch); err != nil {
		return err
	}
	if err := s.repo.RefusePaused(s.op.Feature, s.repo.Branch); err != nil {
		return err
	}
	if err := s.openStore(ctx); err != nil {
		return err
	}
	if !s.opts.DryRun {
		if err := s.finishInterrupted(ctx); err != nil {
			return err
		}
	}
	s.tip, err = s.refs.Tip(s.repo.Branch)
	s.result.Branch, s.result.OldTip, s.result.NewTip = s.repo.Branch, string(s.tip), string(s.tip)
	return err
}

// takeLock locks the feature. A dry run only checks its name.
func (s *session) takeLock(ctx context.Context, branch string) (err error) {
	scope := lock.Scope{CommonDir: s.repo.CommonDir, WorkTree: s.repo.WorkTree, Branch: branch, Feature: s.opts.Feature}
	if s.opts.DryRun {
		s.op.Feature, err = lock.ResolveFeature(scope, nil)
		return err
	}
	if s.lock, err = lock.Acquire(ctx, scope, s.lockOptions()); err != nil {
		return err
	}
	s.op.Feature, s.repo = s.lock.Feature(), s.repo.WithEnv(s.lock.Env()...)
	return nil
}

func (s *session) lockOptions() lock.Options {
	operation := "rewrite"
	if s.result.Command == CommandSync {
		operation = string(CommandSync)
	}
	return lock.Options{Operation: operation, Wait: s.opts.Wait, Warn: s.warn}
}

// lockBranches adds other branches that are to move to the lock.
func (s *session) lockBranches(ctx context.Context, branches []string) error {
	if len(branches) == 0 {
		return nil
	}
	if s.lock != nil {
		if err := s.lock.Extend(ctx, branches, s.lockOptions()); err != nil {
			return err
		}
	}
	return s.repo.RefusePaused("", branches...)
}

func (s *session) openStore(ctx context.Context) (err error) {
	refs := git.Go(func() (git.Refs, error) { return s.repo.Refs(ctx) })
	s.space = scratch.New(s.repo)
	s.store = odb.New(ctx, s.repo, s.space)
	s.merger = merge.New(s.repo, s.store)
	s.merger.Resolutions = s.op.Resolutions
	if s.op.readsRange {
		s.lister, err = s.repo.StartLister(ctx)
	} else {
		err = s.store.Start()
	}
	if err == nil && !s.opts.DryRun {
		err = s.space.Journal()
	}
	var refsErr error
	s.refs, refsErr = refs()
	return cmp.Or(err, refsErr)
}

func (s *session) lineMaker() (linear.Maker, error) {
	noise, err := message.NewNoise(s.repo.Config.Settings("noisePattern"))
	return linear.Maker{Repo: s.repo, Store: s.store, Merger: s.merger, Noise: noise}, err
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

func shortName(ref string) string { return strings.TrimPrefix(ref, git.BranchPrefix) }
