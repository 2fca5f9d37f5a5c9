// Package push decides what a submission may move on the remote, and moves it: all branches or none.
package push

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/lock"
)

const (
	codeNotPushed advice.Code = "notPushed"
)

// Pusher pushes offers along one route.
type Pusher struct {
	Repo     *git.Repo
	Refs     git.Refs
	Snapshot *stack.Snapshot
	Route    *route.Route
	Server   *connection.Connection
	Lock     *lock.Lock
	Log      *feedback.Log
	Commands feedback.Commands
	// Disabled means that the remote branches are used as they are.
	Disabled bool
	// NoForce and AllowIgnored are the options of those names.
	NoForce, AllowIgnored bool
	// ForAuthors means that the run acts for whoever wrote the subject's commits, as a workflow does.
	ForAuthors bool
}

// Plan is what has to move on the remote.
type Plan struct {
	Pushes []git.BranchPush
	// Seen holds the remote's tips of the offers and their bases, by branch.
	Seen map[string]object.ID

	offers []offer.Offer // one for each push
}

// NewTip returns where the push moves a remote branch, or "" if it stays.
func (plan Plan) NewTip(branch string) object.ID { return plan.To(branch).New }

// To returns the push that moves a remote branch. It is zero if the branch stays.
func (plan Plan) To(branch string) git.BranchPush {
	if i := slices.IndexFunc(plan.Pushes, func(push git.BranchPush) bool { return push.Remote == branch }); i >= 0 {
		return plan.Pushes[i]
	}
	return git.BranchPush{}
}

// Pushes reports whether the remote is to get the offer's tip.
func (p Pusher) Pushes(o offer.Offer) bool { return !p.Disabled && o.Local }

// Plan asks the remote for its tips, and refuses a push that would do harm.
// A branch that is already there is left out.
func (p Pusher) Plan(ctx context.Context, offers []offer.Offer) (plan Plan, err error) {
	var branches []string
	for _, o := range offers {
		if !p.Pushes(o) {
			p.warnIfUnpushed(o)
			continue
		}
		if branches = append(branches, o.Head, o.Base); o.Open != nil {
			branches = append(branches, o.Open.Base)
		}
	}
	if len(branches) == 0 {
		return plan, nil
	}
	if err := p.Route.CheckPush(); err != nil {
		return plan, err
	}
	where := p.Destination(branches[0])
	p.Log.Progress("Checking " + where)
	if plan.Seen, err = p.Repo.RemoteTips(ctx, p.Route.Push, branches...); err != nil {
		return plan, p.explain(where, err)
	}
	for _, o := range offers {
		push := git.BranchPush{Local: o.Branch, Remote: o.Head, Old: plan.Seen[o.Head], New: o.Tip}
		if !p.Pushes(o) || push.Old == push.New {
			continue
		}
		if err := p.checkBranches(o, plan); err != nil {
			return plan, err
		}
		if err := p.checkWithdrawn(ctx, o, plan); err != nil {
			return plan, err
		}
		if err := p.checkTakenOut(ctx, o, plan); err != nil {
			return plan, err
		}
		if push.Force, err = p.mustForce(ctx, o, push.Old); err != nil {
			return plan, err
		}
		plan.Pushes, plan.offers = append(plan.Pushes, push), append(plan.offers, o)
	}
	if err := p.checkForce(ctx, plan); err != nil {
		return plan, err
	}
	return plan, p.CheckIgnored(ctx, plan.offers, slices.Collect(maps.Values(plan.Seen)))
}

// checkBranches refuses to push the default branch, or a branch whose base the server lacks.
func (p Pusher) checkBranches(o offer.Offer, plan Plan) error {
	repo, noun := p.Server.Repo, p.Server.Dialect.Noun
	alone, intoTrunk := o.IntoParent && !p.Commands.Stack, p.Commands.PR("--base", repo.DefaultBranch)
	switch {
	case p.Server.IsFork() && alone && p.Route.BaseRemote != "" && p.Route.BaseTip(p.Refs, o.Base) == "":
		return failure.Failed.Errorf("%s %s", o.Branch, offer.WaitsFor(o.Parent, noun)).
			Next("to open one now that has the commits of both", intoTrunk)
	case p.Server.IsFork():
	case o.Head == repo.DefaultBranch:
		return failure.Usage.Errorf("%s is the default branch of %s, and is never pushed for you", o.Head, repo.Name).
			With(feedback.NewBranch()).Hint("or pass --no-push")
	case alone && plan.Seen[o.Base] == "":
		return failure.Failed.Errorf("%s builds on %s, which is not on the server", o.Branch, o.Base).
			Next("to open a "+noun+" for each branch", p.Commands.PR("--stack")).
			Next("to open one for all", intoTrunk)
	}
	return nil
}

// Push sends all branches or none.
func (p Pusher) Push(ctx context.Context, plan Plan) error {
	where := p.Destination(plan.Pushes[0].Remote)
	if len(plan.Pushes) > 1 {
		where = git.HideCredentials(p.Route.Push.Name)
	}
	p.Log.Progress("Pushing to " + where)
	if err := p.Lock.Check(); err != nil {
		return err
	}
	err := p.Repo.Push(ctx, p.Route.Push, plan.Pushes)
	for i := 0; err == nil && i < len(plan.Pushes); i++ {
		p.remember(plan.Pushes[i])
	}
	if moved, ok := errors.AsType[*git.RemoteMovedError](err); ok {
		culprit := cmp.Or(plan.To(moved.Branch).Local, plan.Pushes[0].Local)
		return failure.Moved.Errorf("%s moved during the push, and was left alone", p.Destination(moved.Branch)).
			Next("to take in the new commits", p.Commands.Sync(culprit)...)
	}
	if open := plan.offers[0].Open; errors.Is(err, git.ErrDenied) && open != nil && p.Server.IsFork() &&
		p.Server.IsOthers(ctx, open) {
		return failure.Auth.Errorf("could not push to %s: %w", where, err).
			Hint("ask %s to allow edits from maintainers on %s, then run the command again",
				open.Author, p.Server.Ref(open))
	}
	if errors.Is(err, git.ErrForceDenied) && plan.firstForced() >= 0 {
		return p.withoutForce(ctx, failure.Moved.Errorf("could not push to %s: %w", where, err), plan)
	}
	return p.explain(where, err)
}

func (p Pusher) explain(where string, err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, git.ErrWorkflowDenied):
		return failure.Auth.Errorf("could not push to %s: %w", where, err).
			Hint("a change to .github/workflows needs an app's or a fine-grained token with Workflows: write, " +
				"or a classic one with the workflow scope").
			Hint("in a workflow, give that token to actions/checkout; " +
				"no `permissions:` entry lets the workflow's own token do it")
	case errors.Is(err, git.ErrDenied):
		return failure.Auth.Errorf("could not push to %s: %w", where, err).
			Hint("git pushes with its own credentials, not with the API's token; without write access, push to a fork").
			Hint("%s", p.Route.Dialect.PushFromCI)
	}
	return failure.Failed.Errorf("could not push to %s: %w", where, err).
		Hint("mend that and run the command again, or push by hand and pass --no-push")
}

func (p Pusher) warnIfUnpushed(o offer.Offer) {
	tracking := p.Route.Push.Name + "/" + o.Head
	if ref, known := p.Refs[git.RemotePrefix+tracking]; known && ref.ID != o.Tip {
		p.Log.Warn(codeNotPushed.Noticef("%s differs from %s, so the text may not match the %s's commits",
			tracking, o.Branch, p.Route.Dialect.Noun))
	}
}

// HasBaseTip is for a base that no plan has looked at. The fetched copy may be old,
// so the remote has the last word.
func (p Pusher) HasBaseTip(ctx context.Context, tip object.ID, base string) bool {
	if !offer.KnownToHave(ctx, p.Repo, tip, p.Route.BaseTip(p.Refs, base)) {
		return false
	}
	tips, _ := p.Repo.RemoteTips(ctx, git.Remote{Name: p.Route.BaseRemote}, base)
	return offer.KnownToHave(ctx, p.Repo, tip, tips[base])
}

// Destination names a branch of the push remote, for a message.
func (p Pusher) Destination(branch string) string {
	return git.HideCredentials(p.Route.Push.Name) + "/" + branch
}
