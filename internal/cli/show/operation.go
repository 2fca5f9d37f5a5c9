package show

import (
	"errors"

	"github.com/git-zerg/git-zerg/history"
)

// Occasion is what the text of an operation depends on, besides its result.
type Occasion struct {
	// Check leaves out how to go on.
	Check bool
	// Resumed is set for the commands that go on with a stored operation.
	Resumed bool
}

// Operation prints what an operation did or, if it stopped at a conflict, what that is. It returns err.
func Operation(p *Printer, res *history.Result, err error, on Occasion) error {
	if p.JSON && res != nil {
		unattended(res.Left)
		for _, b := range res.Branches {
			unattended(b.Left)
		}
	}
	if stopped, ok := errors.AsType[*history.ConflictError](err); ok {
		v, noText := newView(stopped.Result, p), func() []line { return nil }
		_ = result(p, stopped.Result, noText, v.next()...) // strings and numbers always encode
		if !p.JSON && !p.Quiet && v.Conflict != nil {
			if len(v.Branches) > 0 { // the other stacks have moved
				_ = p.write(p.out, append(v.stackPreview(), line{}))
			}
			_ = p.write(p.err, v.conflict())
		}
	}
	if err != nil {
		return err
	}
	v := newView(res, p)
	return result(p, res, func() []line { return v.lines(p.Quiet, on) }, v.next()...)
}

// TidyText prints a tidy for a log, with no footer: nobody can undo on a runner.
func TidyText(p *Printer, res *history.Result) {
	p.print(newView(res, p).lines(p.Quiet, Occasion{Check: true})...)
}

// SyncText prints a sync for a log.
func SyncText(p *Printer, res *history.Result) { p.print(newView(res, p).stackPreview()...) }

// unattended spells the hints of what is left so that none opens an editor.
func unattended(left []history.Left) {
	for i := range left {
		left[i].Hint = left[i].Next.Unattended().CommandLine()
	}
}
