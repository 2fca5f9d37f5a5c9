package offer

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// withRange adds the commits of a span to an offer, and refuses one that can be no pull request.
func withRange(ctx context.Context, f Facts, o Offer, s span) (_ Offer, err error) {
	base, err := rangeBase(ctx, f, o.Place, s)
	if err == nil {
		o.Range, err = f.Repo.RangeOf(ctx, o.Branch, o.Tip, base)
	}
	if err != nil {
		return o, err
	}
	o.SyncBase, o.TidyBase, o.withLower = base.Name, base.Name, s.withLower
	if s.isBelow {
		o.ParentCommit, o.SyncBase = s.start.Fork, o.Place.Trunk.Name
	}
	// That a parent has landed is no reason to edit the body.
	if fork := o.Place.Stored.Fork; o.ParentCommit == "" && o.Open != nil && o.Open.Base == o.Base &&
		compose.ForkAmong(o.Open.Body, []object.ID{fork}) != "" && !slices.Contains(o.Range.IDs, fork) &&
		KnownToHave(ctx, f.Repo, o.Tip, fork) {
		o.ParentCommit = fork
	}
	if s.parent != nil {
		o.IntoParent, o.Parent, o.SyncBase = true, s.parent.Name, s.parent.Name
	}
	switch {
	case s.withLower:
		o.standsOn = o.SyncBase
	case !s.isBelow && f.Base == "" && o.Open != nil && o.Place.Stored.PullRequest == o.Open.Number &&
		o.Place.Trunk != f.Snapshot.Trunk:
		o.keepsRecord = true
	case !s.isBelow:
		o.standsOn = base.Branch
	case s.start != o.Place && len(o.Place.Commits) > 0:
		o.TidyBase = o.Place.ParentName() // a tidy stays in its branch
	case leavesOut(f, o, s):
		o.TidyBase = string(o.Range.Fork)
	case f.unpushedTrunk(o) != "":
		o.TidyBase = o.Place.Trunk.Label()
	}
	return o, check(f, o, base)
}

// rangeBase returns what the offer is compared with. That is the snapshot's answer, unless the base is elsewhere.
func rangeBase(ctx context.Context, f Facts, b *stack.Branch, s span) (base git.Base, err error) {
	if s.isBelow {
		base = b.BaseInto(s.into, s.start)
	} else if base, err = baseElsewhere(ctx, f, b, s); err != nil {
		return base, err
	}
	// A fork's main, offered to its parent's, is compared with the server's alone.
	if theirs := f.Route.BaseTip(f.Refs, s.into); theirs != "" && base.Branch == b.Name && f.FromFork {
		base.Name, base.Remote = f.Route.BaseRemote+"/"+s.into, f.Route.BaseRemote
		base.Tips = append([]object.ID{theirs}, b.MergedInto(s.into)...)
	}
	return base, nil
}

// baseElsewhere is for a base that the branch does not stand on, and of which the snapshot knows nothing.
func baseElsewhere(ctx context.Context, f Facts, b *stack.Branch, s span) (git.Base, error) {
	base, err := f.Repo.ResolveBase(ctx, f.Refs, s.named)
	if err != nil && s.named != f.Base && f.Pulls != nil {
		err = fmt.Errorf("on the server, the base is %s: %w", s.named, err)
	}
	if b.Parent == nil && b.Fork != "" {
		base.Tips = append(base.Tips, b.Fork)
	}
	if theirs := f.Route.BaseTip(f.Refs, s.into); theirs != "" {
		base.Tips = append(base.Tips, theirs)
	}
	base.Tips = append(base.Tips, b.MergedInto(s.into)...)
	return base, err
}

// leavesOut reports whether the server will show commits that the range leaves out.
func leavesOut(f Facts, o Offer, s span) bool {
	b := o.Place
	return f.isStale(s.start) || s.start.Parent != s.parent || b.Landed.Through != "" || b.MergedThrough != ""
}

func check(f Facts, o Offer, base git.Base) error {
	switch asked := f.Pulls != nil; {
	case len(o.Range.IDs) == 0:
		return failure.Failed.Errorf("%s has no commits that %s lacks, so %w", o.Branch, base.Name,
			compose.ErrNoCommits).
			Hint("commit your work first, or name another base with --base BRANCH")
	case asked && base.Branch == "":
		return failure.Usage.Errorf("the base of a %s must be a branch, and %q is not one", f.Route.Dialect.Noun,
			base.Name).
			Hint("name one with --base BRANCH")
	case asked && o.Base == o.Head && !f.FromFork:
		return failure.Usage.Errorf("%s is the base branch, and cannot be merged into itself", o.Head).
			With(feedback.NewBranch())
	}
	return nil
}
