// Package feedback is what a submission tells its caller: the result, the notices on the
// way, and the commands that these suggest.
package feedback

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Listeners are told of things as they happen. Any may be nil.
type Listeners struct {
	// Warn is told of problems that do not stop the work, and Note of what is worth knowing.
	Warn, Note func(advice.Notice)
	// Progress is told what is being done, or "" while something else may need the terminal.
	Progress func(doing string)
}

// Log keeps the warnings of a run, and passes everything on to its listeners.
type Log struct {
	to       Listeners
	warnings []advice.Notice
}

// NewLog returns an empty log.
func NewLog(to Listeners) *Log { return &Log{to: to} }

// Warn gives each warning, unless it has been given: a step may be taken twice, as around a tidy.
func (l *Log) Warn(notices ...advice.Notice) {
	for _, n := range notices {
		if slices.ContainsFunc(l.warnings, func(said advice.Notice) bool { return said.Message == n.Message }) {
			continue
		}
		if l.warnings = append(l.warnings, n); l.to.Warn != nil {
			l.to.Warn(n)
		}
	}
}

// WarnOf turns errors into warnings, unless they come of an interruption.
func (l *Log) WarnOf(ctx context.Context, code advice.Code, problems ...error) {
	for _, err := range problems {
		if err != nil && ctx.Err() == nil {
			l.Warn(code.Noticef("%v", err).With(failure.Advice(err)...))
		}
	}
}

// Note says something that is no problem.
func (l *Log) Note(n advice.Notice) {
	if l.to.Note != nil {
		l.to.Note(n)
	}
}

// Progress says what is being done.
func (l *Log) Progress(doing string) {
	if l.to.Progress != nil {
		l.to.Progress(doing)
	}
}

// Finish returns the result with all that was warned of.
func (l *Log) Finish(r Result) Result {
	r.Notices, r.Warnings = append([]advice.Notice{}, l.warnings...), nil
	r.Next = advice.Steps(advice.HintsOf(l.warnings)...)
	for _, n := range l.warnings {
		r.Warnings = append(r.Warnings, n.String())
	}
	return r
}
