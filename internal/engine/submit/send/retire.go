package send

import (
	"context"
	"slices"
	"strconv"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/sanitize"
)

const (
	codeClosed advice.Code = "pullRequestClosed"
)

// closeRetired closes the pull requests of the branches that `stack edit` has folded or dropped. It comes
// last, when the server has their commits elsewhere. Their branches stay there, so each can be opened again.
func (s Sender) closeRetired(ctx context.Context, mover *baseMover, heir Delivery) {
	retired := stack.RetiredWith(s.Repo.Config, heir.Branch)
	var later []stack.Retired
	for _, r := range retired {
		if done, err := s.retire(ctx, mover, r, heir); !done {
			s.Log.WarnOf(ctx, advice.PullStaysOpen, err)
			later = append(later, r)
		}
	}
	if len(later) < len(retired) {
		change := stack.RetiredChange(s.Repo.Config, heir.Branch, later)
		s.Log.WarnOf(ctx, codeNotRecorded, s.Repo.ChangeConfig(ctx, change))
	}
}

// retire reports whether the matter is settled. If it is not, a later run looks again.
func (s Sender) retire(ctx context.Context, mover *baseMover, r stack.Retired, heir Delivery) (done bool, _ error) {
	if s.Pusher.Refs[git.BranchPrefix+r.Branch].ID != "" { // the user has brought it back
		return true, nil
	}
	found, err := s.Server.Pull(ctx, s.Server.Repo.Name, r.PullRequest)
	if err != nil {
		return forge.ReasonOf(err) == forge.NotFound, err
	}
	p := found.Pull
	stays := func(why string) advice.Notice {
		return advice.PullStaysOpen.Noticef("%s, of %s, stays open: %s", s.Server.Ref(p), r.Branch, why)
	}
	leaveIt := advice.Remark("if it is of no more use, close it at %s", p.URL)
	switch {
	case p.State != forge.Open:
		return true, nil
	case !s.Server.IsOwn(ctx, p):
		s.Log.Warn(stays("it is not known to be yours").With(leaveIt))
		return true, nil
	case p.Commit() != r.Tip:
		s.Log.Warn(stays("it has commits that you never had").
			Next("to get them", advice.Zerg("checkout", strconv.Itoa(p.Number))))
		return true, nil
	case !s.Commands.Stack || s.Pusher.Disabled:
		s.Log.Note(stays("its branch is gone here").Next("to close it", s.Commands.PR("--stack")))
		return false, nil
	}
	if p.Head.Repo.Equal(s.Server.Repo.Name) {
		children, err := s.Server.PullsInto(ctx, s.Server.Repo.Name, p.Head.Branch)
		if err != nil {
			return false, err
		}
		if other := firstNotRetired(children, stack.RetiredWith(s.Repo.Config, heir.Branch)); other != nil {
			s.Log.Warn(stays(s.Server.Ref(other) + " still goes into it"))
			return false, nil
		}
	}
	fate, line := "was dropped", "Closed, as this branch was dropped from its stack."
	if r.Folded {
		fate, line = "is now part of "+heir.Ref, "Closed, as its commits are now part of "+heir.Ref+"."
	}
	if err := mover.edit(ctx, p, forge.Edit{Close: true}); err != nil {
		return false, err
	}
	s.Log.Note(codeClosed.Noticef("closed %s, as %s %s", s.Server.Ref(p), r.Branch, fate))
	text, err := sanitize.NewBody(line)
	if err == nil {
		err = s.Server.Comment(ctx, p, text)
	}
	s.Log.WarnOf(ctx, codeComment, err)
	return true, nil
}

func firstNotRetired(pulls []*forge.Pull, retired []stack.Retired) *forge.Pull {
	for _, p := range pulls {
		if !slices.ContainsFunc(retired, func(r stack.Retired) bool { return r.PullRequest == p.Number }) {
			return p
		}
	}
	return nil
}
