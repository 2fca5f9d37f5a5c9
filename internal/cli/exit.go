package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// exitCode is the one place that maps errors to exit codes.
func exitCode(kind failure.Kind) int {
	switch kind {
	case failure.Usage:
		return 2
	case failure.Conflict:
		return 3
	case failure.Auth:
		return 4
	case failure.Locked, failure.Moved, failure.Unclear:
		return 5
	case failure.NeedsWork:
		return 6
	case failure.Interrupted:
		return 130
	}
	return 1
}

// exitStatus ends the program with a child's status and no message of ours.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type errorJSON struct {
	Code     failure.Kind `json:"code"`
	ExitCode int          `json:"exitCode"`
	Message  string       `json:"message"`
	Hints    []string     `json:"hints"`
}

// exit reports how the command ended and returns the exit code.
func (a *app) exit(ctx context.Context, err error) int {
	a.progress("")
	status, passedOn := errors.AsType[exitStatus](err)
	var report *errorJSON
	if err != nil && !passedOn {
		report = newErrorJSON(ctx, err)
		status = exitStatus(report.ExitCode)
		// The way out of a failure comes before what its result suggests.
		a.reply.next = append(advice.Steps(failure.Advice(err)...), a.reply.next...)
		if !a.brief { // whose reader gets both streams, and would pay twice
			a.printError(report)
		}
	}
	if a.brief && report != nil {
		report.Hints = remarksOf(err)
	}
	if a.json {
		a.printJSON(report)
	}
	if a.writeErr != nil && status == 0 {
		const problem = "the command finished, but its output could not be written: "
		a.printError(&errorJSON{Message: problem + a.writeErr.Error()})
		return 1
	}
	return int(status)
}

func newErrorJSON(ctx context.Context, err error) *errorJSON {
	report := &errorJSON{Code: failure.KindOf(err), Message: err.Error()}
	report.Hints = append([]string{}, failure.Hints(err)...)
	// Ctrl-C reaches our children too, so it can first show as their failure.
	if ctx.Err() != nil {
		report.Code = failure.Interrupted
		report.Message = strings.ReplaceAll(report.Message, context.Canceled.Error(), "interrupted")
	}
	report.ExitCode = exitCode(report.Code)
	return report
}

// remarksOf lists the hints that "next" does not repeat.
func remarksOf(err error) (remarks []string) {
	for _, hint := range failure.Advice(err) {
		if len(hint.Run) == 0 {
			remarks = append(remarks, hint.Why)
		}
	}
	return remarks
}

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
