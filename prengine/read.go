package prengine

import (
	"cmp"
	"context"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// offer is what a branch proposes, as read from the repository alone.
type offer struct {
	refs   git.Refs
	branch string
	tip    object.ID
	// tipBeforeTidy is set if Options.Tidy or Options.Sync moved the branch.
	tipBeforeTidy object.ID
	remote        git.RemoteBranch

	// base.Branch is the branch on the server that the pull request goes into.
	base git.Base
	rng  *git.Range
	// parent is the local name of the branch that this one builds on, and fork the last
	// of its commits that this one has. The base may differ, as after the parent has landed.
	parent string
	fork   object.ID
	// stale means that the branch starts with commits that are neither its own nor the
	// base's, such as those of a parent that has since been rewritten. rng leaves them out.
	stale bool
	// whole means that the user wants the commits of a lower branch described too.
	whole bool
	// baseWarnings are for the caller to give once the base is settled.
	baseWarnings []string
}

// isLocal is false for a branch that is only on the remote, which needs no push.
func (o offer) isLocal() bool { return o.refs[git.BranchPrefix+o.branch].ID != "" }

// read finds the branch's commits above the base that the server is expected to confirm.
func (s *session) read(ctx context.Context, refs git.Refs) (offer, error) {
	awaitRemote := git.Go(func() (git.RemoteBranch, error) {
		return s.repo.RemoteBranch(ctx, refs, s.route.Push.Name, s.branch), nil
	})
	o, err := s.readTip(refs, s.branch)
	if err == nil {
		o, err = s.onBase(ctx, o, s.opts.Base)
	}
	remote, _ := awaitRemote()
	o.remote = s.awayFromBase(o, remote)
	return o, err
}

func (s *session) readTip(refs git.Refs, branch string) (o offer, err error) {
	o = offer{refs: refs, branch: branch}
	if branch == s.repo.Branch {
		o.tip, err = refs.Tip(branch)
		return o, err
	}
	o.tip = cmp.Or(refs[git.BranchPrefix+branch].ID, refs[git.RemotePrefix+s.route.Push.Name+"/"+branch].ID)
	if o.tip == "" {
		err = failure.Usage.Errorf("unknown branch %q", branch).Hint("list the branches with `git branch -a`, or run `git fetch`")
	}
	return o, err
}

// awayFromBase returns remote, unless that is the branch's base or parent. A branch
// often tracks one of those, and push.default=upstream must not send it there.
func (s *session) awayFromBase(o offer, remote git.RemoteBranch) git.RemoteBranch {
	if remote.Name == o.base.Branch || remote.Name == o.parent {
		return git.RemoteBranch{Name: o.branch}
	}
	return remote
}

// tidy lets the caller rewrite the branch's own commits, and reads them again if it did.
func (s *session) tidy(ctx context.Context, o offer) (offer, error) {
	rewrite, base, onto := s.opts.Tidy, o.base.Name, o.rng.Base
	switch {
	case s.opts.Sync != nil:
		rewrite, onto = s.opts.Sync, o.base
	case rewrite == nil:
		return o, nil
	case o.stale:
		base = string(o.rng.Fork)
	}
	s.progress("")
	if err := rewrite(ctx, base); err != nil {
		return o, err
	}
	// A rewrite that took effect must be seen, and reported, even after Ctrl-C.
	ctx = context.WithoutCancel(ctx)
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return o, err
	}
	tip, err := refs.Tip(o.branch)
	if err != nil || tip == o.tip {
		return o, err
	}
	o.refs, o.tipBeforeTidy, o.tip = refs, o.tip, tip
	rng, err := s.repo.RangeOf(ctx, o.branch, o.tip, onto)
	o.rng = cmp.Or(rng, o.rng)
	if s.opts.Sync != nil && err == nil {
		o.stale, o.baseWarnings = false, nil
		if o.fork != "" {
			o.fork = rng.Fork
		}
	}
	return o, err
}
