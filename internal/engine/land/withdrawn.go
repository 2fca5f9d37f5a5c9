package land

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// checkWithdrawn refuses to put back what was forced off a base, as a leaked secret is. No option waives that.
func (v View) checkWithdrawn(ctx context.Context, steps []Step) error {
	for i, s := range steps {
		withdrawn, err := s.Branch.HasWithdrawn(), error(nil)
		if !withdrawn && i == 0 {
			withdrawn, err = v.baseLostFork(ctx, s)
		}
		if err != nil {
			return fmt.Errorf("cannot tell whether %s was rewritten: %w", s.Pull.Base, err)
		}
		if withdrawn {
			const problem = "%s has commits that were forced off %s; a merge would put them back"
			return failure.Moved.Errorf(problem, v.Ref(s), s.Pull.Base).
				Next("to leave them behind", v.opts.Call.Sync(), v.push())
		}
	}
	return nil
}

// baseLostFork finds a rewrite of the base that this clone has not fetched.
func (v View) baseLostFork(ctx context.Context, s Step) (bool, error) {
	remote, base := v.Repo.Config.Remote(v.Route.BaseRemote), s.Pull.Base
	fetched := v.Refs[git.RemotePrefix+remote.Name+"/"+base].ID // as the snapshot saw it, before any fetch of ours
	if fetched == "" {
		return false, nil
	}
	remote.Push = remote.Fetch
	now, err := v.Repo.RemoteTips(ctx, remote, base)
	if err != nil {
		return false, err
	}
	return v.Repo.HasLost(ctx, remote.Name, fetched, now[base], v.Snapshot.Below(s.Branch.Bottom())...)
}

// push is the command that updates the open pull requests.
func (v View) push() advice.Command {
	if len(v.Open) > 1 {
		return v.pr("--stack")
	}
	return v.pr()
}

func (v View) pr(flags ...string) advice.Command { return v.opts.Call.Beside("pr").With(flags...) }
