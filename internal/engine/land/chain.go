package land

import (
	"context"
	"slices"
	"strconv"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// chain follows the open pull requests down from the subject's, until a base is a trunk or has landed.
func (v View) chain(ctx context.Context) (steps []Step, err error) {
	b := v.Snapshot.Subject
	if slices.ContainsFunc(v.Landed, func(s Step) bool { return s.Branch == b }) {
		return nil, nil
	}
	if v.Pulls[b.Name].Open == nil && v.IsTrunk() {
		return nil, v.nothingToLand(b.Name)
	}
	if v.Pulls[b.Name].Open == nil {
		return nil, failure.NeedsWork.Errorf("%s has no open %s", b.Name, v.Server.Dialect.Noun).
			Next("to open one", v.pr())
	}
	for {
		step := Step{b.Name, b, v.Pulls[b.Name].Open}
		steps = slices.Insert(steps, 0, step)
		// A branch with no pull request of its own must not hide one below it.
		b = b.LowestCarried(func(lower *stack.Branch) bool {
			return v.Pulls[lower.Name].Open == nil && v.Pulls[lower.Name].Head != step.Pull.Base
		}).Parent
		if b == nil || v.Pulls[b.Name].Open == nil {
			return steps, v.checkBottom(ctx, step)
		}
		lower := Step{b.Name, b, v.Pulls[b.Name].Open}
		switch into := step.Pull.Base == v.Pulls[b.Name].Head && !v.isFromFork(lower.Pull); {
		case !into && step.Branch.Record.OnTrunk: // the user has asked for one pull request of both
			return steps, nil
		case !into:
			where, err := v.Repo.Whereabouts(ctx)
			if err != nil {
				return nil, err
			}
			return nil, failure.NeedsWork.Errorf("%s is into %s, and would also land %s, which has %s",
				v.Ref(step), step.Pull.Base, b.Name, v.Ref(lower)).
				Next("to put it in its place", v.pr("--stack")).
				Next("to land that one first", where.On(b.Name, v.opts.Call.With())...)
		case !b.Movable():
			return nil, failure.NeedsWork.Errorf("%s stands on %s, of %s, which is not yours to land",
				v.Ref(step), v.Ref(lower), b.Name).
				Next("to take that on too", v.opts.Call.Beside("checkout").With(step.Name), v.opts.Call.With("--stack"))
		case !v.opts.Stack:
			why := "to land both"
			isOpen := func(below *stack.Branch) bool { return v.Pulls[below.Name].Open != nil }
			if slices.ContainsFunc(b.Lower(), isOpen) {
				why = "to land all up to " + step.Name
			}
			return nil, failure.NeedsWork.Errorf("%s stands on %s, of %s, which has not landed",
				v.Ref(step), v.Ref(lower), b.Name).
				Next(why, v.opts.Call.With("--stack"))
		}
	}
}

// checkBottom refuses to merge into a base whose own pull request was closed, or was merged without all of it.
// So it does if the base has an open one and was never fetched, since nothing here could judge that.
func (v View) checkBottom(ctx context.Context, step Step) error {
	base := step.Pull.Base
	if lower := v.Pulls[base].Open; lower != nil && v.Branch(base) == nil && !v.isFromFork(lower) {
		return failure.NeedsWork.Errorf("%s stands on %s, of %s, which has not landed",
			v.Ref(step), v.Server.Ref(lower), base).
			Next("to bring the whole stack here", v.opts.Call.Beside("checkout").With(strconv.Itoa(step.Pull.Number)))
	}
	end, isDead := v.DeadEndBelow(step.Branch)
	if !isDead || slices.ContainsFunc(v.Landed, func(s Step) bool { return s.Name == end.Name }) {
		return nil
	}
	where, err := v.Repo.Whereabouts(ctx)
	if err != nil {
		return err
	}
	return failure.NeedsWork.Errorf("%s is into %s, whose own %s has ended, so it would reach no trunk",
		v.Ref(step), end.Name, v.Server.Dialect.Noun).With(end.WaysOut(step.Branch, where, v.opts.Call)...)
}

// CheckTips refuses unless each open pull request has just the commit that its branch has here. The one
// exception is the next to land, if it has yet to catch up: an earlier round may have synced it, and not pushed it.
func (v View) CheckTips(nextCatchesUp bool) error {
	for i, s := range v.Open {
		if s.Pull.Commit() == s.Branch.Tip || i == 0 && nextCatchesUp && v.isOnlySynced(s) {
			continue
		}
		push := v.push()
		err := failure.Moved.Errorf("%s is at %s, and %s is at %s here; only a commit that you have is merged",
			v.Ref(s), s.Pull.Commit().Short(), s.Name, s.Branch.Tip.Short())
		if slices.Contains(s.Branch.FormerTips, s.Pull.Commit()) {
			return err.Next("to push yours", push)
		}
		return err.Next("to take in what was pushed there", v.opts.Call.Sync(), push)
	}
	return nil
}

// CheckUnlanded refuses a pull request whose base has all of its changes already, as after a cherry-pick.
// A merge would add its commits a second time, or an empty one.
func (v View) CheckUnlanded(ctx context.Context, steps []Step) error {
	if err := v.FindLanded(ctx, below); err != nil {
		return err
	}
	base := v.livingBase(v.Open[0].Pull.Base)
	for _, s := range steps {
		if s.Branch.Landed.Whole && s.Branch.Trunk.Name == base {
			return failure.NeedsWork.Errorf("%s is not merged, since %s already has all the changes of %s",
				v.Ref(s), base, s.Name).
				Next("to catch up, and delete what has landed", v.opts.Call.Sync("--prune")).
				Hint("close it at %s", s.Pull.URL)
		}
	}
	return nil
}
