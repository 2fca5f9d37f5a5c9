package txn

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Run plans a request with an engine, and carries the plan out. It ends done, or stopped
// at a conflict with a [*report.ConflictError], or with another error and nothing changed.
func Run(
	ctx context.Context, caller Caller, req request.Request, opts request.Options, engine Engine,
) (*report.Result, error) {
	return job{user: NewUser(caller), engine: engine, op: stored.New(req, opts)}.run(ctx)
}

// Resume runs a stored operation again from the start, with all its answers so far.
// No half-done work is ever stored, so this is the only way on from a pause.
func Resume(ctx context.Context, user *User, op *stored.Operation, engine Engine) (*report.Result, error) {
	return job{user: user, engine: engine, op: op, resumed: true}.run(ctx)
}

// job is an operation to run.
type job struct {
	user    *User
	engine  Engine
	op      *stored.Operation
	resumed bool
	// lockFirst is for [Txn.lockFirst].
	lockFirst []string
}

// ending is how one try ended. If stop is set, that was at a conflict.
type ending struct {
	report.Ending
	account report.Account
	stop    error
}

// overtaken marks the error of a change that may be planned again: see [Change.PlanAgain]. Any may
// that wanted a lock late, since it cannot wait long for that while it holds another.
type overtaken struct {
	error
	wanted []string
}

func (e overtaken) Unwrap() error { return e.error }

// run tries until the operation is not overtaken, or may wait no longer. Between
// tries it holds no lock, so that the other operation can finish.
func (j job) run(ctx context.Context) (*report.Result, error) {
	deadline, told := time.Now().Add(j.user.caller.Wait), len(j.user.notices)
	for {
		end, err := j.try(ctx)
		if err == nil {
			end.Notices = j.user.Notices()
			return Finish(end.Ending, end.account, end.stop)
		}
		late, again := errors.AsType[overtaken](err)
		j.lockFirst = append(j.lockFirst, late.wanted...)
		paused, ok := errors.AsType[*git.PausedError](err)
		if ok && paused.IsElsewhere() && time.Now().Before(deadline) {
			j.user.Notify(codeAwaitsPause.Noticef("waiting, because %v", paused))
			again = paused.Await(ctx, deadline)
		}
		if j.user.caller.Wait = time.Until(deadline); !again || j.user.caller.Wait <= 0 {
			return nil, err
		}
		j.user.notices, j.user.edits.used = j.user.notices[:told], 0
		time.Sleep(rand.N(100 * time.Millisecond))
	}
}

// Finish makes the result. If stop is set, it is that of a conflict, and comes within the error.
func Finish(end report.Ending, account report.Account, stop error) (*report.Result, error) {
	if stop == nil {
		return report.Assemble(end, account), nil
	}
	account.Next = append(account.Next, failure.Advice(stop)...)
	return nil, report.NewConflictError(report.Assemble(end, account), stop)
}

func (j job) try(ctx context.Context) (end ending, err error) {
	repo, err := git.Open(ctx, j.user.caller.Dir)
	if err != nil {
		return end, err
	}
	if j.resumed {
		repo = repo.Resuming()
	}
	req := j.op.Request.Request
	t := newTxn(repo, j.user, req.Command())
	t.lockFirst = j.lockFirst
	t.Options, t.Resumed, t.Checkpoint = j.op.Options, j.resumed, Checkpoint{Request: req, Seen: j.op.Seen}
	defer func() {
		if t.Close(); end.Outcome == report.Rewritten {
			t.Repo.Maintain(ctx) // only now may git repack what this operation wrote
		}
	}()
	if err := start(ctx, t, request.ReadsRange(req)); err != nil {
		return end, err
	}
	t.Merger.Resolutions, t.Edits = j.op.Resolutions, j.op.Edits

	before := t.Refs
	plan, err := j.engine(ctx, t, req)
	recordSeen(t, before)
	if conflict, ok := errors.AsType[*merge.Unsettled](err); ok {
		return stop(ctx, t, j.op, conflict, err)
	}
	if at, ok := errors.AsType[*EditStop](err); ok {
		return stopToEdit(ctx, t, j.op, at)
	}
	if err == nil {
		end.account = plan.Account
		// An engine that says how to go on knows better, and some remains have to be cleared before a push.
		if plan.Conflict == nil && len(plan.Account.Next) == 0 && len(plan.Account.Remains) == 0 {
			end.account.Next = plan.Change.Pushes
		}
		end.Ending, err = carryOut(ctx, t, &plan.Change)
	}
	mayRepeat := plan.Change.PlanAgain || len(t.Locks.refused) > 0
	if mayRepeat && (errors.Is(err, failure.Locked) || errors.Is(err, failure.Moved)) {
		err = overtaken{err, t.Locks.refused}
	}
	if err != nil {
		return ending{}, notChanged(err, t.Repo.Branch)
	}
	if reused := t.Merger.Reused; len(reused) > 0 {
		t.User.Notify(codeRerere.Noticef("resolved as git rerere had recorded: %s", phrase.Some(reused)))
	}
	for _, driver := range slices.Sorted(maps.Keys(t.Merger.Driven)) {
		files := phrase.Some(t.Merger.Driven[driver])
		t.User.Notify(codeDriver.Noticef("resolved by the merge driver %s: %s", driver, files))
	}
	j.forget(ctx, t.Repo, end.Outcome)
	if conflict, ok := errors.AsType[*merge.Unsettled](plan.Conflict); ok {
		return stopAfter(ctx, t, j.op, end, conflict, plan.Conflict)
	}
	return end, nil
}

// forget removes what is stored of an earlier conflict, which this run has made stale.
func (j job) forget(ctx context.Context, repo *git.Repo, outcome report.Outcome) {
	switch {
	case j.resumed:
		if err := stored.Forget(ctx, repo, j.op); err != nil { // refs may have moved by now
			j.user.Notify(codeStillPaused.Noticef("the operation is done, but still stored as paused: %v", err).
				Next("to remove that", advice.Zerg("abort")))
		}
	case outcome == report.Rewritten:
		stored.ForgetStopped(repo)
	}
}

// unmoved is the ending of an operation before any ref has moved.
func unmoved(t *Txn) report.Ending {
	end := report.Ending{Outcome: report.Unchanged, Command: t.Command, Branch: t.Repo.Branch, OldTip: t.Tip}
	if t.DryRun {
		end.Outcome = report.Previewed
	}
	return end
}

// notChanged adds the state of things to an error that does not give it.
func notChanged(err error, branch string) error {
	if errors.Is(err, git.ErrMidCommit) || errors.Is(err, failure.ErrUnchanged) {
		return err
	}
	return failure.WithHint(err, "nothing was changed: %s, the index and the work tree are as they were", branch)
}
