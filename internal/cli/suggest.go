package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// refuseUnknownTopics makes `help` fail on what is no command, where cobra would show other help.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if cmd, rest, _ := root.Find(topic); len(rest) > 0 && cmd.HasSubCommands() {
			return fmt.Errorf("there is no help for %q", strings.Join(topic, " "))
		}
		return nil
	}
}

// withSuggestion adds to a usage error the command lines that may have been meant.
func withSuggestion(ctx context.Context, root *cobra.Command, args []string, err error) error {
	cmd, rest, _ := root.Find(args)
	if cmd.Name() == "help" {
		cmd, rest, _ = root.Find(rest)
	}
	cmd.FParseErrWhitelist.UnknownFlags = true // they may be flags of the command that was meant
	if cmd.ParseFlags(rest) != nil || cmd.Flags().NArg() == 0 {
		return err
	}
	word := cmd.Flags().Arg(0)
	instead := func(words ...string) advice.Command {
		at := slices.Index(args, word)
		return advice.Zerg(slices.Concat(args[:at], words, args[at+1:])...)
	}
	if meantAsBase(ctx, cmd, word) {
		return failure.Wrap(err).Next("the base is named with a flag", instead("--base", word))
	}
	for _, path := range similarCommands(cmd, word) {
		err = failure.Wrap(err).Next("you may have meant", instead(path...))
	}
	return err
}

// meantAsBase reports whether word is a revision, given as `git rebase` would take it.
func meantAsBase(ctx context.Context, cmd *cobra.Command, word string) bool {
	base := cmd.Flag("base")
	if base == nil || base.Changed || cmd.Flags().NArg() > 1 || cmd.ValidateArgs([]string{word}) == nil {
		return false
	}
	repo, err := git.Open(ctx, "")
	if err != nil {
		return false
	}
	id, _ := repo.ResolveCommit(ctx, word)
	return id != ""
}

// similarCommands returns the paths, from cmd, of the commands that are named word or nearly so.
func similarCommands(cmd *cobra.Command, word string) (paths [][]string) {
	if word == "" {
		return nil
	}
	for _, child := range cmd.Commands() {
		if slices.ContainsFunc(child.Commands(), func(c *cobra.Command) bool { return c.Name() == word }) {
			paths = append(paths, []string{child.Name(), word})
		}
	}
	if len(paths) > 0 {
		return paths
	}
	cmd.SuggestionsMinimumDistance = 2
	for _, name := range cmd.SuggestionsFor(word) {
		paths = append(paths, []string{name})
	}
	return paths
}
