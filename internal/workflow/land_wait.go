package workflow

import (
	"context"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/failure"
)

const (
	// settleTime is how long a server may take to start checks, and to look for conflicts.
	settleTime = 8 * time.Second
	// maxBriefWaits is about a minute, in which it must show our own push or merge. They are
	// counted, so that neither a slow machine nor a short --timeout uses them up.
	maxBriefWaits = 60

	shortestPause = 250 * time.Millisecond
	longestPause  = 20 * time.Second
)

// pending is a pull request that a round could not merge.
type pending struct {
	view    land.View
	step    land.Step
	verdict land.Verdict
	// brief means that the server only needs a moment, which is given without --when-ready too.
	brief bool
}

// isStillArriving reports whether the server has yet to show what this run has just pushed or merged.
func (l *lander) isStillArriving(s land.Step) bool {
	pull := l.result.pull(s)
	return l.briefWaits < maxBriefWaits && (pull.Merged || pull.Pushed && s.Pull.Tip == pull.pushedOver)
}

// isSettling reports whether a verdict comes too soon after this run's last change to be trusted.
func (l *lander) isSettling(v land.Verdict) bool {
	return time.Since(l.changedAt) < settleTime && (!v.IsSettled() || l.sawChecks && !v.HasChecks())
}

// await returns when another round is worth it, or with done if the run is to end on a queue. It holds no lock.
func (l *lander) await(ctx context.Context, p pending) (done bool, err error) {
	switch {
	case p.brief && l.briefWaits == maxBriefWaits:
		return false, failure.Moved.Errorf("%s keeps changing on the server", p.view.Ref(p.step))
	case p.brief:
		l.briefWaits++
		return false, pause(ctx, max(shortestPause, min(time.Since(l.changedAt), time.Second)))
	case !l.WhenReady && p.verdict.IsQueued() && len(p.view.AsOne()) == len(p.view.Open):
		return true, nil
	}
	for wait := shortestPause; p.verdict.IsQueued() || len(p.verdict.Blockers) > 0; wait = min(2*wait, longestPause) {
		if !l.WhenReady || !p.verdict.IsQueued() && !p.verdict.MayPass() {
			return false, l.notReady(p)
		}
		l.Waiting("Waiting for " + p.view.Ref(p.step) + ": " + reasons(p.verdict))
		if time.Now().After(l.deadline) {
			return false, failure.Wrap(l.notReady(p)).Hint("the %s of --timeout are over", l.Timeout)
		}
		if err := pause(ctx, min(wait, time.Until(l.deadline))); err != nil {
			return false, err
		}
		if p.verdict, err = p.view.Judge(ctx, p.step); err != nil || p.verdict.HasChanged(p.step) {
			return false, err
		}
		if pull := l.result.pull(p.step); pull.State != PullQueued { // which the next round has to know of
			pull.judged(p.verdict)
		}
	}
	return false, nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func reasons(v land.Verdict) string {
	if v.IsQueued() {
		return "it is in the merge queue"
	}
	messages := make([]string, len(v.Blockers))
	for i, b := range v.Blockers {
		messages[i] = b.Message
	}
	return strings.Join(messages, "; ")
}

// notReady is the error for a pull request that has blockers. Its one hint is for the first of them.
func (l *lander) notReady(p pending) error {
	err := failure.NeedsWork.Errorf("%s, of %s, has not landed: %s",
		p.view.Ref(p.step), p.step.Name, reasons(p.verdict))
	if p.verdict.IsQueued() || p.verdict.MayPass() {
		return err.Next("to wait for that", l.Call.With("--when-ready"))
	}
	return err.With(p.verdict.Remedy(p.step, l.result.Branch, l.Call))
}
