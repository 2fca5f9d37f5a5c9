package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/doctor"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func doctorCommand(run *runner) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: `Check git, the repository, your identity, the base, the remote, the token,
signing, the settings and template for pull requests, CODEOWNERS, the feature
and its lock.

It changes nothing, uses no network, and prints neither a token nor the contents
of a file. It exits 1 if a check has failed or something is unreadable. What is
absent, or only a warning, does not count.`,
		Example: `  git zerg doctor
  git zerg doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), run) },
	}
}

func runDoctor(ctx context.Context, run *runner) error {
	checks := doctor.Run(ctx, run.feature)
	if err := ctx.Err(); err != nil {
		return err
	}
	problems := 0
	for _, check := range checks {
		if check.Status.IsProblem() {
			problems++
		}
		if check.Status.IsProblem() || check.Status == doctor.Warning { // what is absent needs no mending
			run.out.Suggest(check.Hints...)
		}
	}
	if err := show.Doctor(run.out, checks, problems == 0); err != nil || problems == 0 {
		return err
	}
	return failure.Failed.Errorf("found %s", phrase.Count(problems, "problem"))
}
