package prengine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// pushPlan is what has to move on the remote.
type pushPlan struct {
	pushes []git.BranchPush
	// seen holds the remote's tips of the proposals and their bases, by branch.
	seen map[string]object.ID
}

// newTip returns where the push moves a remote branch, or "" if it stays.
func (plan pushPlan) newTip(branch string) object.ID {
	if i := slices.IndexFunc(plan.pushes, func(push git.BranchPush) bool { return push.Remote == branch }); i >= 0 {
		return plan.pushes[i].New
	}
	return ""
}

func (s *session) isPushed(o offer) bool { return !s.opts.NoPush && o.isLocal() }

// planPush asks the remote for its tips, and refuses a push that would do harm.
// A branch that is already there is left out.
func (s *session) planPush(ctx context.Context, srv *server, proposals []proposal) (plan pushPlan, err error) {
	var branches []string
	for _, p := range proposals {
		if !s.isPushed(p.offer) {
			s.warnIfUnpushed(p.offer)
			continue
		}
		if branches = append(branches, p.remote.Name, p.base.Branch); p.pull != nil {
			branches = append(branches, p.pull.Base)
		}
	}
	if len(branches) == 0 {
		return plan, nil
	}
	if err := s.route.CheckPush(); err != nil {
		return plan, err
	}
	where := s.destination(proposals[0].remote.Name)
	s.progress("Checking " + where)
	if plan.seen, err = s.repo.RemoteTips(ctx, s.route.Push, branches...); err != nil {
		return plan, s.pushFailure(where, err)
	}
	for _, p := range proposals {
		push := git.BranchPush{Local: p.branch, Remote: p.remote.Name, Old: plan.seen[p.remote.Name], New: p.tip}
		if !s.isPushed(p.offer) || push.Old == push.New {
			continue
		}
		if err := s.checkBranches(srv, p, plan); err != nil {
			return plan, err
		}
		if push.Force, err = s.mustForce(ctx, p, push.Old); err != nil {
			return plan, err
		}
		plan.pushes = append(plan.pushes, push)
	}
	return plan, nil
}

// checkBranches refuses to push the default branch, or a branch whose parent the server lacks.
func (s *session) checkBranches(srv *server, p proposal, plan pushPlan) error {
	switch {
	case srv.isFork() && !s.opts.Stack && s.isStacked(p.offer) && s.serverCopy(p.refs, p.base.Branch) == "" && s.route.BaseRemote != "":
		return failure.Failed.Errorf("%s %s", p.branch, s.waitsFor(p.parent)).
			Hint("to open one now that has the commits of both, run: %s", s.prCommand("--base "+phrase.Quote(srv.repo.DefaultBranch)))
	case srv.isFork():
	case p.remote.Name == srv.repo.DefaultBranch:
		return failure.Usage.Errorf("%s is the default branch of %s, and is never pushed for you", p.remote.Name, srv.repo.Name).
			Hint("move your commits to a new branch with `git switch -c NAME`, or pass --no-push")
	case !s.opts.Stack && s.isStacked(p.offer) && plan.seen[p.base.Branch] == "":
		return failure.Failed.Errorf("%s builds on %s, which is not on the server", p.branch, p.base.Branch).
			Hint("open a %s for each branch with `%s`, or one for all with `%s`", s.noun(), s.prCommand("--stack"), s.prCommand("--base "+phrase.Quote(srv.repo.DefaultBranch)))
	}
	return nil
}

// push sends all branches or none.
func (s *session) push(ctx context.Context, pushes []git.BranchPush) error {
	where := s.destination(pushes[0].Remote)
	if len(pushes) > 1 {
		where = git.HideCredentials(s.route.Push.Name)
	}
	s.progress("Pushing to " + where)
	if err := s.lock.Check(); err != nil {
		return err
	}
	err := s.repo.Push(ctx, s.route.Push, pushes)
	if moved, ok := errors.AsType[*git.RemoteMovedError](err); ok {
		culprit := max(0, slices.IndexFunc(pushes, func(push git.BranchPush) bool { return push.Remote == moved.Branch }))
		return failure.Moved.Errorf("%s moved during the push, and was left alone", s.destination(moved.Branch)).
			Hint("to take in the new commits, run: %s", s.syncCommand(pushes[culprit].Local))
	}
	return s.pushFailure(where, err)
}

func (s *session) pushFailure(where string, err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, git.ErrWorkflowDenied):
		return failure.Auth.Errorf("could not push to %s: %w", where, err).
			Hint("a change to .github/workflows needs an app's or a fine-grained token with Workflows: write, or a classic one with the workflow scope").
			Hint("in a workflow, give that token to actions/checkout; no `permissions:` entry lets the workflow's own token do it")
	case errors.Is(err, git.ErrDenied):
		return failure.Auth.Errorf("could not push to %s: %w", where, err).
			Hint("git pushes with its own credentials, not with the API's token; without write access, push to a fork").
			Hint("%s", s.route.Dialect.PushFromCI)
	}
	return failure.Failed.Errorf("could not push to %s: %w", where, err).
		Hint("mend that and run the command again, or push by hand and pass --no-push")
}

func (s *session) warnIfUnpushed(o offer) {
	tracking := s.route.Push.Name + "/" + o.remote.Name
	if ref, known := o.refs[git.RemotePrefix+tracking]; known && ref.ID != o.tip {
		s.warn(fmt.Sprintf("%s differs from %s, so the text may not match the %s's commits", tracking, o.branch, s.noun()))
	}
}

func (s *session) destination(branch string) string {
	return git.HideCredentials(s.route.Push.Name) + "/" + branch
}
