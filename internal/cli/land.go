package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/workflow"
)

const codeNoUndo advice.Code = "mergeIsFinal"

func (a *app) landCommand() *cobra.Command {
	var request workflow.Landing
	var method string
	cmd := &cobra.Command{
		Use:   "land",
		Short: "Merge the branch's pull request, or its stack up to it",
		Long: `Merge the current branch's pull request, if it has just the commit that you have here.
Then move the pull requests above it to its base, delete the branch, and leave you
on what remains.

A draft, requested changes, or a check that has failed or not finished stops it with
exit 6. An undo cannot take a merge back. If a run is cut short, run it again.`,
		Example: `  git zerg land                         merge this branch
  git zerg land --stack --when-ready    and those below it first, each once its checks pass
  git zerg land -n                      see what stands in the way`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if request.Method, err = land.ParseMethod(method); err != nil {
				return err
			}
			if request.Timeout <= 0 {
				return failure.Usage.Errorf("--timeout must be above zero").Hint("give a duration such as --timeout 1h")
			}
			needs := action.Plan{Preview: request.DryRun, Publish: !request.DryRun}
			checkout, err := action.Prepare(cmd.Context(), needs)
			if err != nil {
				return err
			}
			defer a.leave(cmd.Context(), checkout)
			r, err := a.land(cmd.Context(), request, checkout)
			if len(r.Pulls) > 0 {
				_ = result(a.printer, r, func() []line { return a.landLines(r) }) // strings and numbers always encode
			}
			if slices.ContainsFunc(r.Pulls, func(p *workflow.LandedPull) bool { return p.Merged }) {
				a.inform(codeNoUndo.Noticef("An undo brings back local branches, but cannot take a merge back."))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Stack, "stack", false, "land the branches below it first, from the bottom")
	flags.StringVar(&method, "method", "",
		"merge by this `method`: squash, merge or rebase (default: the repository's)")
	flags.BoolVar(&request.WhenReady, "when-ready", false, "wait for checks, approvals and a merge queue")
	flags.DurationVar(&request.Timeout, "timeout", 30*time.Minute, "with --when-ready, give up after this `duration`")
	flags.BoolVar(&request.Anyway, "anyway", false, "merge despite checks and reviews that the server does not require")
	flags.BoolVarP(&request.DryRun, "dry-run", "n", false, "show what would be merged, and what stands in the way")
	registerServerFlags(cmd, &request.Repo, &request.APIURL, &request.Forge)
	_ = cmd.RegisterFlagCompletionFunc("method", // the flag is there
		cobra.FixedCompletions([]string{"squash", "merge", "rebase"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) land(
	ctx context.Context, request workflow.Landing, checkout *action.Checkout,
) (r workflow.Landed, err error) {
	if checkout.InWorkflow() {
		request.KeepLocal, request.OwnRun = true, action.OwnRun()
	}
	last := ""
	request.Notify, request.Progress = a.notify, a.progress
	request.Waiting = func(doing string) {
		// A log has no line to overwrite, and its reader still wants to know what takes so long.
		if !a.err.terminal && !a.brief && doing != last {
			a.note("%s", doing)
		}
		last = doing
		a.progress(doing)
	}
	_, err = a.runHistory(history.Options{}, func(opts history.Options) (*history.Result, error) {
		request.History = opts
		r, err = workflow.Land(ctx, request)
		return nil, err
	})
	return r, err
}

func (a *app) landLines(r workflow.Landed) (lines []line) {
	if a.quiet && r.Outcome != workflow.OutcomePreview {
		return nil
	}
	for _, p := range r.Pulls {
		lines = append(lines, line{yellow(p.Ref), plain(" "), bold(p.Branch), plain(" " + howFarLanded(p))})
	}
	if len(r.Deleted) > 0 {
		ending := line{plain("Deleted " + strings.Join(r.Deleted, ", ") + ".")}
		if r.SwitchedTo != "" {
			ending = append(ending, plain(" You are now on "), bold(r.SwitchedTo), plain("."))
		}
		lines = append(lines, line{}, ending)
	}
	return lines
}

func howFarLanded(p *workflow.LandedPull) string {
	pushed := ""
	if p.Pushed {
		pushed = "was synced and pushed, and "
	}
	switch {
	case p.Merged:
		return pushed + "has landed in " + p.Base + ", by " + string(p.Method)
	case p.State == workflow.PullLanded:
		return pushed + "has landed in " + p.Base
	case p.State == workflow.PullQueued:
		return pushed + "is in the merge queue, and has not landed yet"
	case p.State == workflow.PullBlocked:
		return pushed + "is not ready: " + p.Blockers[0].Message
	case p.State == workflow.PullReady && p.Method != "":
		return "is ready, and would land by " + string(p.Method)
	}
	return pushed + "is still open"
}
