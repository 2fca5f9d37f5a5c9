// Package cli owns the command line: flags, output and exit codes. Commands are
// thin adapters over the engines, and print only through the package show.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// Streams are the program's standard streams.
type Streams = show.Streams

// program is one run: the tree of commands, and the flags that they all have.
type program struct {
	runner
	// parsed is set once cobra has accepted the command line. Any earlier error is bad usage.
	parsed bool
}

func newProgram(streams Streams) *program {
	return &program{runner: runner{out: show.NewPrinter(streams)}}
}

// Main runs a command line and returns its exit code.
func Main(args []string, streams Streams) int {
	// The handlers stay until the process ends, so that a late signal cannot change its exit code.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed stdout must fail a write, not end us before we have cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	prog := newProgram(streams)
	root := prog.rootCommand(args)
	refuseUnknownTopics(root)
	root.SetArgs(joinOptionalValues(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	if out := prog.out; err != nil && !prog.parsed {
		out.Brief = out.Brief || hasFlag(args, "--brief")
		out.JSON = out.JSON || out.Brief || hasFlag(args, "--json")
		err = usageError(cmd, withSuggestion(ctx, root, joinOptionalValues(root, args), err))
	}
	if errors.Is(err, git.ErrNoWorkTree) {
		err = failure.Wrap(err).Next("or name it with", advice.Git("-C").Needing("PATH").With("zerg").With(args...))
	}
	return prog.out.Finish(ctx, err)
}

// Commands returns the command tree, from which the manual is generated.
func Commands() *cobra.Command { return newProgram(Streams{}).rootCommand(nil) }

// rootCommand builds as much of the command tree as a command line needs.
func (prog *program) rootCommand(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false // see groups
	root := &cobra.Command{
		Use:         "git-zerg",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "git zerg"},
		Short:       "Carry a change from its first commit to its landing",
		Long: `git zerg keeps a branch or a stack of branches up to date, turns its messy history
into one worth reviewing, opens the pull request, and takes that through review
until it lands.`,
		Example: `  git zerg new parser   start a branch
  git zerg sync         catch up with the base, and with what others pushed
  git zerg rewrite      fold follow-ups into the commits they belong to
  git zerg pr           push, then create or update the pull request
  git zerg review       see the open threads and the failed checks
  git zerg land         merge it, and clean up`,
		Version:            version(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableAutoGenTag:  true,
		DisableSuggestions: true, // see withSuggestion
		PersistentPreRunE:  prog.prepare,
	}
	out := prog.out
	root.SetIn(out.In)
	root.SetOut(out.Out)
	root.SetErr(out.Err)

	flags := root.PersistentFlags()
	flags.BoolVar(&out.JSON, "json", false, "print the result, or the error, as one JSON object")
	flags.BoolVar(&out.Brief, "brief", false, "as --json, but only what happened, the new ids, notices and next")
	flags.StringVar(&prog.feature, "feature", "", "`name` of the feature to lock (default: detected)")
	flags.DurationVar(&prog.wait, "wait", 0, "wait up to this `duration`, such as 30s, for a locked feature")
	flags.BoolVarP(&out.Quiet, "quiet", "q", false, "print only warnings, errors and what was asked for")
	flags.BoolVarP(&out.Verbose, "verbose", "v", false, "show each command that is run")

	addCommands(root, &prog.runner, args)
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		offerCompletions(root)
	}
	return root
}

// shortFor makes a second copy of a command into its short form, at the top level.
func shortFor(build func(*runner) *cobra.Command, name string, full ...string) topCommand {
	return topCommand{name, func(run *runner) *cobra.Command {
		cmd := build(run)
		cmd.Use = name + strings.TrimPrefix(cmd.Use, cmd.Name())
		cmd.Long = cmd.Short + ". See: " + advice.Zerg("help").With(full...).String()
		cmd.Short = "Short for " + advice.Zerg(full...).String()
		cmd.Example = "  " + advice.Zerg(name).String()
		return cmd
	}}
}

// prepare checks what cobra has not yet checked, and what all commands share.
func (prog *program) prepare(cmd *cobra.Command, _ []string) error {
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	out := prog.out
	prog.parsed, out.JSON, out.Command = true, out.JSON || out.Brief, cmd.Name()
	if prog.wait < 0 {
		return failure.Usage.Errorf("--wait cannot be negative").Hint("give a duration such as --wait 30s")
	}
	if err := refuseEmpty(cmd, "base"); err != nil {
		return err
	}
	out.Typed = typedCall(cmd)
	cmd.SetContext(advice.WithTyped(cmd.Context(), out.Typed))
	if out.Verbose {
		cmd.SetContext(git.WithTrace(cmd.Context(), func(line string) { out.Debug("+ %s", line) }))
	}
	if cmd.Flags().Changed("feature") {
		return lock.ValidateFeature(prog.feature)
	}
	return nil
}
