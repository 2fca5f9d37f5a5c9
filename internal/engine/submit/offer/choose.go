package offer

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Choice is what a run offers.
type Choice struct {
	// Offers come parents first, and have the subject among them.
	Offers []Offer
	// Along are lower branches that have to be pushed too.
	Along []Offer
	// Emptied are the user's open pull requests whose branches have no commits left.
	Emptied []*forge.Pull
	Notices []advice.Notice
}

// Branches lists those that a run offers, parents first: the subject or, for a stack, all
// of its stack and the stacks that have left it as their parent landed.
func Branches(s *stack.Snapshot, wholeStack bool) []*stack.Branch {
	if !wholeStack {
		return []*stack.Branch{s.Subject}
	}
	branches := s.Subject.Stack()
	for i := 0; i < len(branches); i++ {
		if b := branches[i]; b.Landed.Whole || len(b.Commits) == 0 {
			for _, child := range s.FormerChildren(b, stack.TieByPull) {
				if !slices.Contains(branches, child) {
					branches = append(branches, child.AndAbove()...)
				}
			}
		}
	}
	return branches
}

// Choose makes the offers.
func Choose(ctx context.Context, f Facts) (choice Choice, err error) {
	reordered := isReordered(f)
	if reordered {
		notice := codeReordered.Noticef(
			"the branches of %s's stack are in another order now, so their %ss have to move together",
			f.Commands.Subject, f.Route.Dialect.Noun).Next("", f.Commands.PR("--stack"))
		if f.Pulls != nil {
			return choice, failure.Failed.Errorf("%s", notice.Message).With(notice.Hints...)
		}
		choice.Notices = append(choice.Notices, notice) // a preview shows the place that it is to get
	}
	var stale []string
	for _, b := range Branches(f.Snapshot, f.Commands.Stack) {
		o, span := f.plain(b), spanOf(f, b)
		if reordered {
			span = naturalSpan(f, b)
		}
		o.Base, o.Beyond = span.into, IsBeyond(b, f.Commands.Upto)
		if o.Skip, o.LandedBy = whySkipped(f, b, span); o.Skip == "" {
			if o, err = withRange(ctx, f, o, span); err != nil {
				return choice, err
			}
		}
		switch {
		case o.Skip == "" && !f.Commands.Stack:
			o.Notices, choice.Along = noticesOf(f, o, span), along(f, span)
		case o.Skip == "" && f.isStale(b):
			stale = append(stale, b.Name)
		case o.Skip != "" && !o.Beyond && len(b.Commits) == 0 && o.Open != nil && o.Local && !f.NoPush &&
			b.Stored.PullRequest == o.Open.Number:
			choice.Emptied = append(choice.Emptied, o.Open)
		}
		choice.Offers = append(choice.Offers, o)
	}
	if f.Commands.Stack {
		choice.Along = closedBases(f, choice.Offers)
	}
	if len(stale) > 0 {
		choice.Notices = append(choice.Notices, codeStale.Noticef(
			"a parent has moved or been merged under %s; the text leaves out its old commits",
			strings.Join(stale, ", ")).
			Next("to drop them", f.Commands.Sync(f.Commands.Subject)...))
	}
	return choice, checkMovesWithoutPush(f, choice.Offers)
}

// along lists the user's lower branches whose pull requests would show another history
// than the one on which the subject stands, as after a sync.
func along(f Facts, s span) (offers []Offer) {
	if f.NoPush || f.FromFork || s.parent == nil || s.parent != s.start.Parent {
		return nil
	}
	for b := s.start; b.Parent != nil && b.Fork == b.Parent.Tip && b.Parent.Movable(); b = b.Parent {
		if f.IsElsewhere(b.Parent) {
			break
		}
		o := f.plain(b.Parent)
		if o.Open != nil && o.Open.Commit() != o.Tip && o.Place.Remote.Tip != o.Tip && len(o.Place.Commits) > 0 {
			o.Base = o.Open.Base
			offers = slices.Insert(offers, 0, o)
		}
	}
	return offers
}

// closedBases lists the branches whose pull requests stay closed, but which others are into.
// Without a push, those would show the commits of their base too.
func closedBases(f Facts, offers []Offer) (bases []Offer) {
	for _, o := range offers {
		isBase := slices.ContainsFunc(offers, func(above Offer) bool {
			return above.Skip == "" && above.Base == o.Head
		})
		mayPush := !f.NoPush && o.Local && o.Place.Movable() && !f.IsElsewhere(o.Place)
		if o.Skip != "" && isBase && mayPush && staysClosed(f, o.Place) {
			bases = append(bases, o)
		}
	}
	return bases
}

// checkMovesWithoutPush refuses to change bases by a stack that the server does not
// have: there, the new base may contain the head.
func checkMovesWithoutPush(f Facts, offers []Offer) error {
	isSent := func(o Offer) bool { return o.Skip == "" && o.Open != nil }
	moves := slices.ContainsFunc(offers, func(o Offer) bool { return isSent(o) && o.Open.Base != o.Base })
	unpushed := slices.IndexFunc(offers, func(o Offer) bool { return isSent(o) && o.Open.Commit() != o.Tip })
	if !f.Commands.Stack || !f.NoPush || !moves || unpushed < 0 {
		return nil
	}
	return failure.Usage.Errorf("the bases cannot change while the server has another %s", offers[unpushed].Branch).
		Next("to push it too", f.Commands.Again())
}
