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

type pushRequest struct {
	Remote           git.Remote
	Branch           string
	Seen, Tip, Lease object.ID
}

// remoteBranch returns the branch's name on the remote. A topic branch often
// tracks its base, and push.default=upstream must not send it there.
func (j *job) remoteBranch(bases ...string) string {
	name := j.repo.Config.PushName(j.route.Push.Name, j.branch)
	if slices.Contains(bases, name) {
		return j.branch
	}
	return name
}

// push brings the remote branch to the tip that the text was composed for.
func (j *job) push(ctx context.Context, s *server) error {
	if j.opts.NoPush {
		j.warnIfUnpushed(s.head.Branch)
		return nil
	}
	request, needed, err := j.planPush(ctx, s)
	if err != nil || !needed {
		return err
	}
	j.progress("Pushing to " + destination(request))
	if err := j.lock.Check(); err != nil {
		return err
	}
	if err := j.repo.Push(ctx, request.Remote, []git.BranchPush{{Local: j.branch, Remote: request.Branch, Old: request.Seen, New: request.Tip, Force: request.Lease != ""}}); err != nil {
		j.pushInDoubt = ctx.Err() != nil
		return pushFailure(request, err)
	}
	j.result.Pushed, j.result.Forced = true, request.Lease != ""
	if remote, _ := j.repo.Config.Upstream(j.branch); remote == "" {
		if err := j.repo.SetUpstream(ctx, j.branch, request.Remote.Name, request.Branch); err != nil && ctx.Err() == nil {
			j.warn(fmt.Sprintf("could not make %s track %s: %v", j.branch, destination(request), err))
		}
	}
	return nil
}

// rememberFork makes the remote that OWNER:BRANCH named the branch's own. A plain
// run would otherwise push elsewhere, and open a second pull request. Plain git
// heeds the setting too, so a choice of the user's is never replaced.
func (j *job) rememberFork(ctx context.Context) {
	key := "branch." + j.branch + ".pushRemote"
	chosen := j.repo.Config.Get(key) != "" || j.repo.Config.Get("remote.pushDefault") != ""
	if !j.route.PushByOwner || chosen || j.opts.NoPush {
		return
	}
	if _, err := j.repo.Output(ctx, "config", "--", key, j.route.Push.Name); err != nil {
		j.warnAbout(ctx, fmt.Errorf("could not set %s, so give --head next time too: %w", key, err))
		return
	}
	j.note(fmt.Sprintf("%s is pushed to %s from now on (%s)", j.branch, j.route.Push.Name, key))
}

// planPush asks the remote for its tip, and refuses a push that would do harm.
func (j *job) planPush(ctx context.Context, s *server) (request pushRequest, needed bool, err error) {
	request = pushRequest{Remote: j.route.Push, Branch: s.head.Branch, Tip: j.tip}
	j.progress("Checking " + destination(request))
	tips, err := j.repo.RemoteTips(ctx, request.Remote, request.Branch)
	theirs := tips[request.Branch]
	request.Seen = theirs
	if err != nil || theirs == j.tip {
		return request, false, pushFailure(request, err)
	}
	if s.head.Repo.Equal(s.repo.Name) && request.Branch == s.repo.DefaultBranch {
		return request, false, failure.Usage.Errorf("%s is the default branch of %s, and is never pushed for you", request.Branch, s.repo.Name).
			Hint("move your commits to a new branch with `git switch -c NAME`, or pass --no-push")
	}
	request.Lease, err = j.lease(ctx, request, theirs)
	return request, true, err
}

// lease returns the remote tip if the push has to overwrite it and may. It may
// only if the local branch once contained that tip: a remote-tracking branch
// proves nothing, since any fetch moves it to a colleague's commit.
func (j *job) lease(ctx context.Context, request pushRequest, theirs object.ID) (object.ID, error) {
	if theirs == "" {
		return "", nil
	}
	if fastForward, err := j.repo.Contains(ctx, []object.ID{j.tip}, theirs); fastForward || err != nil {
		return "", err
	}
	former, err := j.repo.FormerTips(ctx, j.branch)
	if err != nil {
		return "", err
	}
	had, err := j.repo.Contains(ctx, append(former, j.firstTip), theirs)
	if err != nil {
		return "", err
	}
	if !had {
		return "", failure.Moved.Errorf("%s is at %s, which your branch never had; a push would drop someone's commits", destination(request), theirs.Short()).
			Hint("bring them in, then run the command again: %s", pullCommand(request))
	}
	return theirs, nil
}

func pushFailure(request pushRequest, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.As(err, new(*git.RemoteMovedError)):
		return failure.Moved.Errorf("%s moved during the push, and was left alone", destination(request)).
			Hint("bring in the new commits, then run the command again: %s", pullCommand(request))
	case errors.Is(err, git.ErrDenied):
		return failure.Auth.Errorf("could not push to %s: %w", destination(request), err).
			Hint("git pushes with its own credentials, not with the API's token; without write access, push to a fork").
			Hint("in a workflow, give the job `contents: write`; on a pull request from a fork its token is always read-only")
	case errors.Is(err, context.Canceled):
		return err
	}
	return failure.Failed.Errorf("could not push to %s: %w", destination(request), err).
		Hint("mend that and run the command again, or push by hand and pass --no-push")
}

func (j *job) warnIfUnpushed(branch string) {
	tracking := j.route.Push.Name + "/" + branch
	if ref, known := j.refs[git.RemotePrefix+tracking]; known && ref.ID != j.tip {
		j.warn(fmt.Sprintf("%s differs from %s, so the text may not match the pull request's commits", tracking, j.branch))
	}
}

func destination(request pushRequest) string {
	return git.HideCredentials(request.Remote.Name) + "/" + request.Branch
}

func pullCommand(request pushRequest) string {
	return "git pull --rebase " + phrase.Quote(git.HideCredentials(request.Remote.Name)) + " " + phrase.Quote(request.Branch)
}
