package prengine

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
)

// remember records a branch's parent and pull request, for commands that cannot ask the server.
func (s *session) remember(ctx context.Context, p proposal, pull *forge.Pull) {
	if pull == nil || !p.isLocal() {
		return
	}
	ctx = context.WithoutCancel(ctx)
	usual, _ := s.repo.ResolveBase(ctx, p.refs, "") // if there is none, every base is recorded
	record := s.record(p.branch)
	if record.PullRequest, record.PullBase = pull.Number, pull.Base; pull.Base == usual.Branch {
		record.PullBase = ""
	}
	record = record.On(p.parent, p.fork, usual.Branch)
	if p.whole {
		record.Parent, record.Fork, record.OnTrunk = p.parent, "", true
	}
	if err := s.repo.ChangeConfig(ctx, record.Changes(s.repo.Config, p.branch)...); err != nil {
		s.warn(fmt.Sprintf("could not record the base of %s: %v", p.branch, err))
	}
	s.rememberFork(ctx, p.branch)
}

// openedHere reports whether a pull request is on record as that of a local branch.
func (s *session) openedHere(p *forge.Pull) bool {
	return s.record(p.Head.Branch).PullRequest == p.Number
}

// rememberFork makes the remote that OWNER:BRANCH named the branch's own. A plain
// run would otherwise push elsewhere, and open a second pull request. Plain git
// heeds the setting too, so a choice of the user's is never replaced.
func (s *session) rememberFork(ctx context.Context, branch string) {
	key := "branch." + branch + ".pushRemote"
	if !s.route.PushByOwner || s.repo.Config.PushRemote(branch) != "" || s.opts.NoPush {
		return
	}
	if err := s.repo.ChangeConfig(ctx, git.ConfigChange{Key: key, New: s.route.Push.Name}); err != nil {
		s.warn(fmt.Sprintf("could not set %s, so give --head next time too: %v", key, err))
		return
	}
	s.note(fmt.Sprintf("%s is pushed to %s from now on (%s)", branch, s.route.Push.Name, key))
}

// track gives a branch that was pushed an upstream, as push -u does. One that it has
// stays, unless that is the name that the branch has just left behind.
func (s *session) track(ctx context.Context, p proposal) {
	remote, upstream := s.repo.Config.Upstream(p.branch)
	if remote != "" && (p.leftName == "" || upstream != p.leftName) {
		return
	}
	section := "branch." + p.branch + "."
	err := s.repo.ChangeConfig(ctx,
		git.ConfigChange{Key: section + "merge", New: git.BranchPrefix + p.remote.Name},
		git.ConfigChange{Key: section + "remote", New: s.route.Push.Name})
	if err != nil {
		s.warnAbout(ctx, fmt.Errorf("could not make %s track %s: %w", p.branch, s.destination(p.remote.Name), err))
	}
}
