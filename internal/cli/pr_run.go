package cli

import (
	"context"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/prengine"
)

func (a *app) runPR(ctx context.Context, f prFlags, checkout *action.Checkout) error {
	report := prJSON{Warnings: []string{}}
	opts := f.Options
	opts.Feature, opts.Wait = a.feature, a.wait
	opts.Progress = func(step string, _, _ int) {
		if step != "" {
			step += "... " // git may go on to ask for a password on the same line
		}
		a.progress(step)
	}
	opts.Note = func(text string) { a.note("%s", text) }
	opts.Warn = func(text string) {
		report.Warnings = append(report.Warnings, text)
		a.warn(text)
	}
	if f.tidy && f.dryRun {
		a.note("this is the branch before tidying; git zerg rewrite --dry-run shows what --tidy would do")
	} else if f.tidy {
		opts.Tidy = func(ctx context.Context, base string) (err error) {
			report.Tidy, err = a.tidyFirst(ctx, base, opts.Warn)
			return err
		}
	}

	var r prengine.Result
	var err error
	switch {
	case f.dryRun:
		r, err = prengine.Preview(ctx, opts)
	case f.save == ownDraft:
		r, err = prengine.Save(ctx, opts, "")
	case f.save != "":
		r, err = prengine.Save(ctx, opts, f.save)
	default:
		r, err = submit(ctx, opts, checkout)
	}
	if r.Tip == "" {
		return err
	}
	if r.Outcome == prengine.Saved {
		a.note("saved the draft; edit it if you like, then send it with: %s", f.sendCommand())
	}
	if printErr := result(a.printer, report.with(r), func() []line { return a.prLines(r) }); err == nil {
		err = printErr
	}
	if f.web && err == nil && r.URL != "" {
		a.browse(r.URL)
	}
	return err
}

// tidyFirst is the rewrite of --tidy. The pull request is the result, so this
// gets only a note.
func (a *app) tidyFirst(ctx context.Context, base string, warn func(string)) (*tidyJSON, error) {
	res, err := a.runHistory(history.Options{Base: base, WillPush: true}, func(opts history.Options) (*history.Result, error) {
		opts.Warn = warn
		return history.Tidy(ctx, opts)
	})
	if err != nil {
		return nil, err
	}
	if res.Outcome == history.Rewritten {
		a.note("tidied %s into %d; git zerg rewrite undo takes that back", phrase.Count(len(res.Before), "commit"), len(res.After))
	}
	if len(res.Left) > 0 {
		a.note("left %s untidied; git zerg rewrite --dry-run says why", phrase.Count(len(res.Left), "commit"))
	}
	return &tidyJSON{res.Outcome, len(res.Before), len(res.After), neverNull(res.Left), orNull(res.OperationID)}, nil
}

// sendCommand returns the command that sends what --save wrote, to the same place.
func (f prFlags) sendCommand() string {
	command := "git zerg pr --from-draft"
	if f.save != ownDraft {
		command += "=" + phrase.Quote(f.save)
	}
	for _, flag := range [][2]string{{"base", f.Base}, {"head", f.Head}, {"repo", f.Repo}} {
		if flag[1] != "" {
			command += " --" + flag[0] + " " + phrase.Quote(flag[1])
		}
	}
	return command
}
