package cli

import (
	"context"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/workflow"
	"github.com/git-zerg/git-zerg/prengine"
)

const (
	codeNotTidied  advice.Code = "notTidied"
	codeTidied     advice.Code = "tidied"
	codeDraftSaved advice.Code = "draftSaved"
)

func runPR(ctx context.Context, run *runner, f prFlags, checkout *action.Checkout) (err error) {
	pr := inCheckout(workflow.PR{Options: f.Options}, checkout)
	pr.Feature, pr.Wait = run.feature, run.wait
	pr.Listeners = feedback.Listeners{Warn: run.out.Notify, Note: run.out.Inform, Progress: func(step string) {
		if step != "" {
			step += "... " // git may go on to ask for a password on the same line
		}
		run.out.Progress(step)
	}}

	var r workflow.Outcome
	switch {
	case f.tidy && f.dryRun:
		run.out.Inform(codeNotTidied.Noticef("this is the branch before tidying").
			Next("to see what --tidy would do", advice.Zerg("rewrite", "--dry-run")))
		r, err = f.run(ctx, pr)
	case f.tidy:
		_, err = run.call(history.Options{WillPush: true}, func(opts history.Options) (*history.Result, error) {
			pr.Rewrite = &workflow.Rewrite{Options: opts}
			r, err = f.run(ctx, pr)
			return r.Rewritten, err
		})
		tellOfTidy(run.out, r.Rewritten)
	default:
		r, err = f.run(ctx, pr)
	}
	if r.Tip == "" {
		return err
	}
	if r.Outcome == prengine.Saved {
		run.out.Inform(codeDraftSaved.Noticef("saved the draft").
			Next("edit it if you like, then send it with", f.sendCommand(ctx)))
	}
	if printErr := show.PR(run.out, r); err == nil {
		err = printErr
	}
	if f.web && err == nil && r.URL != "" {
		browse(run.out, r.URL)
	}
	return err
}

func (f prFlags) run(ctx context.Context, pr workflow.PR) (workflow.Outcome, error) {
	switch {
	case f.dryRun:
		return workflow.Preview(ctx, pr)
	case f.save == ownDraft:
		return workflow.Save(ctx, pr, "")
	case f.save != "":
		return workflow.Save(ctx, pr, f.save)
	}
	return workflow.Submit(ctx, pr)
}

// tellOfTidy gives the rewrite of --tidy only a note, since the pull request is the result.
func tellOfTidy(p *show.Printer, res *history.Result) {
	if res == nil {
		return
	}
	if res.Outcome == history.Rewritten { // an agent is to run what is in "next", so the undo is not
		p.Inform(codeTidied.Noticef("tidied %s into %d; %s takes that back",
			phrase.Count(len(res.Before), "commit"), len(res.After), advice.Zerg("undo")))
	}
	if len(res.Left) > 0 {
		p.Inform(codeNotTidied.Noticef("left %s untidied", phrase.Count(len(res.Left), "commit")).
			Next("to see why", advice.Zerg("rewrite", "--dry-run")))
	}
}

// sendCommand returns the command that sends what --save wrote, to the same place.
func (f prFlags) sendCommand(ctx context.Context) advice.Command {
	send := advice.NewCall("pr").AsTyped(ctx).
		Without("save", "title", "summary", "body", "body-file", "template", "edit", "tidy")
	if f.save == ownDraft {
		return send.With("--from-draft")
	}
	return send.With("--from-draft=" + f.save)
}
