package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// After a squash or a rebase merge the base has none of the branch's commits, and
// this clone may not even have fetched it. But the server knows what was merged.

// mergedTip returns the last commit that a merged pull request took. It is empty if
// another base is wanted now, or if this clone does not have the commit.
func (s *session) mergedTip(ctx context.Context, o offer, merged *forge.Pull) (object.ID, error) {
	wanted := cmp.Or(s.opts.Base, stack.ConfiguredBase(s.repo.Config, o.branch))
	if intoParent := o.fork != "" && merged.Base == o.base.Branch; wanted != "" && !intoParent {
		if base, err := s.repo.ResolveBase(ctx, o.refs, wanted); err != nil || base.Branch != merged.Base {
			return "", nil //nolint:nilerr // a base that is not there is reported once it is needed
		}
	}
	return s.commitOf(ctx, merged)
}

// commitOf returns a pull request's head commit, or "" if this clone does not have it.
func (s *session) commitOf(ctx context.Context, p *forge.Pull) (object.ID, error) {
	if id := p.Commit(); id != "" {
		return s.repo.ResolveCommit(ctx, string(id))
	}
	return "", nil
}

// reportLanded gives the result for a branch that has been merged whole.
func (s *session) reportLanded(ctx context.Context, p proposal) Result {
	if record := s.record(p.branch); !s.isStacked(p.offer) {
		record.Parent, record.PullBase = "", ""                                  // they were the merged pull request's
		_ = s.repo.ChangeConfig(ctx, record.Changes(s.repo.Config, p.branch)...) // the next run tries again
	}
	s.warn(fmt.Sprintf("%s was merged, and %s has no commits since; nothing was pushed or sent", s.ref(p.merged), p.branch))
	r := s.result(p)
	r.Outcome, r.Base, r.Title, r.Body = Unchanged, p.merged.Base, p.merged.Title, p.merged.Body.String()
	s.show(&r, p.merged)
	return r
}

// withoutMerged leaves out the commits that an earlier pull request of the branch took.
func (s *session) withoutMerged(ctx context.Context, o offer, l lookup) (offer, error) {
	if l.mergedTip == o.tip || !slices.Contains(o.rng.IDs, l.mergedTip) || l.pull != nil && l.merged.Base != l.pull.Base {
		return o, nil
	}
	if l.pull == nil {
		o.baseWarnings = append(o.baseWarnings, fmt.Sprintf("the commits up to %s were merged in %s, and will be shown again; to drop them, run: %s",
			l.mergedTip.Short(), s.ref(l.merged), s.syncCommand(o.branch)))
	}
	return s.without(ctx, o, l.mergedTip)
}

// landedParent is the pull request by which a branch's parent was merged.
type landedParent struct {
	*forge.Pull
	tip object.ID // empty if this clone does not have it
}

// landedParent asks whether the named parent has been merged, and returns nil if not.
func (s *session) landedParent(ctx context.Context, srv *server, refs git.Refs, name string) (*landedParent, error) {
	if name == "" || name == srv.repo.DefaultBranch || name == s.repo.Config.Setting("base") || stack.IsLongLived(s.repo.Config, name) {
		return nil, nil
	}
	found, err := s.pullsOf(ctx, srv, refs, name)
	merged := found.Merged
	if err != nil || len(found.Open) > 0 || merged == nil {
		return nil, err
	}
	tip, err := s.commitOf(ctx, merged)
	// The name may have been used again since, or the parent may have gained commits.
	local := refs[git.BranchPrefix+name].ID
	whole := local == "" || tip == "" && s.record(name).PullRequest == merged.Number
	if !whole && tip != "" {
		whole, err = s.repo.Contains(ctx, []object.ID{tip}, local)
	}
	if !whole || err != nil {
		return nil, err
	}
	return &landedParent{merged, tip}, nil
}

// afterLanding leaves a landed parent's commits out of an offer, and says to sync.
func (s *session) afterLanding(ctx context.Context, o offer, parent *landedParent) (offer, error) {
	o, err := s.without(ctx, o, o.fork, parent.tip)
	cause := fmt.Sprintf("%s was merged in %s", o.parent, s.ref(parent.Pull))
	if o.stale {
		o.baseWarnings = []string{s.staleWarning(o, cause)}
	} else if o.base.Branch == parent.Head.Branch {
		o.baseWarnings = []string{fmt.Sprintf("%s; to move %s onto %s, run: %s", cause, o.branch, parent.Base, s.syncCommand(o.branch))}
	}
	return o, err
}
