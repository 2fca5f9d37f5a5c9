package send

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Record notes a branch's parent and pull request, for commands that cannot ask the server. pull may be nil.
func Record(ctx context.Context, repo *git.Repo, log *feedback.Log, o offer.Offer, pull *forge.Pull) {
	// A pull request on record would make an ordinary branch of a trunk that others share.
	if pull == nil || !o.Local || o.Place.Owner == stack.OwnerTrunk && o.Place.Remote.Tip != "" {
		return
	}
	if err := repo.ChangeConfig(ctx, o.Record(pull).Changes(repo.Config, o.Branch)...); err != nil {
		log.Warn(codeNotRecorded.Noticef("could not record the base of %s: %v", o.Branch, err))
	}
}

func (s Sender) remember(ctx context.Context, o offer.Offer, pull *forge.Pull) {
	if ctx = context.WithoutCancel(ctx); pull != nil && o.Local {
		Record(ctx, s.Repo, s.Log, o, pull)
		s.rememberFork(ctx, o.Branch)
	}
}

// rememberFork makes the remote that OWNER:BRANCH named the branch's own. A plain
// run would otherwise push elsewhere, and open a second pull request. Plain git
// heeds the setting too, so a choice of the user's is never replaced.
func (s Sender) rememberFork(ctx context.Context, branch string) {
	key, remote := "branch."+branch+".pushRemote", s.Pusher.Route.Push.Name
	if !s.Pusher.Route.PushByOwner || s.Repo.Config.PushRemote(branch) != "" || s.Pusher.Disabled {
		return
	}
	if err := s.Repo.ChangeConfig(ctx, git.ConfigChange{Key: key, New: remote}); err != nil {
		s.Log.Warn(codeNotRecorded.Noticef("could not set %s, so give --head next time too: %v", key, err))
		return
	}
	s.Log.Note(codePushRemote.Noticef("%s is pushed to %s from now on (%s)", branch, remote, key))
}

// track gives a branch that was pushed an upstream, as push -u does. One that it has
// stays, unless that is the name that the branch has just left behind.
func (s Sender) track(ctx context.Context, o offer.Offer) {
	remote, upstream := s.Repo.Config.Upstream(o.Branch)
	if remote != "" && (o.LeftName == "" || upstream != o.LeftName) {
		return
	}
	section := "branch." + o.Branch + "."
	err := s.Repo.ChangeConfig(ctx,
		git.ConfigChange{Key: section + "merge", New: git.BranchPrefix + o.Head},
		git.ConfigChange{Key: section + "remote", New: s.Pusher.Route.Push.Name})
	if err != nil {
		err = fmt.Errorf("could not make %s track %s: %w", o.Branch, s.Pusher.Destination(o.Head), err)
		s.Log.WarnOf(ctx, codeNotRecorded, err)
	}
}
