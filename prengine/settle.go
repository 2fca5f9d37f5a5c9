package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// onSettledBase lets the server correct a base that was only assumed. Whatever it
// says, the commits of a parent, or of an earlier pull request, stay out of the text.
func (s *session) onSettledBase(ctx context.Context, srv *server, p proposal) (o offer, err error) {
	if o = p.offer; s.opts.Base == "" {
		if o, err = s.onServersBase(ctx, srv, p); err != nil {
			return o, err
		}
	}
	if o, err = s.withoutLower(ctx, srv, o); err != nil {
		return o, err
	}
	if s.opts.Base == "" {
		if o, err = s.withoutStampedParent(ctx, o, p.pull); err != nil {
			return o, err
		}
	}
	if o, err = s.withoutMerged(ctx, o, p.lookup); err != nil {
		return o, err
	}
	switch {
	case o.base.Branch == "":
		return o, failure.Usage.Errorf("the base of a %s must be a branch, and %q is not one", s.noun(), o.base.Name).Hint("name one with --base BRANCH")
	case o.base.Branch == o.remote.Name && !srv.isFork():
		return o, failure.Usage.Errorf("%s is the base branch, and cannot be merged into itself", o.remote.Name).
			Hint("move your commits to a new branch with `git switch -c NAME`")
	}
	return o, o.checkCommits()
}

func (s *session) onServersBase(ctx context.Context, srv *server, p proposal) (offer, error) {
	o, record := p.offer, s.record(p.branch)
	if reordered, err := s.isReordered(ctx, o); err != nil {
		return o, err
	} else if reordered && p.pull != nil {
		return o, failure.Failed.Errorf("the branches of %s's stack are in another order now, so their %ss have to move together", o.branch, s.noun()).
			Hint("run: %s", s.prCommand("--stack"))
	}
	landed, err := s.landedParent(ctx, srv, o.refs, record.Base())
	if err != nil {
		return o, err
	}
	want := s.wantedBase(srv, p, landed)
	if want != o.base.Branch {
		if o, err = s.switchBase(ctx, o, want); err != nil {
			return o, err
		}
	}
	switch {
	case landed != nil:
		o.parent, o.fork = record.Base(), cmp.Or(p.fork, record.Fork)
		return s.afterLanding(ctx, o, landed)
	case p.pull != nil && want != p.base.Branch && p.fork != "" && s.standsOn(p.parent, want, srv):
		return s.awaitingPlace(ctx, o, p.offer, s.ref(p.pull), srv.isFork())
	}
	return o, err
}

// awaitingPlace leaves the parent's commits out of a pull request that is into a base further
// down: it has yet to get its place in the stack, or was parked by a run that failed.
func (s *session) awaitingPlace(ctx context.Context, o, onParent offer, ref string, fromFork bool) (offer, error) {
	o, err := s.without(ctx, o, onParent.fork)
	if o.stale {
		o.parent, o.fork = onParent.parent, onParent.fork
		o.baseWarnings = []string{fmt.Sprintf("%s is into %s, but %s builds on %s, whose commits the text leaves out; %s",
			ref, o.base.Branch, o.branch, o.parent, s.placeChoices(o, fromFork))}
	}
	return o, err
}

// placeChoices gives the ways out for a pull request that shows its parent's commits.
func (s *session) placeChoices(o offer, fromFork bool) string {
	choices := fmt.Sprintf("`%s` describes them too", s.prCommand("--base "+phrase.Quote(o.base.Branch)))
	if !fromFork {
		choices += fmt.Sprintf(", and `%s` moves it onto %s", s.prCommand("--stack"), o.parent)
	}
	return choices
}

// withoutStampedParent leaves out a parent's commits that only the pull request's
// body tells of, as in a workflow's checkout, which has no records and no reflogs.
func (s *session) withoutStampedParent(ctx context.Context, o offer, pull *forge.Pull) (offer, error) {
	if pull == nil || s.record(o.branch).Fork != "" {
		return o, nil
	}
	fork := compose.ForkAmong(pull.Body, o.rng.IDs)
	if fork == "" || fork == o.tip {
		return o, nil
	}
	o.fork, o.baseWarnings = fork, []string{s.staleWarning(o, "the branch's parent has been rewritten or merged")}
	return s.without(ctx, o, fork)
}

// wantedBase picks the branch that the pull request is to go into.
func (s *session) wantedBase(srv *server, p proposal, landed *landedParent) string {
	record, configured := s.record(p.branch), stack.ConfiguredBase(s.repo.Config, p.branch)
	if p.pull != nil {
		// An open one keeps its base, unless a sync has since taken the branch off it.
		movedHere := record.PullBase == p.pull.Base && record.Parent != "" && record.Parent == p.parent
		if movedHere && landed == nil && !s.standsOn(p.parent, p.pull.Base, srv) {
			return p.base.Branch
		}
		return p.pull.Base
	}
	switch {
	case landed != nil:
		return landed.Base
	case record.Parent != "" && record.Parent != record.PullBase: // found by a sync or a split
		return p.base.Branch
	case configured == "" && s.isStacked(p.offer):
		return p.base.Branch
	}
	return cmp.Or(configured, srv.repo.DefaultBranch, p.base.Branch)
}

// isStacked reports whether the branch has commits of a parent that is itself to be merged.
func (s *session) isStacked(o offer) bool {
	return o.fork != "" && !stack.IsLongLived(s.repo.Config, o.parent)
}

// switchBase reads the commits again, above a base that this clone may lack.
func (s *session) switchBase(ctx context.Context, o offer, base string) (_ offer, err error) {
	if s.opts.FetchBase != nil {
		if err := s.opts.FetchBase(ctx, base); err != nil {
			return o, err
		}
		if o.refs, err = s.repo.Refs(ctx); err != nil {
			return o, err
		}
	}
	if o, err = s.onBase(ctx, o, base); err != nil {
		err = fmt.Errorf("on the server, the base is %s: %w", base, err)
	}
	return o, err
}

// ancestors lists a branch's recorded parent, that one's parent, and so on.
func (s *session) ancestors(branch string) (names []string) {
	for name := s.record(branch).Base(); name != "" && !slices.Contains(names, name); name = s.record(name).Base() {
		names = append(names, name)
	}
	return names
}

// standsOn reports whether the records put a branch somewhere above base.
func (s *session) standsOn(branch, base string, srv *server) bool {
	trunk := cmp.Or(s.repo.Config.Setting("base"), srv.repo.DefaultBranch)
	return branch != trunk && base == trunk || slices.Contains(s.ancestors(branch), base)
}

// isReordered reports whether the branch has changed places with another of its stack,
// by plain git. The records then no longer tell which commits are whose.
func (s *session) isReordered(ctx context.Context, o offer) (bool, error) {
	parent := s.record(o.branch).Base()
	if parentTip := o.refs[git.BranchPrefix+parent].ID; parentTip != "" && parent != o.parent && !stack.IsLongLived(s.repo.Config, parent) {
		return s.repo.Contains(ctx, []object.ID{parentTip}, o.tip)
	}
	for _, ref := range o.refs.Under(git.BranchPrefix) {
		name, tip := strings.TrimPrefix(ref, git.BranchPrefix), o.refs[ref].ID
		if tip == o.tip || !slices.Contains(o.rng.IDs, tip) || !slices.Contains(s.ancestors(name), o.branch) {
			continue
		}
		// A child that was folded into the branch still stands where it stood.
		if folded, err := s.repo.Contains(ctx, []object.ID{tip}, s.record(name).Fork); !folded {
			return err == nil, err
		}
	}
	return false, nil
}
