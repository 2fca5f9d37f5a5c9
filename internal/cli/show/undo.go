package show

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
)

// Undo prints the refs that an undo has put back.
func Undo(p *Printer, res *history.Result) error {
	return result(p, res, func() []line { return undoLines(res, p.Quiet) })
}

func undoLines(res *history.Result, quiet bool) []line {
	switch {
	case quiet && res.Outcome != history.Previewed:
		return nil
	case res.Summary == "":
		return []line{{plain("Nothing to undo on "), bold(res.Branch), plain(".")}}
	case res.Outcome == history.Previewed:
		return wentLines("Would go "+res.Summary, res.Refs)
	}
	lines := wentLines("Went "+res.Summary, res.Refs)
	if res.SwitchedTo != "" {
		lines = append(lines, line{plain("You are now on "), bold(res.SwitchedTo), plain(".")})
	}
	return append(lines, line{plain("To redo: "), bold(advice.Zerg("undo").String())})
}

func wentLines(heading string, refs []history.RefUpdate) []line {
	if len(refs) == 0 {
		return []line{{plain(heading + ", with every branch where it is.")}}
	}
	return append([]line{{plain(heading + ":")}}, refLines(refs)...)
}

func refLines(refs []history.RefUpdate) []line {
	var lines []line
	for _, ref := range refs {
		name := strings.TrimPrefix(ref.Name, "refs/heads/")
		from, to := cmp.Or(short(ref.Old), "(none) "), cmp.Or(short(ref.New), "(none) ")
		lines = append(lines, line{plain("  "), yellow(from), plain(" → "), yellow(to), plain("  " + name)})
	}
	return lines
}

// Log prints the operations that can be undone. With all, each names its branch.
func Log(p *Printer, operations []history.Operation, all bool) error {
	value := struct {
		Operations []history.Operation `json:"operations"`
	}{operations}
	return result(p, value, func() []line { return logLines(p, operations, all) })
}

func logLines(p *Printer, operations []history.Operation, all bool) []line {
	if len(operations) == 0 {
		p.note("No rewrites yet.")
	}
	var lines []line
	for _, op := range operations {
		when, command := op.Time.Local().Format("2006-01-02 15:04"), fmt.Sprintf("%-8s ", op.Command)
		l := line{yellow(short(op.ID)), dim("  " + when + "  "), bold(command), plain(op.Summary)}
		if all {
			l = append(l, cyan("  "+op.Branch))
		}
		lines = append(lines, l)
	}
	return lines
}
