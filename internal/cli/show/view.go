package show

import (
	"cmp"
	"fmt"
	"math"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

const (
	// maxUntouched is the longest run of commits without steps that is shown in full.
	maxUntouched = 5
	// indent is the room that "  1234567  " takes.
	indent = 11
)

func newView(res *history.Result, p *Printer) view {
	return view{res, extent{min(max(p.out.width, 60), 120), p.out.bounded}, p.Typed}
}

// view is a result of the history engine, and the width at which it is shown.
type view struct {
	*history.Result
	width extent
	typed advice.Call
}

// extent is the width that a view is laid out for.
type extent struct {
	columns int
	// cuts is set on a screen, where a subject that is too long is cut short.
	cuts bool
}

// subject fits a subject into the line, of which some columns are used.
func (e extent) subject(text string, used int) string {
	if !e.cuts {
		return Fit(text, math.MaxInt)
	}
	return Fit(text, e.columns-used)
}

func section(title string, lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	return append([]line{{}, {bold(title)}}, lines...)
}

func short(id string) string { return id[:min(len(id), 7)] }

func (v view) commit(id span, subject string) line {
	return line{plain("  "), id, plain("  " + v.width.subject(cmp.Or(subject, "(no message)"), indent))}
}

// commits lists commits that nothing happens to.
func (v view) commits(commits []history.Commit) []line {
	return abridge(commits, func(c history.Commit) ([]line, bool) {
		return []line{v.commit(yellow(short(c.ID)), c.Subject)}, false
	})
}

// abridge lists commits, and cuts the middle out of long runs that nothing happens to.
func abridge(commits []history.Commit, show func(history.Commit) (lines []line, busy bool)) []line {
	var all, untouched []line
	flush := func() {
		if n := len(untouched); n > maxUntouched {
			untouched = []line{untouched[0], {dim(fmt.Sprintf("  ⋮        %d more", n-2))}, untouched[n-1]}
		}
		all, untouched = append(all, untouched...), nil
	}
	for _, c := range commits {
		if lines, busy := show(c); busy {
			flush()
			all = append(all, lines...)
		} else {
			untouched = append(untouched, lines...)
		}
	}
	flush()
	return all
}
