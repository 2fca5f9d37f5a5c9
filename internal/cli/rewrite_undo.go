package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (a *app) undoCommand() *cobra.Command {
	var opts history.Options
	cmd := &cobra.Command{
		Use:   "undo [OPERATION]",
		Short: "Take back the last rewrite or sync",
		Long: `Put back every ref that the branch's last operation moved or, given an id from the
log, that this operation and all later ones moved. An undo is an operation too, so
a second one redoes. Files that a sync or a drop changed go back too. It refuses
rather than drop commits made since.`,
		Example: `  git zerg rewrite undo
  git zerg rewrite undo 3f2a1bc`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "") {
				return rewriteUsageError("undo", "the id of the operation is empty")
			}
			res, err := a.runHistory(opts, func(opts history.Options) (*history.Result, error) {
				return history.Undo(cmd.Context(), opts, strings.Join(args, ""))
			})
			if err != nil {
				return err
			}
			return result(a.printer, res, func() []line { return a.undoLines(res) })
		},
	}
	cmd.Flags().BoolVarP(&opts.DryRun, "dry-run", "n", false, "show which refs would move, and change nothing")
	registerWorkTrees(cmd, &opts.WorkTrees)
	return cmd
}

func (a *app) undoLines(res *history.Result) []line {
	switch {
	case a.quiet && res.Outcome != history.Previewed:
		return nil
	case len(res.Refs) == 0:
		return []line{{plain("Nothing to undo on "), bold(res.Branch), plain(".")}}
	case res.Outcome == history.Previewed:
		return append([]line{{plain("Would go " + res.Summary + ":")}}, refLines(res.Refs)...)
	}
	lines := append([]line{{plain("Went " + res.Summary + ":")}}, refLines(res.Refs)...)
	if res.SwitchedTo != "" {
		lines = append(lines, line{plain("You are now on "), bold(res.SwitchedTo), plain(".")})
	}
	return append(lines, line{plain("To redo: "), bold(advice.Zerg("undo").String())})
}

func refLines(refs []history.RefUpdate) []line {
	var lines []line
	for _, ref := range refs {
		name := strings.TrimPrefix(ref.Name, "refs/heads/")
		from, to := cmp.Or(short(ref.Old), "(none) "), cmp.Or(short(ref.New), "(none) ")
		lines = append(lines, line{plain("  "), yellow(from), plain(" → "), yellow(to), plain("  " + name)})
	}
	return lines
}

func (a *app) logCommand() *cobra.Command {
	var all, forget bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the rewrites that can be undone",
		Long: `List the operations on this branch, newest first. A repository keeps its last
hundred or so, and the last ten of each branch.`,
		Example: `  git zerg rewrite log --all`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.finishInterrupted(cmd.Context())
			if forget {
				return a.clearLog(cmd.Context())
			}
			operations, err := history.Log(cmd.Context(), history.LogOptions{All: all})
			if err != nil {
				return err
			}
			value := struct {
				Operations []history.Operation `json:"operations"`
			}{operations}
			return result(a.printer, value, func() []line { return a.logLines(operations, all) })
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the operations on every branch")
	cmd.Flags().BoolVar(&forget, "clear", false,
		"forget the operations on every branch, so that git gc can remove their old commits")
	return cmd
}

func (a *app) clearLog(ctx context.Context) error {
	cleared, err := history.ClearLog(ctx, "")
	if err != nil {
		return err
	}
	value := struct {
		Cleared int `json:"cleared"`
	}{cleared}
	return result(a.printer, value, func() []line {
		return []line{{plain("Forgot " + phrase.Count(cleared, "operation") + ".")}}
	})
}

func (a *app) logLines(operations []history.Operation, all bool) []line {
	if len(operations) == 0 {
		a.note("No rewrites yet.")
	}
	var lines []line
	for _, op := range operations {
		when, command := op.Time.Local().Format("2006-01-02 15:04"), fmt.Sprintf("%-8s ", op.Command)
		l := line{yellow(short(op.ID)), dim("  " + when + "  "), bold(command), plain(op.Summary)}
		if all {
			l = append(l, cyan("  "+op.Branch))
		}
		lines = append(lines, l)
	}
	return lines
}
