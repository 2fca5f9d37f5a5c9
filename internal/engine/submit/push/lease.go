package push

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/remotecopy"
)

// A forced push carries a lease: it goes through only if the remote branch is still
// at the commit that we saw. That commit must hold nothing that the push would lose.
//
//	a ─ b          what you pushed, and have since rewritten into a'
//	     ╲
//	      c        the remote's tip: a colleague's commit
//	a'             yours: refused, since c would be lost
//	a' ─ c'        yours after a sync or a cherry-pick: forced, with a lease on c
//
// The remote-tracking branch proves nothing, since any fetch moves it to c.

// mustForce reports whether the push has to overwrite the remote's tip, and fails if it may not.
func (p Pusher) mustForce(ctx context.Context, o offer.Offer, theirs object.ID) (bool, error) {
	if theirs == "" {
		return false, nil
	}
	fastForward, err := p.Repo.Contains(ctx, []object.ID{o.Tip}, theirs)
	if err != nil {
		return false, err
	}
	remote, err := p.compare(ctx, o, theirs)
	if err != nil {
		return false, err
	}
	if err := remote.Questions.Ask(o.Branch, p.Destination(o.Head), p.answer(o)); err != nil {
		return false, err
	}
	if !remote.known || remote.Any() {
		return false, p.refuseLoss(o, theirs, remote.Theirs)
	}
	if !fastForward {
		if err := p.checkOwner(ctx, o, theirs, remote.landed); err != nil {
			return false, err
		}
	}
	return !fastForward, nil
}

// remoteWork is what others have done to a remote branch.
type remoteWork struct {
	remotecopy.Theirs
	// known is false if this clone lacks the remote's tip.
	known bool
	// landed means that the trunk has all of it, as when a name is used again after a squash merge.
	landed bool
}

// compare looks at the tip that the remote has now, which may be newer than the snapshot's.
func (p Pusher) compare(ctx context.Context, o offer.Offer, theirs object.ID) (remoteWork, error) {
	if found, err := p.Repo.ResolveCommit(ctx, string(theirs)); found == "" {
		return remoteWork{}, err
	}
	d := o.Place.Divergence(theirs)
	if o.Range != nil {
		d.Base = slices.Concat(d.Base, o.Range.Base.Tips)
	}
	if o.TipBeforeTidy != "" { // there may be no reflog
		d.Tips = append(d.Tips, o.TipBeforeTidy)
	}
	if o.Head != o.Place.Remote.Name { // it has just left a former name behind
		d.Tracking = ""
	}
	store, done := odb.NewForReading(ctx, p.Repo)
	defer done()
	missing, err := remotecopy.Compare(ctx, p.Repo, store, d)
	if err != nil || missing.Since != "" {
		return remoteWork{Theirs: missing, known: true}, err
	}
	if landed, err := missing.HaveLanded(ctx, p.Repo, store, o.Place.Trunk.Tip); landed || err != nil {
		return remoteWork{Theirs: remotecopy.Theirs{Questions: missing.Questions}, known: true, landed: true}, err
	}
	return remoteWork{Theirs: missing, known: true}, nil
}

func (p Pusher) refuseLoss(o offer.Offer, tip object.ID, theirs remotecopy.Theirs) error {
	where, sync := p.Destination(o.Head), p.Commands.Sync(o.Branch)
	if theirs.Rewritten {
		return failure.Moved.Errorf("someone has rewritten %s; a push would bring the old commits back", where).
			Next("to take that in", sync...)
	}
	refusal := failure.Moved.Errorf("%s is at %s, which your branch never had; a push would drop someone's commits",
		where, tip.Short()).Next("to take them in", sync...)
	if _, upstream := p.Repo.Config.Upstream(o.Branch); upstream != o.Head && !o.WasPushed() {
		refusal = refusal.Next("if that is other work under the same name", p.rename(o))
	}
	return refusal
}

// answer returns how to sync a branch with an answer.
func (p Pusher) answer(o offer.Offer) func(flags ...string) []advice.Command {
	return func(flags ...string) []advice.Command {
		commands := p.Commands.Sync(o.Branch)
		last := len(commands) - 1
		return append(commands[:last], commands[last].With(flags...))
	}
}

// remember records a push. It is done by now, and the reflog tells of it too, so a failure is no error.
func (p Pusher) remember(push git.BranchPush) {
	_ = past.Add(p.Repo, push.Local, past.Step{Kind: past.Push, From: push.New, To: push.New})
	ref := git.RemotePrefix + p.Route.Push.Name + "/" + push.Remote
	_ = past.See(p.Repo, ref, past.Sighting{Tip: push.Old}, past.Sighting{Tip: push.New, Pushed: true})
}

func (p Pusher) rename(o offer.Offer) advice.Command {
	return advice.Git("branch", "-m", o.Branch, p.freeName(o))
}

// freeName returns a name like the branch's that is not known to be taken.
func (p Pusher) freeName(o offer.Offer) string {
	return git.FirstFreeName(o.Branch, func(name string) bool {
		onRemote := p.Refs[git.RemotePrefix+p.Route.Push.Name+"/"+name].ID != ""
		return name == o.Branch || onRemote || p.Refs.BranchInTheWay(name) != ""
	})
}
