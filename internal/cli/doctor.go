package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/doctor"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (a *app) doctorCommand() *cobra.Command {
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
		RunE: a.doctor,
	}
}

func (a *app) doctor(cmd *cobra.Command, _ []string) error {
	checks := doctor.Run(cmd.Context(), a.feature)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	problems := 0
	for _, check := range checks {
		if check.Status.IsProblem() {
			problems++
		}
		if check.Status.IsProblem() || check.Status == doctor.Warning { // what is absent needs no mending
			a.suggest(check.Hints...)
		}
	}
	out := struct {
		OK     bool           `json:"ok"`
		Checks []doctor.Check `json:"checks"`
	}{problems == 0, checks}
	if err := result(a.printer, out, func() []line { return a.doctorLines(checks) }); err != nil || out.OK {
		return err
	}
	return failure.Failed.Errorf("found %s", phrase.Count(problems, "problem"))
}

func (a *app) doctorLines(checks []doctor.Check) []line {
	const width = len("unreadable  ")
	var lines []line
	for _, check := range checks {
		style := dim
		switch {
		case check.Status.IsProblem():
			style = red
		case check.Status == doctor.Warning:
			style = yellow
		case a.quiet:
			continue
		case check.Status == doctor.OK:
			style = green
		}
		status, name := pad(string(check.Status), width), pad(check.Name, width)
		lines = append(lines, line{style(status), bold(name), plain(check.Detail)})
		for _, fix := range check.Fixes {
			lines = append(lines, line{plain(pad("", 2*width)), cyan("fix: "), plain(fix)})
		}
	}
	return lines
}
