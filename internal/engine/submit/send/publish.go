// Package send publishes proposals: it pushes their branches, and creates or updates their pull requests.
package send

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/engine/submit/push"
	"github.com/git-zerg/git-zerg/internal/engine/submit/pushnote"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// The codes of the notices that sending gives.
const (
	codeUncommitted advice.Code = "uncommittedChanges"
	codeReopened    advice.Code = "lastPullClosed"
	codeNotDraft    advice.Code = "notADraft"
	codeWithinFork  advice.Code = "withinFork"
	codeTextKept    advice.Code = "textKept"
	codeBaseMoved   advice.Code = "baseMoved"
	codeParked      advice.Code = "pullParked"
	codeUnlinked    advice.Code = "stackUnlinked"
	codeTriage      advice.Code = "triageRefused"
	codeNotAsked    advice.Code = "reviewerNotAsked"
	codeComment     advice.Code = "notCommented"
	codeConflicts   advice.Code = "conflictsWithBase"
	codeBehind      advice.Code = "behindBase"
	codePushedAlong advice.Code = "pushedAlong"
	CodeStaleAbove  advice.Code = "staleAbove"
	codeNotRecorded advice.Code = "notRecorded"
	codePushRemote  advice.Code = "pushRemoteSet"
)

// Sender publishes batches on one server.
type Sender struct {
	Wishes
	Repo     *git.Repo
	Server   *connection.Connection
	Pusher   push.Pusher
	Log      *feedback.Log
	Commands feedback.Commands
}

// Delivery is how far one proposal has got.
type Delivery struct {
	feedback.Result
	// Pull is the pull request as it is now, and before is as it was found.
	Pull   *forge.Pull
	before forge.Pull
	// TextHeldBack means that the server's text was kept in place of some of ours.
	TextHeldBack bool

	push git.BranchPush // zero unless the branch was pushed
	// baseTip is where the push found or put the base, if it went to the base's repository.
	baseTip object.ID
	// pushInDoubt means that the push was interrupted, and may have gone through.
	pushInDoubt bool
}

// Publish pushes a batch, and creates or updates its pull requests. It returns a
// delivery for each proposal, after an error too.
func (s Sender) Publish(ctx context.Context, b Batch) ([]Delivery, error) {
	sent := b.Unsent(s.Wishes)
	s.warnOfUncommitted(ctx, b.Proposals)
	plan, err := s.Pusher.Plan(ctx, b.Offers())
	if err != nil {
		return sent, err
	}
	mover := &baseMover{srv: s.Server, repo: s.Repo, log: s.Log, emptied: b.Emptied}
	defer func() { mover.relink(ctx, sent) }()
	if err := s.pushSafely(ctx, mover, b, plan, sent); err != nil {
		return sent, err
	}
	defer func() {
		for i, p := range b.Proposals {
			s.remember(ctx, p.Offer, sent[i].Pull)
		}
	}()
	s.tellOfOthers(ctx, b, plan)

	for i, p := range b.Proposals {
		if !s.Server.IsFork() {
			sent[i].baseTip = cmp.Or(plan.NewTip(p.Base), plan.Seen[p.Base])
		}
		// This comes first, because a rerun after a failure would have no push to explain.
		if p.Open != nil && s.Comment && s.commentOnPush(ctx, p, sent[i]) {
			sent[i].Changes = []feedback.Change{feedback.ChangedComments}
		}
	}
	again := forge.NewReading(ctx)
	for i, p := range b.Proposals {
		// An editor or a pre-push hook can take minutes, in which people go on writing.
		if p.Open != nil && (s.Edited || len(plan.Pushes) > 0) {
			if sent[i].Pull, err = s.readAgain(again, p); err != nil {
				sent[i].Pull = p.Open
				return sent, err
			}
		}
	}
	if err := s.Pusher.Lock.Check(); err != nil {
		return sent, err
	}
	// All are created before any is updated, since each body of a stack lists them all.
	for i := range b.Proposals {
		if sent[i].Pull == nil {
			if sent[i], err = s.create(ctx, b.Placed(i, sent), sent[i]); err != nil {
				return sent, err
			}
		}
	}
	for i := range b.Proposals {
		if sent[i], err = s.update(ctx, mover, b.Placed(i, sent), sent[i]); err != nil {
			return sent, err
		}
	}
	for _, d := range sent {
		s.closeRetired(ctx, mover, d)
	}
	return sent, ctx.Err()
}

// readAgain returns a proposal's open pull request as it is now, or nil if it has none any more.
func (s Sender) readAgain(ctx context.Context, p Proposal) (*forge.Pull, error) {
	now, err := s.Server.OpenFrom(ctx, p.Open.Repo, p.Open.Head)
	if i := slices.IndexFunc(now, func(pull *forge.Pull) bool { return pull.Number == p.Open.Number }); i >= 0 {
		return now[i], err
	}
	return nil, err
}

// pushSafely pushes, with the pull requests that this would end out of the way.
// It notes in sent what moved.
func (s Sender) pushSafely(ctx context.Context, mover *baseMover, b Batch, plan push.Plan, sent []Delivery) error {
	if len(plan.Pushes) == 0 && len(b.Emptied) == 0 {
		return nil
	}
	reading := s.Server.SameReading(ctx)
	if s.Edited { // which may have taken minutes
		reading = forge.NewReading(ctx)
	}
	affected, err := mover.affected(reading, b.Proposals, plan)
	if err != nil {
		return err
	}
	parked, err := mover.park(ctx, affected, b.lowestBase(), plan)
	if err == nil && len(plan.Pushes) > 0 {
		s.awaitChecks(ctx, b, plan)
		err = s.Pusher.Push(ctx, plan)
	}
	inDoubt := err != nil && ctx.Err() != nil
	for i, p := range b.Proposals {
		moved := plan.To(p.Head)
		if d := &sent[i]; moved.New != "" && err == nil {
			d.push, d.Pushed, d.Forced = moved, true, moved.Force
			s.track(ctx, p.Offer)
		} else if moved.New != "" {
			d.pushInDoubt = inDoubt
		}
	}
	if err != nil {
		return mover.unpark(ctx, parked, err)
	}
	mover.warnOfLeftBehind(parked)
	return nil
}

// tellOfOthers names the lower branches that went along, and the pull requests that a forced push has left behind.
func (s Sender) tellOfOthers(ctx context.Context, b Batch, plan push.Plan) {
	for _, o := range b.Along {
		if plan.NewTip(o.Head) != "" {
			s.Log.Note(s.pushedAlong(o))
		}
	}
	offers := b.Offers()
	for _, o := range offers {
		for _, child := range o.Place.Children {
			offered := slices.ContainsFunc(offers, func(other offer.Offer) bool { return other.Branch == child.Name })
			if offered || !plan.To(o.Head).Force || child.Record.PullRequest == 0 || s.Server.IsFork() ||
				offer.KnownToHave(ctx, s.Repo, child.Remote.Tip, o.Tip) {
				continue
			}
			mend := []advice.Command{s.Commands.PR("--stack")}
			if child.Fork != o.Tip {
				mend = append(s.Commands.Sync(s.Commands.Subject), mend...)
			}
			s.Log.Warn(CodeStaleAbove.Noticef("%s, of %s, is now stale: it still has the old commits of %s",
				s.Server.Dialect.Ref(child.Record.PullRequest), child.Name, o.Branch).
				Next("to bring it up to date", mend...))
		}
	}
}

func (s Sender) pushedAlong(o offer.Offer) advice.Notice {
	if o.Open == nil {
		return codePushedAlong.Noticef("pushed %s too, since it is the base of a %s", o.Branch, s.Server.Dialect.Noun)
	}
	return codePushedAlong.Noticef("pushed %s (%s) too, since %s stands on it",
		o.Branch, s.Server.Ref(o.Open), s.Commands.Subject)
}

// commentOnPush explains a forced push to the reviewers, and reports whether it added a comment.
func (s Sender) commentOnPush(ctx context.Context, p Proposal, d Delivery) bool {
	if !d.Forced {
		if !s.Commands.Stack {
			s.Log.Note(codeComment.Noticef("no push was forced, so there is nothing to explain in a comment"))
		}
		return false
	}
	former := d.before.Base
	text, err := pushnote.Explain(ctx, s.Repo, s.Pusher.Refs, pushnote.Push{
		Old: d.push.Old, Range: p.Range, Base: p.Base, Trunk: []object.ID{p.Place.Trunk.Tip},
		FormerBase: []string{git.BranchPrefix + former, git.RemotePrefix + s.Pusher.Route.BaseRemote + "/" + former},
	})
	if err == nil {
		err = s.Server.Comment(ctx, d.Pull, text)
	}
	s.Log.WarnOf(ctx, codeComment, err)
	return err == nil
}

// warnOfUncommitted names the changes that the user may believe to be in the pull request.
func (s Sender) warnOfUncommitted(ctx context.Context, proposals []Proposal) {
	if !slices.ContainsFunc(proposals, func(p Proposal) bool { return p.Branch == s.Repo.Branch }) {
		return
	}
	if paths, _ := s.Repo.UncommittedPaths(ctx); len(paths) > 0 {
		s.Log.Warn(codeUncommitted.Noticef("uncommitted changes are not part of the %s: %s",
			s.Server.Dialect.Noun, phrase.Some(paths)))
	}
}

// IsUnderWay reports whether the run has changed, or may have changed, anything of this branch on the server.
func (d Delivery) IsUnderWay() bool {
	return d.Pushed || d.pushInDoubt || d.Outcome == feedback.Created || len(d.Changes) > 0 ||
		d.Pull != nil && d.Pull.Base != d.before.Base
}

// HowFar says how far a failed run got with one branch.
func (d Delivery) HowFar(noun string) string {
	done := "nothing was pushed"
	switch {
	case d.Pushed:
		done = "the branch was pushed"
	case d.pushInDoubt:
		done = "the push was cut short and may have gone through"
	}
	var changes []string
	for _, change := range d.Changes {
		changes = append(changes, string(change))
	}
	switch {
	case d.Outcome == feedback.Created:
		done += fmt.Sprintf("; the %s was created at %s", noun, d.URL)
	case len(changes) > 0:
		done += fmt.Sprintf("; %s has its new %s", d.URL, strings.Join(changes, ", "))
	case d.URL != "":
		done += fmt.Sprintf("; the %s is at %s", noun, d.URL)
	}
	if d.Pull != nil && d.Pull.Base != d.Base && (d.Pushed || d.Pull.Base != d.before.Base) {
		done += fmt.Sprintf(", and has yet to be moved from %s to %s", d.Pull.Base, d.Base)
	}
	return done
}
