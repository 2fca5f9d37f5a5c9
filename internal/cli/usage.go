package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

func usageError(cmd *cobra.Command, err error) error {
	if cmd.Name() == "help" {
		cmd = cmd.Root()
	}
	return failure.Usage.Errorf("%w", err).With(advice.SeeHelp(wordsOf(cmd)...))
}

// hasFlag finds a flag on a command line that could not be parsed.
func hasFlag(args []string, flag string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, flag) || slices.Contains(args, flag+"=true")
}
