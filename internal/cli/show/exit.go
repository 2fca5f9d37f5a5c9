package show

import (
	"context"
	"errors"
	"fmt"
	"strings"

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

// ExitStatus ends the program with a child's status and no message of ours.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

type errorJSON struct {
	Code     failure.Kind `json:"code"`
	ExitCode int          `json:"exitCode"`
	Message  string       `json:"message"`
	Hints    []string     `json:"hints"`
}

// Finish reports how the command ended and returns the exit code.
func (p *Printer) Finish(ctx context.Context, err error) int {
	p.Progress("")
	status, passedOn := errors.AsType[ExitStatus](err)
	var report *errorJSON
	if err != nil && !passedOn {
		report = newErrorJSON(ctx, err)
		status = ExitStatus(report.ExitCode)
		// The way out of a failure comes before what its result suggests.
		p.reply.next = append(advice.Steps(failure.Advice(err)...), p.reply.next...)
		if !p.Brief { // whose reader gets both streams, and would pay twice
			p.printError(report)
		}
	}
	if p.Brief && report != nil {
		report.Hints = remarksOf(err)
	}
	if p.JSON {
		p.printJSON(report)
	}
	if p.writeErr != nil && status == 0 {
		const problem = "the command finished, but its output could not be written: "
		p.printError(&errorJSON{Message: problem + p.writeErr.Error()})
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
