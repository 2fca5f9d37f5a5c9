package prengine

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// onBase reads the offer's commits above the named base or, without a name, above
// the one that package stack gives the branch.
func (s *session) onBase(ctx context.Context, o offer, name string) (offer, error) {
	base, err := stack.BaseOf(ctx, s.repo, o.refs, o.branch, name)
	if err != nil {
		return o, err
	}
	o.base, o.parent, o.fork, o.stale, o.baseWarnings = s.withServerCopy(o, base.Base), base.Branch, base.Fork, base.Stale, nil
	if name == "" && base.Stale {
		o.parent = s.record(o.branch).Base() // which may be gone
	}
	if o.rng, err = s.repo.RangeOf(ctx, o.branch, o.tip, o.base); err != nil {
		return o, err
	}
	if o.fork == "" {
		if o, err = s.withUnpushedBase(ctx, o); err != nil {
			return o, err
		}
	} else if s.isStacked(o) && o.parent == base.Branch {
		o.base.Branch = s.repo.RemoteBranch(ctx, o.refs, s.route.BaseRemote, base.Branch).Name
	}
	if parentTip := o.refs[git.BranchPrefix+o.parent].ID; o.stale {
		o.baseWarnings = []string{s.staleWarning(o, o.parent+" has been rewritten or merged")}
	} else if s.isStacked(o) && parentTip != "" && parentTip != o.fork {
		o.baseWarnings = []string{fmt.Sprintf("%s has commits that %s lacks; to catch up, run: %s", o.parent, o.branch, s.syncCommand(o.branch))}
	}
	return o, o.checkCommits()
}

func (o offer) checkCommits() error {
	if len(o.rng.IDs) > 0 {
		return nil
	}
	return failure.Failed.Errorf("%s has no commits that %s lacks, so %w", o.branch, o.base.Name, compose.ErrNoCommits).
		Hint("commit your work first, or name another base with --base BRANCH")
}

// withServerCopy adds what the route knows of a base: its tip in the receiving repository.
func (s *session) withServerCopy(o offer, base git.Base) git.Base {
	switch theirs := s.serverCopy(o.refs, base.Branch); {
	case theirs == "":
	case base.Branch == o.branch && s.route.IsFork(): // a fork's main, offered to its parent's
		base.Name, base.Remote, base.Tips = s.route.BaseRemote+"/"+base.Branch, s.route.BaseRemote, []object.ID{theirs}
	case !slices.Contains(base.Tips, theirs):
		base.Tips = append(slices.Clip(base.Tips), theirs)
	}
	return base
}

// serverCopy returns a branch's tip in the receiving repository, as last fetched.
func (s *session) serverCopy(refs git.Refs, branch string) object.ID {
	return refs[git.RemotePrefix+s.route.BaseRemote+"/"+branch].ID
}

// withUnpushedBase takes in the commits that were made on the local base and never
// pushed. The pull request will show them, so the text has to describe them.
func (s *session) withUnpushedBase(ctx context.Context, o offer) (offer, error) {
	local, theirs := o.refs[git.BranchPrefix+o.base.Branch].ID, s.serverCopy(o.refs, o.base.Branch)
	if theirs == "" || local == theirs || !slices.Contains(o.base.Tips, local) {
		return o, nil
	}
	pushed := o.base
	pushed.Name = s.route.BaseRemote + "/" + o.base.Branch
	pushed.Tips = slices.DeleteFunc(slices.Clone(pushed.Tips), func(id object.ID) bool {
		return id == local && id != o.refs[git.RemotePrefix+s.route.Push.Name+"/"+o.base.Branch].ID
	})
	if has, err := s.repo.Contains(ctx, pushed.Tips, o.rng.Fork); has || err != nil {
		return o, err
	}
	rng, err := s.repo.RangeOf(ctx, o.branch, o.tip, pushed)
	if err != nil {
		return o, err
	}
	if len(o.rng.IDs) > 0 { // otherwise they are just what the user means to propose
		o.baseWarnings = []string{fmt.Sprintf("the branch starts from commits of %s that %s lacks, so they are part of the %s", o.base.Branch, pushed.Name, s.noun())}
	}
	o.base, o.rng = pushed, rng
	return o, nil
}

// without leaves the history of some commits out of an offer. Those that the branch
// does not have change nothing.
func (s *session) without(ctx context.Context, o offer, commits ...object.ID) (offer, error) {
	commits = slices.DeleteFunc(commits, func(id object.ID) bool { return !slices.Contains(o.rng.IDs, id) })
	if len(commits) == 0 {
		return o, nil
	}
	base := o.rng.Base
	base.Tips = slices.Concat(base.Tips, commits)
	rng, err := s.repo.RangeOf(ctx, o.branch, o.tip, base)
	if err == nil {
		o.rng, o.stale = rng, true
	}
	return o, err
}

func (s *session) staleWarning(o offer, cause string) string {
	return fmt.Sprintf("%s, and %s still has its old commits; the text leaves them out, and to drop them, run: %s", cause, o.branch, s.syncCommand(o.branch))
}

func (s *session) record(branch string) stack.Record { return stack.Recorded(s.repo.Config, branch) }
