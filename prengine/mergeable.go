package prengine

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// mergeability finds out how a pull request stands to its base, and warns if it needs
// a sync. A server takes a while to judge a push, so the commits themselves come first.
// Nobody asked for this, so a server that cannot say is no problem.
func (s *session) mergeability(ctx context.Context, srv *server, p proposal, d delivery) Mergeability {
	tip := p.tip
	if !s.isPushed(p.offer) {
		tip = d.pull.Commit()
	}
	if s.isKnownToHave(ctx, tip, d.baseTip) {
		return MergeClean
	}
	state, _ := srv.Mergeability(ctx, d.pull, string(tip))
	switch {
	case state == forge.Unknown:
		return ""
	case state == forge.Clean || d.baseTip == "" && s.hasBaseTip(ctx, p.refs, tip, d.pull.Base):
		return MergeClean
	case state == forge.Conflicts:
		s.warn(fmt.Sprintf("%s conflicts with %s; to resolve that, run: %s", s.ref(d.pull), d.pull.Base, s.syncCommand(p.branch)))
		return MergeConflicts
	}
	s.warn(fmt.Sprintf("%s is behind %s; to catch up, run: %s", s.ref(d.pull), d.pull.Base, s.syncCommand(p.branch)))
	return MergeBehind
}

// hasBaseTip is for a base that no push has looked at. The fetched copy may be old,
// so the remote has the last word.
func (s *session) hasBaseTip(ctx context.Context, refs git.Refs, tip object.ID, base string) bool {
	if !s.isKnownToHave(ctx, tip, s.serverCopy(refs, base)) {
		return false
	}
	tips, _ := s.repo.RemoteTips(ctx, git.Remote{Name: s.route.BaseRemote}, base)
	return s.isKnownToHave(ctx, tip, tips[base])
}

// isKnownToHave is false also if either commit is empty, or is not in this clone.
func (s *session) isKnownToHave(ctx context.Context, tip, commit object.ID) bool {
	if tip == "" || commit == "" {
		return false
	}
	has, _ := s.repo.Contains(ctx, []object.ID{tip}, commit)
	return has
}
