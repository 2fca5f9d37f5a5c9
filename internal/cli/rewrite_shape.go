package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/rewrite/shape"
)

// scopeFlag adds --uncommitted. Files that our own streams are redirected to are no part of the work.
func scopeFlag(cmd *cobra.Command) *history.Scope {
	scope := &history.Scope{Except: []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}}
	cmd.Flags().BoolVar(&scope.Uncommitted, "uncommitted", false, "add the index, the work tree and untracked files")
	return scope
}

func changesCommand(p *show.Printer) *cobra.Command {
	var f rewriteFlags
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List the branch's commits and hunks, with the ids for a plan",
		Long: `List the commits of the branch, and the hunks of its whole change. Each hunk has an
id, and each of its changed lines a number, by which a plan for shape names them.
Nothing is changed.`,
		Example: `  git zerg changes
  git zerg changes --uncommitted --json`,
		Args: cobra.NoArgs,
	}
	scope := scopeFlag(cmd)
	cmd.Flags().StringVarP(&f.Base, "base", "B", "", "the `ref` at which the range starts (default: detected)")
	cmd.Flags().BoolVar(&f.updateRefs, "update-refs", false, "take in the branches below this one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts := f.options()
		opts.Notify = p.Notify
		changes, err := history.ListChanges(cmd.Context(), opts, *scope)
		if err != nil {
			return err
		}
		return show.Changes(p, changes, f.shapeHints(changes, scope.Uncommitted))
	}
	return cmd
}

// shapeHints gives the shape that sees the same changes.
func (f *rewriteFlags) shapeHints(changes *history.Changes, uncommitted bool) []advice.Hint {
	if len(changes.Commits)+len(changes.Hunks) == 0 {
		return nil
	}
	command := advice.Zerg("shape")
	if f.Base != "" {
		command = command.With("--base", f.Base)
	}
	if f.updateRefs {
		command = command.With("--update-refs")
	}
	if uncommitted {
		command = command.With("--uncommitted")
	}
	return []advice.Hint{advice.Next("to make the commits of a plan", command.Needing("FILE"))}
}

func shapeCommand(run *runner) *cobra.Command {
	var with string
	cmd := &cobra.Command{
		Use:   "shape [FILE|-]",
		Short: "Make the commits that a plan lists",
		Long: `Make the branch's commits anew, as a plan in JSON lists them, oldest first. Take the
tip and the ids from git zerg changes. A plan groups whole commits:

  {"tip": "ID", "commits": [
    {"message": "Add the parser", "from": ["a1b2c3d", "d4e5f6a"]},
    {"message": "Use it", "from": ["0718293"]}]}

or it shares out the whole change, by paths, hunks and lines:

  {"tip": "ID", "commits": [
    {"message": "Add the parser", "paths": ["parse/"], "hunks": ["h4:1-10", "h5-h9"]},
    {"message": "Use it", "rest": true}]}

A plan with only "paths" and "rest" names no ids, and may leave out the tip.

Give each commit one reason. Keep those that are already good by "from", with their
messages; fold only repairs, and split unrelated changes. A new message replaces the
old ones, so keep their reasons and references, and describe no cancelled work.

All that is committed must be named once, or go to the rest. Uncommitted work that
is not named stays uncommitted. Authors and trailers are kept, merges are dissolved,
and your files are not touched.

With --with, a program of yours gets instructions and the changes on its standard
input, and prints the plan.`,
		Example: `  git zerg shape plan.json
  git zerg shape --uncommitted - <plan.json
  git zerg shape --with 'claude -p'`,
		Args: cobra.MaximumNArgs(1),
	}
	scope := scopeFlag(cmd)
	cmd.Flags().StringVar(&with, "with", "", "get the plan from a shell `command`, such as a model's")
	rewriting(run, cmd, func(ctx context.Context, opts history.Options, args []string) (*history.Result, error) {
		switch file, _ := run.out.In.(*os.File); {
		case cmd.Flags().Changed("with") && (len(args) > 0 || strings.TrimSpace(with) == ""):
			return nil, rewriteUsageError("shape", "--with needs a command, and takes the place of a plan")
		case with != "":
			return history.ShapeWith(ctx, opts, *scope, with)
		case len(args) == 0 && file != nil && term.IsTerminal(int(file.Fd())):
			return nil, rewriteUsageError("shape", "name the file of a plan, or a command that writes one with --with")
		case len(args) == 0:
			args = []string{"-"}
		}
		text, err := readText(ctx, run.out.In, args[0], shape.MaxSize)
		if err != nil {
			return nil, failure.Usage.Errorf("cannot read the plan: %w", err).With(advice.SeeHelp("rewrite", "shape"))
		}
		scope.Except = append(scope.Except, args[0])
		return history.Shape(ctx, opts, *scope, text)
	})
	cmd.Flags().Lookup("interactive").Hidden = true
	return cmd
}
