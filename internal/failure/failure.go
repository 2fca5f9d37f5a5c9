// Package failure owns the one error shape that every package reports: a kind
// to branch on, a message that says what happened, and hints that say what to
// run next.
package failure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// Kind classifies an error. It is an error itself, so that public packages can
// export it as a sentinel for [errors.Is]. Its value is the code in --json.
type Kind string

// The kinds, each of which the command line maps to an exit code.
const (
	Failed      Kind = "failed"
	Usage       Kind = "usage"
	Conflict    Kind = "conflict"
	Auth        Kind = "auth"
	Locked      Kind = "locked"
	Moved       Kind = "moved"
	Unclear     Kind = "unclear"
	NeedsWork   Kind = "needsWork"
	Interrupted Kind = "interrupted"
)

func (k Kind) Error() string { return string(k) }

// Errorf returns an error of this kind. The format may wrap a cause with %w.
func (k Kind) Errorf(format string, args ...any) *Error {
	return &Error{kind: k, cause: fmt.Errorf(format, args...)}
}

// ErrUnchanged ends, and is wrapped by, a message that gives the state of things
// itself, so that callers do not say it again.
var ErrUnchanged = errors.New("nothing was changed")

// Error is an error with a kind and hints.
type Error struct {
	kind  Kind
	cause error
	hints []advice.Hint
}

// Hint adds a line that gives the state of things, or advice that is no command.
func (e *Error) Hint(format string, args ...any) *Error {
	return e.With(advice.Remark(format, args...))
}

// Next adds something to run: see [advice.Next].
func (e *Error) Next(why string, run ...advice.Command) *Error {
	return e.With(advice.Next(why, run...))
}

// With adds hints.
func (e *Error) With(hints ...advice.Hint) *Error {
	e.hints = append(e.hints, hints...)
	return e
}

// Hints returns the hints of e and of its causes as lines, innermost first.
func (e *Error) Hints() []string { return Hints(e) }

func (e *Error) Error() string { return e.cause.Error() }

// Unwrap exposes the kind and the cause to [errors.Is] and [errors.As].
func (e *Error) Unwrap() []error { return []error{e.kind, e.cause} }

// Wrap lets hints be added to any error, and keeps its kind and message.
func Wrap(err error) *Error { return &Error{kind: KindOf(err), cause: err} }

// WithHint is short for [Wrap] and [Error.Hint].
func WithHint(err error, format string, args ...any) error { return Wrap(err).Hint(format, args...) }

// KindOf returns the outermost kind in err, or Failed if it has none.
func KindOf(err error) Kind {
	if errors.Is(err, context.Canceled) {
		return Interrupted
	}
	if kind, ok := errors.AsType[Kind](err); ok {
		return kind
	}
	return Failed
}

// Advice returns every hint in err, innermost first.
func Advice(err error) []advice.Hint {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return nil
	}
	return slices.Concat(Advice(e.cause), e.hints)
}

// Hints is [Advice] as lines of text.
func Hints(err error) (lines []string) {
	for _, h := range Advice(err) {
		lines = append(lines, h.String())
	}
	return lines
}
