package workflow

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/git"
)

// preview says what each pull request would meet in its turn, as far as that can be told before any has landed.
func (l *lander) preview(ctx context.Context, repo *git.Repo) error {
	v, err := land.Read(ctx, repo, l.result.Branch, l.Options)
	if err != nil {
		return err
	}
	if l.result.see(v); len(v.Open) == 0 {
		return nil
	}
	if err := v.CheckTips(len(v.Landed) > 0); err != nil {
		return err
	}
	if err := v.CheckUnlanded(ctx, v.Open); err != nil {
		return err
	}
	stale, err := v.WouldHaveOldCommits(ctx, v.Open[0])
	if err != nil {
		return err
	}
	var (
		lowest  land.Verdict
		blocked error
	)
	for i, s := range v.Open {
		verdict, err := v.Judge(ctx, s)
		if err != nil {
			return err
		}
		merge, err := v.Prepare(ctx, []land.Step{s})
		if err != nil {
			return err
		}
		pull, isLater := l.result.pull(s), i >= len(v.AsOne())
		if i == 0 {
			lowest, stale = verdict, stale || verdict.IsBehind() && len(v.Landed) > 0
		}
		pull.Method, pull.WouldPush = merge.Method, stale || isLater && merge.RewritesCommits()
		if pull.WouldPush {
			if _, err := v.ToSync(ctx, s); err != nil {
				return err
			}
		}
		verdict = v.InItsTurn(verdict, lowest, pull.WouldPush)
		if pull.judged(verdict); pull.State == PullReady && (isLater || pull.WouldPush) {
			pull.State = PullWaiting
		}
		if blocked == nil && len(verdict.Blockers) > 0 && (!l.WhenReady || !verdict.MayPass()) {
			blocked = l.notReady(pending{view: v, step: s, verdict: verdict})
		}
	}
	return blocked
}
