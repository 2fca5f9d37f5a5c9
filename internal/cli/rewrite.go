package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// rewriteFlags are the flags that every rewriting command has.
type rewriteFlags struct {
	history.Options
	engine                   string
	check, strict            bool
	updateRefs, noUpdateRefs bool
	linear, noLinear         bool
	noSign                   bool
}

// operation is a call of the history engine with a command's own arguments.
type operation func(ctx context.Context, opts history.Options, args []string) (*history.Result, error)

// defaultKey is what -S holds when it names no key.
const defaultKey = "default"

// rewriting makes cmd run an operation, with the shared flags and preview.
func rewriting(run *runner, cmd *cobra.Command, op operation) *cobra.Command {
	var f rewriteFlags
	f.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd, "engine", "to-branch", "save-script", "message"); err != nil {
			return err
		}
		return runRewrite(run, cmd, f, op, args)
	}
	return cmd
}

func runRewrite(run *runner, cmd *cobra.Command, f rewriteFlags, op operation, args []string) error {
	ctx := cmd.Context()
	if f.SaveScript == "-" {
		return failure.Usage.Errorf("--save-script needs a file, because standard output is for the result").
			Hint("name one, such as plan.sh")
	}
	opts := f.options()
	checkout, err := action.Prepare(ctx, action.Plan{Base: opts.Base, Preview: opts.DryRun})
	if err != nil {
		return err
	}
	defer leaveCheckout(ctx, run.out, checkout)
	res, err := run.call(opts, func(opts history.Options) (*history.Result, error) { return op(ctx, opts, args) })
	if err := show.Operation(run.out, res, err, show.Occasion{Check: f.check}); err != nil {
		return err
	}
	return checkResult(run.out, cmd, res, f.check, f.strict)
}

func (f *rewriteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.registerCommon(cmd, "the `ref` at which the range starts (default: detected)")
	flags.BoolVar(&f.linear, "linear", false, "first dissolve the branch's merges, and keep their resolutions")
	flags.BoolVar(&f.noLinear, "no-linear", false, "keep the merges, even if zerg.linear is set")
	flags.BoolVar(&f.check, "check", false, "like --dry-run, and exit 6 if there is work to do")
	flags.BoolVar(&f.strict, "strict", false, "exit 6 if anything is left as it is")
	flags.BoolVarP(&f.Interactive, "interactive", "i", false, "open the plan in the sequence editor first")
	flags.StringVar(&f.engine, "engine", "", "run the script in `memory|git` (default: memory)")
	flags.StringArrayVar(&f.Exec, "exec", nil, "run a shell `command` on each commit; all must succeed")
	flags.StringVar(&f.ToBranch, "to-branch", "", "put the result on a new `branch`, and leave this one alone")
	flags.StringVar(&f.SaveScript, "save-script", "", "also write the rebase script to a `file`")
	flags.BoolVar(&f.updateRefs, "update-refs", false, "move the branches below and above this one along")
	flags.BoolVar(&f.noUpdateRefs, "no-update-refs", false, "move no other branch, even if rebase.updateRefs is set")
	cmd.MarkFlagsMutuallyExclusive("update-refs", "no-update-refs")
	cmd.MarkFlagsMutuallyExclusive("linear", "no-linear")
	cmd.MarkFlagsMutuallyExclusive("check", "interactive")
}

// registerCommon adds the flags of every command that writes commits.
func (f *rewriteFlags) registerCommon(cmd *cobra.Command, baseUsage string) {
	cmd.Flags().StringVarP(&f.Base, "base", "B", "", baseUsage)
	f.registerWriting(cmd)
}

// registerWriting is registerCommon for a command that takes no base.
func (f *rewriteFlags) registerWriting(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Resolve, "resolve", false, "put a conflict in the work tree, to resolve it and go on")
	flags.BoolVarP(&f.DryRun, "dry-run", "n", false, "show the result and change nothing")
	flags.BoolVar(&f.NoVerify, "no-verify", false, "skip the hooks that may refuse, such as pre-commit and commit-msg")
	registerWorkTrees(cmd, &f.WorkTrees)
	flags.StringVarP(&f.SigningKey, "gpg-sign", "S", "",
		"sign the new commits; -SKEY names another `key` than your usual")
	flags.Lookup("gpg-sign").NoOptDefVal = defaultKey
	flags.BoolVar(&f.noSign, "no-gpg-sign", false, "do not sign, even if commit.gpgSign is set")
	cmd.MarkFlagsMutuallyExclusive("gpg-sign", "no-gpg-sign")
}

func (f *rewriteFlags) options() history.Options {
	opts := f.Options
	opts.DryRun = f.DryRun || f.check
	opts.Engine = history.Engine(f.engine)
	opts.UpdateRefs = switchOf(f.updateRefs, f.noUpdateRefs)
	opts.Linear = switchOf(f.linear, f.noLinear)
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
