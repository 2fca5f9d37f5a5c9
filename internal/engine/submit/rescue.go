package submit

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Rescue keeps a plan's text after a failure that came before anything was sent.
func (f Finisher) Rescue(ctx context.Context, err error, v View, plan Plan) (feedback.Result, error) {
	if f.opts.Stack || len(plan.Proposals) == 0 {
		return feedback.Result{}, NothingSent(err)
	}
	return f.rescue(ctx, err, v, plan, plan.Unsent(f.opts.wishes()))
}

// NothingSent says of a failure that it came in time.
func NothingSent(err error) error { return failure.WithHint(err, "nothing was pushed or sent") }

// rescue says what did happen, and saves the text as a draft. A stack needs none, since all of its
// text is composed. The next step is the failure's own, and those that this adds come after it.
func (f Finisher) rescue(
	ctx context.Context, err error, v View, plan Plan, sent []send.Delivery,
) (feedback.Result, error) {
	r, noun, failed := f.result(v, plan, sent), v.Route.Dialect.Noun, failure.Wrap(err)
	if f.opts.Stack {
		failed = failed.With(howFarEach(sent, noun)...)
	} else {
		failed = failed.Hint("%s", sent[0].HowFar(noun))
	}
	if p := plan.Proposals[0]; p.TipBeforeTidy != "" {
		failed = failed.Hint("the branch was tidied all the same").Next("if you do not want that", advice.Zerg("undo"))
	}
	if failure.KindOf(err) == failure.Interrupted {
		failed = failed.With(advice.Again{}.Hint(ctx, "to finish"))
	}
	if f.opts.Stack {
		return r, failed
	}
	if f.drafts.Saved() == "" {
		if saveErr := f.drafts.Save("", plan.Proposals[0].Text); saveErr != nil {
			return r, failed.Hint("the text could not be saved as a draft either: %v", saveErr)
		}
	}
	if r.DraftPath = f.drafts.Saved(); !f.opts.givesText() && f.opts.Template == "" { // any run composes the same again
		return r, failed.Hint("the draft is saved at %s", r.DraftPath)
	}
	again := advice.Again{
		With:    f.drafts.SendFlag(),
		Without: []string{"body", "body-file", "template", "summary", "edit"},
	}
	return r, failed.Hint("the draft is saved at %s", r.DraftPath).With(again.Hint(ctx, "to send it"))
}

// howFarEach has a line for each branch of a stack that the run has touched.
func howFarEach(sent []send.Delivery, noun string) (hints []advice.Hint) {
	for _, d := range sent {
		if d.IsUnderWay() {
			hints = append(hints, advice.Remark("%s: %s", d.Branch, d.HowFar(noun)))
		}
	}
	if len(hints) == 0 {
		return []advice.Hint{advice.Remark("nothing was pushed")}
	}
	return hints
}
