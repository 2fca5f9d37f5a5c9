package prengine

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// mergeability asks the server how a pull request stands to its base, and warns
// if it needs a sync. Nobody asked for this, so a server that cannot say is no problem.
func (s *session) mergeability(ctx context.Context, srv *server, p proposal, pull *forge.Pull) Mergeability {
	state, _ := srv.Mergeability(ctx, pull)
	switch state {
	case forge.Conflicts:
		s.warn(fmt.Sprintf("%s conflicts with %s; to resolve that, run: %s", s.ref(pull), pull.Base, s.syncCommand(p.branch)))
		return MergeConflicts
	case forge.Behind:
		s.warn(fmt.Sprintf("%s is behind %s; to catch up, run: %s", s.ref(pull), pull.Base, s.syncCommand(p.branch)))
		return MergeBehind
	case forge.Clean:
		return MergeClean
	}
	return ""
}

// warnOfUncommitted names the changes that the user may believe to be in the pull request.
func (s *session) warnOfUncommitted(ctx context.Context, proposals []proposal) {
	if !slices.ContainsFunc(proposals, func(p proposal) bool { return p.branch == s.repo.Branch }) {
		return
	}
	if paths, _ := s.repo.UncommittedPaths(ctx); len(paths) > 0 {
		s.warn(fmt.Sprintf("uncommitted changes are not part of the %s: %s", s.noun(), phrase.Some(paths)))
	}
}
