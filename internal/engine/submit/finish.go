package submit

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/draft"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/engine/submit/push"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

const codeWouldRefuse advice.Code = "pushWouldBeRefused"

// Finisher ends a run: it shows, saves or sends the plan, and says how far that got.
type Finisher struct {
	opts     Options
	branch   string
	commands feedback.Commands
	log      *feedback.Log
	drafts   *draft.Files
	lock     *lock.Lock // nil in a preview
	lockAll  func(context.Context, []offer.Offer) error
}

// ForeseeRefusal starts to look for what a push would refuse, as far as that can be told without the
// server. It needs no text, so git reads while that is composed. The function returns the refusal.
func (f Finisher) ForeseeRefusal(ctx context.Context, v View, plan Plan) func() error {
	wait := git.Go(func() (struct{}, error) { return struct{}{}, f.pusher(v).CheckIgnored(ctx, plan.Offers(), nil) })
	return func() error {
		_, refusal := wait()
		return refusal
	}
}

// Preview returns what sending the plan would give, and warns of the refusal that was foreseen, if any.
func (f Finisher) Preview(ctx context.Context, v View, plan Plan, refusal error) feedback.Result {
	f.log.WarnOf(ctx, codeWouldRefuse, refusal)
	sent := plan.Unsent(f.opts.wishes())
	for i, p := range plan.Proposals {
		if number := p.Place.Record.PullRequest; number > 0 && f.opts.Stack {
			sent[i].Ref = v.Route.Dialect.Ref(number)
		}
	}
	for i := range sent {
		sent[i].Outcome, sent[i].DraftPath = feedback.Previewed, f.drafts.Saved()
		if f.opts.Stack {
			sent[i].Body = plan.Placed(i, sent).Text.Body.String()
		}
	}
	return f.result(v, plan, sent)
}

// Save writes the plan's text to a file or, if path is empty, to the branch's own draft.
func (f Finisher) Save(v View, plan Plan, path string) (r feedback.Result, err error) {
	if len(plan.Proposals) == 0 {
		return f.result(v, plan, nil), nil
	}
	err = f.drafts.Save(f.opts.path(path), plan.Proposals[0].Text)
	if r = f.Unsent(v, plan); err == nil {
		r.Outcome = feedback.Saved
	}
	return r, err
}

// Unsent is the result of a run that stopped at its plan.
func (f Finisher) Unsent(v View, plan Plan) feedback.Result {
	r := f.result(v, plan, plan.Unsent(f.opts.wishes()))
	r.DraftPath = f.drafts.Saved()
	return r
}

// CheckPush refuses, before a tidy, what Send would refuse to push, and changes nothing.
func (f Finisher) CheckPush(ctx context.Context, v View, plan Plan) error {
	pusher := f.pusher(v)
	pusher.AllowIgnored = true // a tidy may yet take such a file out
	_, err := pusher.Plan(ctx, plan.Offers())
	return err
}

// Send pushes the plan's branches, and creates or updates their pull requests.
func (f Finisher) Send(ctx context.Context, v View, plan Plan) (feedback.Result, error) {
	if len(plan.Proposals) == 0 {
		f.afterLanding(ctx, v, plan)
		return f.result(v, plan, nil), nil
	}
	if err := f.lockAll(ctx, plan.Offers()); err != nil {
		return f.Rescue(ctx, err, v, plan)
	}
	sender := send.Sender{
		Wishes: f.opts.wishes(), Repo: v.Repo, Server: v.Server, Pusher: f.pusher(v), Log: f.log, Commands: f.commands,
	}
	sent, err := sender.Publish(ctx, plan.Batch)
	if err != nil {
		return f.rescue(ctx, err, v, plan, sent)
	}
	if !f.opts.Stack && !sent[0].TextHeldBack {
		f.drafts.RemoveOwn(plan.Proposals[0].Text)
	}
	return f.result(v, plan, sent), nil
}

func (f Finisher) pusher(v View) push.Pusher {
	return push.Pusher{
		Repo: v.Repo, Refs: v.Refs, Snapshot: v.Snapshot, Route: v.Route, Server: v.Server,
		Lock: f.lock, Log: f.log, Commands: f.commands,
		Disabled: f.opts.NoPush, NoForce: f.opts.NoForce, AllowIgnored: f.opts.AllowIgnored,
		ForAuthors: f.opts.ForAuthors,
	}
}

// result is that of the subject and, for a stack, those of all its local branches.
func (f Finisher) result(v View, plan Plan, sent []send.Delivery) (own feedback.Result) {
	var all []feedback.Result
	for _, o := range plan.all {
		r := feedback.Result{
			Outcome: feedback.Skipped, Reason: o.Skip, Branch: o.Branch, Base: o.Base, Head: o.Head, Tip: string(o.Tip),
			Repo: plan.Repo.String(), HeadRepo: plan.HeadRepo.String(),
		}
		if i := slices.IndexFunc(sent, func(d send.Delivery) bool { return d.Branch == o.Branch }); i >= 0 {
			r = sent[i].Result
		} else if pull := cmp.Or(o.Open, o.LandedBy); pull != nil {
			r = feedback.WithPull(r, pull, v.Route.Dialect)
			if r.Title = pull.Title; !f.opts.Stack && o.LandedBy != nil {
				r.Outcome, r.Reason, r.Base, r.Body = feedback.Unchanged, "", pull.Base, pull.Body.String()
			}
		}
		if o.Local {
			all = append(all, r)
		}
		if o.Branch == f.branch {
			own = r
		}
	}
	if f.opts.Stack {
		own.Stack = all
	}
	return own
}
