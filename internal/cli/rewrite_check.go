package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const noticeAdvisorySteps advice.Code = "advisorySteps"

// checkResult returns the error that --check and --strict ask for, if any.
func checkResult(p *show.Printer, cmd *cobra.Command, res *history.Result, check, strict bool) error {
	steps := phrase.Count(len(res.Steps), "step")
	required := slices.ContainsFunc(res.Steps, func(step history.Step) bool { return strict || !step.Advisory })
	switch {
	case check && required:
		p.Suggest(advice.Again{Without: []string{"check", "dry-run"}}.Hint(cmd.Context(), "to do that work"))
		return failure.NeedsWork.Errorf("%s needs rewriting: %s", res.Branch, steps).
			Hint("run the same command without --check")
	case strict && len(res.Left) > 0:
		return failure.NeedsWork.Errorf("some of the work on %s is left to you: %s", res.Branch, res.Left[0].Reason).
			Hint("start with: %s", res.Left[0].Hint)
	case check && len(res.Steps) > 0:
		p.Notify(noticeAdvisorySteps.Noticef(
			"%s passes, though a tidy would take %s; with --strict, that fails the check", res.Branch, steps))
	}
	return nil
}
