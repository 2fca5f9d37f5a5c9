// Package workflow is where the engines meet. Each engine offers steps and knows no other;
// a function here takes them in order.
package workflow

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

const codePushedSince advice.Code = "pushedSince"

// PR asks for the pull request of a branch, or those of its stack.
type PR struct {
	submit.Options
	Listeners feedback.Listeners
	// Rewrite, if set, is done to the branch before its text is final.
	Rewrite *Rewrite
	// FetchBase, if set, gets a base that only the server knew of into a shallow clone.
	FetchBase func(ctx context.Context, base string) error
	// IsAsFetched, if set, reports whether a CI job's branch is still at the commit that it checked out.
	IsAsFetched func(ctx context.Context, branch, tip string) bool
}

// Outcome is what became of a [PR]. After an error it says how far things got.
type Outcome struct {
	feedback.Result
	// Rewritten is the result of PR.Rewrite, or nil.
	Rewritten *history.Result
}

// Preview composes the pull requests. It changes nothing, takes no lock and asks no server.
func Preview(ctx context.Context, pr PR) (Outcome, error) {
	pr.Rewrite, pr.Editor = nil, nil
	r := newRun(pr)
	job, err := r.open(ctx)
	if err != nil {
		return Outcome{}, err
	}
	return r.outcome(preview(ctx, job))
}

func preview(ctx context.Context, job submit.Job) (feedback.Result, error) {
	v, err := job.Read(ctx, false)
	if err != nil {
		return feedback.Result{}, err
	}
	given, err := job.Proposer().ReadGiven()
	if err != nil {
		return feedback.Result{}, err
	}
	plan, err := job.Proposer().Choose(ctx, v)
	if err != nil {
		return feedback.Result{}, err
	}
	awaitRefusal := job.Finisher().ForeseeRefusal(ctx, v, plan)
	plan, err = job.Proposer().Describe(ctx, v, plan, given)
	refusal := awaitRefusal()
	if err == nil {
		plan, err = job.Proposer().Edit(ctx, plan)
	}
	if err != nil {
		return feedback.Result{}, err
	}
	return job.Finisher().Preview(ctx, v, plan, refusal), nil
}

// Save writes the text to a draft at path or, if path is empty, to the branch's own. It asks no server.
func Save(ctx context.Context, pr PR, path string) (Outcome, error) {
	if pr.Stack || pr.Upto != "" {
		return Outcome{}, failure.Usage.Errorf("a draft holds the text of one branch, not of a stack")
	}
	r := newRun(pr)
	job, err := r.open(ctx)
	if err != nil {
		return Outcome{}, err
	}
	save := func(ctx context.Context, job submit.Job, v submit.View) (feedback.Result, error) {
		return r.save(ctx, job, v, path)
	}
	return r.outcome(job.Locked(ctx, false, save))
}

// Submit pushes the branches, and creates or updates their pull requests.
// A CI job with no commits of its own is not failed by a push that came after its event.
func Submit(ctx context.Context, pr PR) (Outcome, error) {
	r := newRun(pr)
	result, err := r.submit(ctx)
	if !errors.Is(err, failure.Moved) || pr.Rewrite != nil || pr.IsAsFetched == nil ||
		!pr.IsAsFetched(ctx, result.Head, result.Tip) {
		return r.outcome(result, err)
	}
	if result.Number > 0 { // a later run may already have written newer text
		r.log.Warn(codePushedSince.Noticef(
			"%s has been pushed to since this run began, so its pull request is left to the later run", result.Head))
		result.Outcome = feedback.Unchanged
		return r.outcome(result, nil)
	}
	r.log.Warn(codePushedSince.Noticef("%s has been pushed to since this run began; the text describes it as of %s",
		result.Head, object.ID(result.Tip).Short()))
	r.NoPush = true
	return r.outcome(r.submit(ctx))
}

// run is one [PR] on its way.
type run struct {
	PR
	log       *feedback.Log
	rewritten *history.Result
}

func newRun(pr PR) *run {
	pr.Rewrites = pr.Rewrite != nil
	return &run{PR: pr, log: feedback.NewLog(pr.Listeners)}
}

func (r *run) open(ctx context.Context) (submit.Job, error) {
	return submit.Open(ctx, r.Options, r.log)
}

func (r *run) outcome(result feedback.Result, err error) (Outcome, error) {
	return Outcome{r.log.Finish(result), r.rewritten}, err
}

func (r *run) submit(ctx context.Context) (feedback.Result, error) {
	job, err := r.open(ctx)
	if err != nil {
		return feedback.Result{}, err
	}
	return job.Locked(ctx, true, r.online)
}

// save makes a plan without the server, and writes its text.
func (r *run) save(ctx context.Context, job submit.Job, v submit.View, path string) (feedback.Result, error) {
	given, err := job.Proposer().ReadGiven()
	if err != nil {
		return feedback.Result{}, err
	}
	plan, err := job.Proposer().Propose(ctx, v, given)
	if err != nil {
		return feedback.Result{}, err
	}
	if v, plan, err = r.finishText(ctx, job, v, plan, given); err != nil {
		return job.Finisher().Unsent(v, plan), err
	}
	return job.Finisher().Save(v, plan, path)
}

// online is the whole way from what was read to the server.
func (r *run) online(ctx context.Context, job submit.Job, local submit.View) (feedback.Result, error) {
	given, err := job.Proposer().ReadGiven()
	if err != nil {
		return feedback.Result{}, err
	}
	var plan submit.Plan
	if local.IsEmpty() { // there is no need to ask the server for a refusal
		if _, err := job.Proposer().Propose(ctx, local, given); err != nil {
			return feedback.Result{}, err
		}
	}
	v, err := r.ask(ctx, job, local)
	if err == nil {
		plan, err = job.Proposer().Propose(ctx, v, given)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		// The text is needed all the same, even after Ctrl-C: it is saved as a draft.
		plan, planErr := job.Proposer().Propose(context.WithoutCancel(ctx), local, given)
		if planErr != nil {
			return feedback.Result{}, planErr
		}
		return job.Finisher().Rescue(ctx, err, local, plan)
	}
	if plan, err = job.Proposer().KeepTrunkOut(ctx, v, plan, given); err != nil && r.Body == nil && ctx.Err() == nil {
		// The text is about the wrong commits, so it is worth a draft only if the user wrote it.
		return feedback.Result{}, submit.NothingSent(err)
	}
	if err == nil && r.Rewrite != nil && !r.Rewrite.Sync {
		// A colleague's commits are easy to take in now, and may conflict once tidied.
		err = job.Finisher().CheckPush(ctx, v, plan)
	}
	if err == nil {
		v, plan, err = r.finishText(ctx, job, v, plan, given)
	}
	if err != nil {
		return job.Finisher().Rescue(ctx, err, v, plan)
	}
	return job.Finisher().Send(ctx, v, plan)
}

// ask adds what the server knows, and fetches a base that it alone has named.
func (r *run) ask(ctx context.Context, job submit.Job, local submit.View) (submit.View, error) {
	v, err := job.Ask(ctx, local)
	if err != nil || r.FetchBase == nil {
		return v, err
	}
	base := job.UnexpectedBase(local, v)
	if base == "" {
		return v, nil
	}
	if err := r.FetchBase(ctx, base); err != nil {
		return v, err
	}
	return job.ReadAgain(ctx, v)
}

// finishText has the branch rewritten and the text edited, where that was asked for.
// After an error, the plan is as far as it got.
func (r *run) finishText(
	ctx context.Context, job submit.Job, v submit.View, plan submit.Plan, given describe.Given,
) (_ submit.View, _ submit.Plan, err error) {
	if r.Rewrite != nil && len(plan.Proposals) > 0 {
		r.log.Progress("")
		job.Proposer().BeforeRewrite(ctx, v, plan)
		if r.rewritten, err = r.Rewrite.of(ctx, v, plan.Proposals[0].Offer); err != nil {
			return v, plan, err
		}
		// A rewrite that took effect must be seen, and reported, even after Ctrl-C.
		ctx := context.WithoutCancel(ctx)
		after, err := job.ReadAgain(ctx, v)
		if err != nil {
			return v, plan, err
		}
		v = after
		if plan, err = job.Proposer().AfterRewrite(ctx, v, plan, given); err != nil {
			return v, plan, err
		}
	}
	plan, err = job.Proposer().Edit(ctx, plan)
	return v, plan, err
}
