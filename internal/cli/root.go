// Package cli owns the command line: flags, output and exit codes. Commands are
// thin adapters over the engines, and no other package prints.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// app is one run of the program: its output, and the flags that every command has.
type app struct {
	*printer
	feature string
	wait    time.Duration
	// parsed is set once cobra has accepted the command line. Any earlier error is bad usage.
	parsed bool
	// resumes is set for the commands that go on with a stored operation.
	resumes bool
}

// Main runs a command line and returns its exit code.
func Main(args []string, streams Streams) int {
	// The handlers stay until the process ends, so that a late signal cannot change its exit code.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed stdout must fail a write, not end us before we have cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{printer: newPrinter(streams)}
	root := a.rootCommand()
	refuseUnknownTopics(root)
	root.SetArgs(stickValues(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		a.json = a.json || wantsJSON(args)
		err = usageError(cmd, withSuggestion(ctx, root, stickValues(root, args), err))
	}
	return a.exit(ctx, err)
}

// Commands returns the command tree, from which the manual is generated.
func Commands() *cobra.Command { return (&app{printer: newPrinter(Streams{})}).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:         "git-zerg",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "git zerg"},
		Short:       "Keep a branch up to date, tidy it, and open its pull request",
		Long: `git zerg keeps a branch or a stack of branches up to date, turns its messy history
into one worth reviewing, and that into a pull request that needs no editing.`,
		Example: `  git zerg sync       catch up with the base, and with what others pushed
  git zerg rewrite    fold follow-ups into the commits they belong to
  git zerg pr         push, then create or update the pull request
  git zerg undo       take back the last sync or rewrite`,
		Version:            version(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableAutoGenTag:  true,
		DisableSuggestions: true, // see withSuggestion
		PersistentPreRunE:  a.prepare,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result, or the error, as one JSON object")
	flags.StringVar(&a.feature, "feature", "", "`name` of the feature to lock (default: detected)")
	flags.DurationVar(&a.wait, "wait", 0, "wait up to this `duration`, such as 30s, for a locked feature")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print only warnings, errors and what was asked for")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "show each command that is run")

	root.AddCommand(
		a.syncCommand(),
		a.rewriteCommand(),
		a.prCommand(),
		a.stackCommand(),
		a.lockCommand(),
		a.doctorCommand(),
		a.actionCommand(),
		a.versionCommand(),
		a.completionCommand(),
	)
	root.AddCommand(a.conflictCommands()...)
	root.AddCommand(a.shortNames()...)
	offerCompletions(root)
	return root
}

// shortNames are the commands of rewrite that also work without that word.
func (a *app) shortNames() []*cobra.Command {
	tidy, undo, log := a.rewriteCommand(), a.undoCommand(), a.logCommand()
	tidy.ResetCommands()
	tidy.Use, tidy.Args = "tidy", cobra.NoArgs
	for cmd, full := range map[*cobra.Command]string{tidy: "rewrite", undo: "rewrite undo", log: "rewrite log"} {
		cmd.Short, cmd.Long, cmd.Example = "Short for git zerg "+full, cmd.Short+". See: git zerg help "+full, "  git zerg "+cmd.Name()
	}
	return []*cobra.Command{tidy, undo, log}
}

// prepare checks what cobra has not yet checked, and what all commands share.
func (a *app) prepare(cmd *cobra.Command, _ []string) error {
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	a.parsed = true
	if a.wait < 0 {
		return failure.Usage.Errorf("--wait cannot be negative").Hint("give a duration such as --wait 30s")
	}
	if a.verbose {
		cmd.SetContext(git.WithTrace(cmd.Context(), func(line string) { a.debug("+ %s", line) }))
	}
	if cmd.Flags().Changed("feature") {
		return lock.ValidateFeature(a.feature)
	}
	return nil
}
