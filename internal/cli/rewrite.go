package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// rewriteFlags are the flags that every rewriting command has.
type rewriteFlags struct {
	history.Options
	engine                   string
	check                    bool
	updateRefs, noUpdateRefs bool
	noSign                   bool
}

// operation is a call of the history engine with a command's own arguments.
type operation func(ctx context.Context, opts history.Options, args []string) (*history.Result, error)

// defaultKey is what -S holds when it names no key.
const defaultKey = "default"

// rewriting makes cmd run an operation, with the shared flags and preview.
func (a *app) rewriting(cmd *cobra.Command, op operation) *cobra.Command {
	var f rewriteFlags
	flags := cmd.Flags()
	flags.StringVarP(&f.Base, "base", "B", "", "the `ref` at which the range starts (default: detected)")
	flags.BoolVarP(&f.DryRun, "dry-run", "n", false, "show the result and change nothing")
	flags.BoolVar(&f.check, "check", false, "like --dry-run, and exit 6 if there is work to do")
	flags.BoolVarP(&f.Interactive, "interactive", "i", false, "open the plan in the sequence editor first")
	flags.StringVar(&f.engine, "engine", "", "run the script in `memory|git` (default: memory)")
	flags.StringArrayVar(&f.Exec, "exec", nil, "run a shell `command` on each commit; all must succeed")
	flags.StringVar(&f.ToBranch, "to-branch", "", "put the result on a new `branch`, and leave this one alone")
	flags.StringVar(&f.SaveScript, "save-script", "", "also write the rebase script to a `file`")
	flags.BoolVar(&f.updateRefs, "update-refs", false, "move other branches that point into the range")
	flags.BoolVar(&f.noUpdateRefs, "no-update-refs", false, "do not, whatever rebase.updateRefs says")
	flags.BoolVar(&f.NoVerify, "no-verify", false, "skip the pre-rebase and commit-msg hooks")
	flags.StringVarP(&f.SigningKey, "gpg-sign", "S", "", "sign the new commits; -S=KEY names another `key` than your usual")
	flags.Lookup("gpg-sign").NoOptDefVal = defaultKey
	flags.BoolVar(&f.noSign, "no-gpg-sign", false, "do not, whatever commit.gpgSign says")
	cmd.MarkFlagsMutuallyExclusive("update-refs", "no-update-refs")
	cmd.MarkFlagsMutuallyExclusive("gpg-sign", "no-gpg-sign")
	cmd.MarkFlagsMutuallyExclusive("check", "interactive")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd, "base", "engine", "to-branch", "save-script", "message"); err != nil {
			return err
		}
		if f.SaveScript == "-" {
			return failure.Usage.Errorf("--save-script needs a file, because standard output is for the result").Hint("name one, such as plan.sh")
		}
		ctx, opts := cmd.Context(), f.options()
		checkout, err := action.Prepare(ctx, action.Plan{Base: opts.Base, Preview: opts.DryRun})
		if err != nil {
			return err
		}
		defer a.leave(ctx, checkout)
		res, err := a.runHistory(opts, func(opts history.Options) (*history.Result, error) { return op(ctx, opts, args) })
		if err == nil {
			err = result(a.printer, res, func() []line { return a.preview(res, f.check) })
		}
		if err == nil && f.check && len(res.Steps) > 0 {
			return failure.NeedsWork.Errorf("%s needs rewriting: %s", res.Branch, count(len(res.Steps), "step")).
				Hint("run the same command without --check")
		}
		return err
	}
	return cmd
}

func (f *rewriteFlags) options() history.Options {
	opts := f.Options
	opts.DryRun = f.DryRun || f.check
	opts.Engine = history.Engine(f.engine)
	opts.UpdateRefs = switchOf(f.updateRefs, f.noUpdateRefs)
	opts.Sign = switchOf(f.SigningKey != "", f.noSign)
	if f.SigningKey == defaultKey {
		opts.SigningKey = ""
	}
	return opts
}

func switchOf(on, off bool) history.Switch {
	switch {
	case on:
		return history.On
	case off:
		return history.Off
	}
	return history.FromConfig
}

// refuseEmpty catches an unset shell variable, which would otherwise mean the default.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		// A list of one empty string prints as [].
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && slices.Contains([]string{"", "[]"}, flag.Value.String()) {
			return failure.Usage.Errorf("--%s is empty", name).Hint("give it a value, or leave it out")
		}
	}
	return nil
}

// runHistory calls the history engine with the global flags, and with its
// warnings, progress and children's output on stderr.
func (a *app) runHistory(opts history.Options, call func(history.Options) (*history.Result, error)) (*history.Result, error) {
	output, meter := &relay{printer: a.printer}, a.startMeter()
	defer output.flush()
	defer meter.stop()
	opts.Feature, opts.Wait = a.feature, a.wait
	opts.Output, opts.Warn, opts.Progress = output, a.warn, meter.set
	return call(opts)
}

func (a *app) rewriteCommand() *cobra.Command {
	cmd := a.rewriting(&cobra.Command{
		Use:   "rewrite",
		Short: "Tidy the branch's history",
		Long: `Fold fixup!, squash! and amend! commits into their targets, cancel commits
against their reverts, and send noise such as "wip", "typo" and "address review
comments" to the commits that its lines belong to. What has no clear home is
left, with the reason.

No rewrite changes the final tree, the index or the work tree, and one undo takes
it back.`,
		Example: `  git zerg rewrite --dry-run    see what would be done, and why
  git zerg rewrite              do it
  git zerg rewrite -i           change the plan first
  git zerg rewrite --check      in CI: exit 6 if the branch needs tidying`,
		Args: cobra.NoArgs,
	}, func(ctx context.Context, opts history.Options, _ []string) (*history.Result, error) {
		return history.Tidy(ctx, opts)
	})
	cmd.AddCommand(a.squashCommand(), a.reorderCommand(), a.rewordCommand(), a.splitCommand(),
		a.absorbCommand(), a.applyCommand(), a.undoCommand(), a.logCommand())
	return cmd
}
