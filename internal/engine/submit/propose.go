package submit

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/engine/submit/draft"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Plan is what a run is about to publish.
type Plan struct {
	send.Batch
	// all are the offers of the stack, skipped ones too, and notices is what to say of them together.
	all     []offer.Offer
	notices []advice.Notice
}

// Proposer makes a run's plan, and changes nothing but its drafts and the branch's record.
type Proposer struct {
	opts     Options
	repo     *git.Repo
	feature  string
	commands feedback.Commands
	log      *feedback.Log
	drafts   *draft.Files
}

// ReadGiven takes the user's own text from the options, and from the draft that they name.
func (r Proposer) ReadGiven() (describe.Given, error) {
	if !r.opts.FromDraft {
		return describe.Given{Title: r.opts.Title, Body: r.opts.Body}, nil
	}
	return r.drafts.Read(r.opts.path(r.opts.DraftFile), r.opts.Title)
}

// Propose gives each branch that is to have a pull request its base, its commits and its text.
func (r Proposer) Propose(ctx context.Context, v View, given describe.Given) (Plan, error) {
	plan, err := r.Choose(ctx, v)
	if err != nil {
		return Plan{}, err
	}
	return r.Describe(ctx, v, plan, given)
}

// Choose is the first half of Propose: its plan has no text yet.
func (r Proposer) Choose(ctx context.Context, v View) (Plan, error) {
	if err := v.FindLanded(ctx, r.opts.relevant); err != nil {
		return Plan{}, err
	}
	// Only now, since the server may have settled it.
	if err := stack.Unclear(r.whoseParentsCount(v.Snapshot.Subject), r.commands.Again()); err != nil {
		return Plan{}, err
	}
	chosen, err := offer.Choose(ctx, r.facts(v))
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{all: chosen.Offers, notices: chosen.Notices, Batch: send.Batch{
		Along: chosen.Along, Emptied: chosen.Emptied, ListsStack: r.opts.Stack,
		Repo: v.Route.Repo.Name, HeadRepo: v.Route.HeadRepo,
	}}
	if v.Server != nil {
		plan.Repo, plan.HeadRepo = v.Server.Repo.Name, v.Server.HeadRepo
	}
	for _, o := range chosen.Offers {
		if o.Skip != "" {
			plan.Skipped = append(plan.Skipped, o)
		} else {
			plan.Proposals = append(plan.Proposals, send.Proposal{Offer: o})
		}
	}
	return plan, nil
}

// Describe is the second half.
func (r Proposer) Describe(ctx context.Context, v View, plan Plan, given describe.Given) (_ Plan, err error) {
	describer := r.describer(v, given, plan.all)
	plan.Proposals = slices.Clone(plan.Proposals)
	for i, p := range plan.Proposals {
		plan.Proposals[i].Description, err = describer.Describe(ctx, p.Offer)
		if err != nil && r.opts.Stack {
			err = fmt.Errorf("%s: %w", p.Branch, err)
		}
		if err != nil {
			return Plan{}, err
		}
	}
	return plan, nil
}

func (r Proposer) describer(v View, given describe.Given, offers []offer.Offer) describe.Describer {
	creates := slices.ContainsFunc(offers, func(o offer.Offer) bool { return o.Skip == "" && o.Open == nil })
	return describe.Describer{
		Repo: v.Repo, Refs: v.Refs, Route: v.Route, Commands: r.commands, Given: given, Feature: r.feature,
		Template: r.opts.Template, TemplatePath: r.opts.path(r.opts.Template),
		Summary: r.opts.Summary, TitleMode: r.opts.TitleEscape,
		Shared: &describe.SharedTemplate{Repo: v.Repo, Route: v.Route, Log: r.log, Server: v.Server, Fresh: creates},
	}
}

// KeepTrunkOut refuses a branch that was moved from its open pull request's base onto the
// trunk. Trunk commits that are there on purpose, or by a merge, never give it a new title.
func (r Proposer) KeepTrunkOut(ctx context.Context, v View, plan Plan, given describe.Given) (Plan, error) {
	guard := offer.TrunkGuard{Facts: r.facts(v)}
	plan.Proposals = slices.Clone(plan.Proposals)
	for i, p := range plan.Proposals {
		if slices.ContainsFunc(plan.all, func(o offer.Offer) bool { return o.Local && o.Head == p.Base }) {
			continue // its base is pushed with it
		}
		found, err := guard.FindTrunkCommits(ctx, p.Offer)
		if err != nil {
			return plan, err
		}
		retitles := func() bool {
			return given.Title == "" && p.Text.Update(p.Open.Title, p.Open.Body, r.opts.Overwrite).Title != nil
		}
		if !found.Any() {
			continue
		}
		if retitles() {
			if p.Offer, err = guard.LeaveOut(ctx, p.Offer, found); err != nil {
				return plan, err
			}
			if p.Description, err = r.describer(v, given, nil).Describe(ctx, p.Offer); err != nil {
				return plan, err
			}
		}
		if err := guard.CheckStillOnBase(ctx, p.Offer, found, retitles()); err != nil {
			return plan, err
		}
		p.Offer.Notices = slices.Concat(p.Offer.Notices, guard.AboutTrunkCommits(p.Offer, found))
		plan.Proposals[i] = p
	}
	return plan, nil
}

// BeforeRewrite records what the server has said of the plan's branch, since a tidy or a sync cannot ask it.
func (r Proposer) BeforeRewrite(ctx context.Context, v View, plan Plan) {
	p := plan.Proposals[0]
	send.Record(ctx, v.Repo, r.log, p.Offer, p.Open)
}

// AfterRewrite makes the plan again if its branch has been tidied or synced.
// After an error, the plan is as far as it got.
func (r Proposer) AfterRewrite(ctx context.Context, after View, plan Plan, given describe.Given) (Plan, error) {
	before := plan.Proposals[0]
	if after.Snapshot.Subject.Tip == before.Tip {
		return plan, nil
	}
	replanned, err := r.Propose(ctx, after, given)
	if err == nil && after.Server != nil {
		replanned, err = r.KeepTrunkOut(ctx, after, replanned, given)
	}
	if err == nil {
		plan = replanned
	}
	if len(plan.Proposals) > 0 {
		plan.Proposals[0].TipBeforeTidy = before.Tip
	}
	return plan, err
}

// Edit gives the warnings about a plan, which is final by now, and lets the user change its text
// if that was asked for. After an error, the plan is as far as it got.
func (r Proposer) Edit(ctx context.Context, plan Plan) (_ Plan, err error) {
	for _, p := range plan.Proposals {
		r.log.Warn(p.Offer.Notices...)
		for _, n := range p.Description.Notices {
			r.log.Warn(r.commands.About(p.Branch, n))
		}
	}
	r.log.Warn(plan.notices...)
	if r.opts.Editor == nil || len(plan.Proposals) == 0 {
		return plan, nil
	}
	p := plan.Proposals[0]
	editor := func(ctx context.Context, path string) error { return r.opts.Editor(ctx, r.repo, path) }
	p.Description, err = r.drafts.Edit(ctx, editor, p.Description, p.Open, r.opts.Overwrite)
	plan.Proposals = []send.Proposal{p}
	return plan, err
}

func (r Proposer) facts(v View) offer.Facts {
	f := offer.Facts{
		View: v.View, Usual: v.usual,
		FromFork: v.Route.IsFork(), Base: r.opts.Base, NoPush: r.opts.NoPush, Commands: r.commands,
	}
	if v.Server != nil {
		f.DefaultBranch, f.FromFork = v.Server.Repo.DefaultBranch, v.Server.IsFork()
	}
	return f
}

// whoseParentsCount lists the branches whose parents decide what the run publishes and records.
func (r Proposer) whoseParentsCount(subject *stack.Branch) []*stack.Branch {
	switch {
	case r.opts.Stack:
		return subject.Stack()
	case r.opts.Base != "":
		return nil
	}
	return append(subject.Lower(), subject)
}
