package workflow

import (
	"context"
	"time"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// Landing asks for the current branch's pull request to be merged, or all up to it.
type Landing struct {
	land.Options
	// WhenReady waits for checks, approvals and a queue, for as long as Timeout.
	WhenReady bool
	Timeout   time.Duration
	DryRun    bool
	// KeepLocal leaves the local branches as they are in the end, as suits a CI job's checkout.
	KeepLocal bool
	// History is for the syncs on the way. Its Dir, Feature and Wait are also the landing's own.
	History history.Options
	// Progress is told what is being done, and Waiting what a long wait is for.
	Progress, Waiting func(doing string)
}

// Land merges pull requests from the bottom, in rounds. Each round holds the lock, and does one thing:
//
//	the next one has a landed parent's old commits   sync it, and push it
//	it is ready                                      merge it
//	it is not                                        stop, or wait without the lock
//	none is left                                     prune, and bring along what remains
//
// After an error, the result says how far things got.
func Land(ctx context.Context, request Landing) (Landed, error) {
	repo, err := git.Open(ctx, request.History.Dir)
	if err != nil {
		return Landed{}, err
	}
	l := &lander{Landing: request, deadline: time.Now().Add(request.Timeout), cleared: map[int]bool{}}
	l.Call = advice.NewCall("land").Switch("stack", request.Stack).AsTyped(ctx).Without("dry-run")
	if l.result.Branch, err = repo.CurrentBranch(ctx); err != nil {
		return Landed{}, err
	}
	if request.DryRun {
		err = l.preview(ctx, repo)
		return l.result.finish(true), err
	}
	for done := false; !done && err == nil; {
		var next afterRound
		if next, err = l.lockedRound(ctx); err == nil && next.await != nil {
			done, err = l.await(ctx, *next.await)
		}
		if next.await == nil || !next.await.brief {
			l.briefWaits = 0
		}
		done = done || next.done
	}
	return l.result.finish(false), l.result.explain(err, l.Call.With())
}

// lander is one [Landing] on its way. Only the server and the repository say what is left to do.
type lander struct {
	Landing
	deadline time.Time
	result   Landed
	// cleared holds the landed pull requests whose children have been moved.
	cleared map[int]bool
	// changedAt is when this run last changed something on the server, which then needs a moment.
	changedAt time.Time
	// briefWaits counts the rounds in a row that have only given the server that moment.
	briefWaits int
	// sawChecks is set once a pull request of the run has had a check, so that the next is likely to get one.
	sawChecks bool
}

// afterRound says what follows a round. The zero value is another round.
type afterRound struct {
	done  bool
	await *pending
}

func (l *lander) lockedRound(ctx context.Context) (afterRound, error) {
	repo, err := git.Open(ctx, l.History.Dir)
	if err != nil {
		return afterRound{}, err
	}
	scope := lock.Scope{
		CommonDir: repo.CommonDir, WorkTree: repo.WorkTree, Branch: l.result.Branch, Feature: l.History.Feature,
	}
	options := lock.Options{Operation: "land", Wait: l.History.Wait, Notify: l.Notify}
	held, err := lock.Acquire(ctx, scope, options)
	if err != nil {
		return afterRound{}, err
	}
	defer held.Release()
	ctx, repo = held.Context(ctx), repo.WithEnv(held.Env()...)
	l.Progress("Asking the server")
	l.Chosen = l.result.numbers()
	v, err := land.Read(ctx, repo, l.result.Branch, l.Options)
	if err != nil {
		return afterRound{}, err
	}
	l.result.see(v)
	if err := held.Extend(ctx, v.Branches(), options); err != nil {
		return afterRound{}, err
	}
	if err := repo.RefusePaused(held.Feature(), v.Branches()...); err != nil {
		return afterRound{}, err
	}
	return l.round(ctx, v)
}

func (l *lander) round(ctx context.Context, v land.View) (afterRound, error) {
	for _, s := range v.Landed {
		if !l.cleared[s.Pull.Number] {
			if err := v.ClearAway(ctx, s); err != nil {
				return afterRound{}, err
			}
			l.cleared[s.Pull.Number], l.changedAt = true, time.Now()
		}
	}
	if len(v.Open) == 0 {
		return afterRound{done: true}, l.leaveOnWhatRemains(ctx, v)
	}
	next := v.Open[0]
	if l.isStillArriving(next) {
		return afterRound{await: &pending{view: v, step: next, brief: true}}, nil
	}
	verdict, err := v.Judge(ctx, next)
	if err != nil || verdict.HasChanged(next) {
		return afterRound{await: &pending{view: v, step: next, brief: true}}, err
	}
	stale, err := v.HasOldCommits(ctx, next)
	if err != nil {
		return afterRound{}, err
	}
	// Landing its parent is what has put it behind. If the base has moved on by itself, that is for the user.
	stale = stale || verdict.IsBehind() && len(v.Landed) > 0
	stale = stale && !l.result.pull(next).Pushed
	if err := v.CheckTips(stale); err != nil {
		return afterRound{}, err
	}
	if err := v.CheckUnlanded(ctx, v.AsOne()); err != nil {
		return afterRound{}, err
	}
	if stale && !verdict.IsQueued() {
		return afterRound{}, l.catchUp(ctx, v, next, verdict)
	}
	return l.mergeIfReady(ctx, v, verdict)
}

// mergeIfReady takes the verdict on the lowest open pull request.
func (l *lander) mergeIfReady(ctx context.Context, v land.View, verdict land.Verdict) (_ afterRound, err error) {
	steps := v.AsOne()
	for i, s := range steps {
		if i > 0 {
			if verdict, err = v.Judge(ctx, s); err != nil {
				return afterRound{}, err
			}
		}
		pull := l.result.pull(s)
		wasQueued := pull.State == PullQueued
		pull.judged(verdict)
		switch {
		case l.isSettling(verdict), verdict.HasChanged(s):
			return afterRound{await: &pending{view: v, step: s, brief: true}}, nil
		case verdict.IsQueued(), len(verdict.Blockers) > 0:
			return afterRound{await: &pending{view: v, step: s, verdict: verdict}}, nil
		case wasQueued:
			return afterRound{}, failure.NeedsWork.Errorf("%s has left the merge queue without landing", v.Ref(s)).
				Next("to see why", advice.Zerg("review", "--logs"))
		}
		l.sawChecks = l.sawChecks || verdict.HasChecks()
	}
	merge, err := v.Prepare(ctx, steps)
	if err != nil {
		return afterRound{}, err
	}
	if l.result.pull(steps[0]).Merged {
		return afterRound{}, failure.Failed.Errorf("%s was merged, but the server still shows it as open",
			v.Ref(steps[0]))
	}
	l.Progress("Merging " + v.Ref(steps[len(steps)-1]))
	l.result.unsure = steps[len(steps)-1].Pull.Number
	merged, err := v.Send(ctx, merge, l.Call)
	if failure.KindOf(err) != failure.Interrupted {
		l.result.unsure = 0
	}
	for i := 0; err == nil && i < len(steps); i++ {
		l.result.pull(steps[i]).sent(merge, merged)
	}
	l.changedAt = time.Now()
	return afterRound{}, err
}
