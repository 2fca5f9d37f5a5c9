package workflow

import (
	"context"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// catchUp takes a landed parent's old commits out of one branch, and pushes it. The branches
// above stay as they are until it is their turn, so that each is pushed only once.
func (l *lander) catchUp(ctx context.Context, v land.View, s land.Step, now land.Verdict) error {
	names, err := v.ToSync(ctx, s)
	if err != nil {
		return err
	}
	if err := v.AwaitChecks(ctx, s, now); err != nil {
		return err
	}
	for _, name := range names {
		synced, err := l.sync(ctx, v, history.SyncOptions{Branch: name, Only: true})
		if err != nil {
			return err
		}
		if why := whyNotToPush(synced, name); why != "" {
			return failure.Moved.Errorf("%s is not pushed, since %s", name, why).
				Next("to look at it", advice.Zerg("status"))
		}
		if err := checkLeftParent(ctx, synced, v, name); err != nil {
			return err
		}
	}
	pushed, err := l.push(ctx, s)
	l.result.pull(s).pushedOver = s.Pull.Tip
	if l.result.pull(s).Pushed = pushed; err == nil && !pushed {
		return failure.Failed.Errorf("%s still has its parent's old commits after a sync", s.Name).
			Next("to look at it", advice.Zerg("status"))
	}
	return err
}

// whyNotToPush says what keeps a synced branch from being its pull request on a new base, and nothing more.
func whyNotToPush(synced *history.Result, name string) string {
	i := slices.IndexFunc(synced.Branches, func(b history.BranchResult) bool { return b.Name == name })
	if i < 0 {
		return "the sync has left it out"
	}
	switch b := synced.Branches[i]; {
	case b.State == history.BranchSkipped:
		return b.Reason
	case b.State == history.BranchLanded || b.State == history.BranchDeleted:
		return "its base has all of its changes"
	case slices.ContainsFunc(b.Steps, func(step history.Step) bool { return step.Action == history.ActionTake }):
		return "it has taken in commits that someone has just pushed"
	}
	return ""
}

// checkLeftParent fails if a sync has left a branch on a parent that the server has merged.
// A merge that changed nothing, for one, leaves no trace in the base.
func checkLeftParent(ctx context.Context, synced *history.Result, v land.View, name string) error {
	for _, landed := range v.Landed {
		stayed := func(b history.BranchResult) bool { return b.Name == name && b.Parent == landed.Name }
		if !slices.ContainsFunc(synced.Branches, stayed) {
			continue
		}
		where, err := v.Repo.Whereabouts(ctx)
		if err != nil {
			return err
		}
		const problem = "%s is not pushed, since what was fetched does not show %s as landed"
		return failure.Moved.Errorf(problem, name, landed.Name).
			Next("to leave its commits behind all the same",
				where.On(name, advice.Zerg("onto", landed.Pull.Base), advice.Zerg("pr", "--stack"))...)
	}
	return nil
}

func (l *lander) sync(ctx context.Context, v land.View, how history.SyncOptions) (*history.Result, error) {
	l.Progress("")
	opts := l.History
	opts.BaseRemote, opts.WillPush = v.OtherBaseRemote(), true
	return history.Sync(ctx, opts, how)
}

func (l *lander) push(ctx context.Context, s land.Step) (pushed bool, err error) {
	// That the branches above are stale is meant: their turn comes.
	warn := func(n advice.Notice) {
		if n.Code != send.CodeStaleAbove {
			l.Notify(n)
		}
	}
	result, err := Submit(ctx, PR{
		Options: submit.Options{
			Dir: l.History.Dir, Head: s.Name, Repo: l.Repo, APIURL: l.APIURL, Forge: l.Forge, Token: l.Token,
			Wait: l.History.Wait, NoAutoLabels: true,
		},
		Listeners: feedback.Listeners{Warn: warn, Progress: l.Progress},
	})
	l.changedAt = time.Now()
	return result.Pushed, err
}

// leaveOnWhatRemains prunes what has landed. The branches above move and are pushed only if the method needs that.
func (l *lander) leaveOnWhatRemains(ctx context.Context, v land.View) error {
	if l.KeepLocal || v.IsTrunk() {
		return nil
	}
	stale := false
	for _, s := range v.Above {
		has, err := v.HasOldCommits(ctx, s)
		if err != nil {
			return err
		}
		if stale = stale || has; has {
			now, err := v.Judge(ctx, s)
			if err == nil {
				err = v.AwaitChecks(ctx, s, now)
			}
			if err != nil {
				return err
			}
		}
	}
	// The prune comes last: after it, running the command again would land the next branch.
	if stale {
		if err := l.bringAlong(ctx, v); err != nil {
			return err
		}
	}
	how := history.SyncOptions{Branch: l.result.Branch, Prune: true, PruneOnly: v.Parted}
	if len(v.Above) > 0 {
		how.Branch, how.PruneOnly = v.Above[0].Name, true
	}
	pruned, err := l.sync(ctx, v, how)
	if err == nil {
		l.result.pruned(pruned)
	}
	return err
}

// bringAlong syncs the branches that remain, and pushes them. The top goes first, since that takes those below with it.
func (l *lander) bringAlong(ctx context.Context, v land.View) error {
	var (
		synced *history.Result
		steps  []land.Step
		err    error
	)
	for _, s := range v.Above {
		if synced == nil || v.Parted {
			if synced, err = l.sync(ctx, v, history.SyncOptions{Branch: s.Name, Only: v.Parted}); err != nil {
				return err
			}
		}
		// The sync has said why one stays, and the others may stand on it.
		if whyNotToPush(synced, s.Name) != "" || checkLeftParent(ctx, synced, v, s.Name) != nil {
			break
		}
		steps = append(steps, s)
	}
	for _, s := range slices.Backward(steps) {
		if _, err := l.push(ctx, s); err != nil {
			return err
		}
	}
	for _, s := range steps {
		l.result.add(v, s, PullRemains).Pushed = true
	}
	return nil
}
