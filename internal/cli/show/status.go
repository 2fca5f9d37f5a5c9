package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/review"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Status prints the result of `status`.
func Status(p *Printer, s *review.Status) {
	_ = result(p, s, func() []line { return statusLines(s) }, statusHints(s)...) // it always encodes
}

// Watching returns what shows each change on the way to the end of a watch. That
// goes to stderr, which leaves stdout to the result.
func Watching(p *Printer) func(*review.Status) {
	var shown []line
	return func(s *review.Status) {
		if tree := statusTree(s); !p.Quiet && !p.Brief && !slices.EqualFunc(tree, shown, slices.Equal) {
			shown = tree
			_ = p.write(p.err, slices.Concat(tree, []line{{}}))
		}
		p.Progress("Waiting for the checks")
	}
}

func statusHints(s *review.Status) []advice.Hint {
	if s.Paused != nil || !s.Online {
		return stackHints(s.Stacks())
	}
	return s.Next()
}

func statusLines(s *review.Status) []line {
	blocks := [][]line{nil, nil, hintLines(statusHints(s))}
	for _, c := range s.Conflicts {
		blocks[0] = append(blocks[0], line{
			bold(c.Branches[0]), red(" conflicts with "), bold(c.Branches[1]), plain(" in " + phrase.Some(c.Paths)),
		})
	}
	if !s.Online {
		blocks[1] = []line{{dim("Offline: checks and reviews are unknown.")}}
	}
	if s.Paused != nil {
		blocks[2] = pauseLines(s.Paused)
	}
	lines := statusTree(s)
	for _, block := range blocks {
		if len(block) > 0 {
			lines = slices.Concat(lines, []line{{}}, block)
		}
	}
	return lines
}

// statusTree draws the tree of `stack`, with the server's facts in columns.
func statusTree(s *review.Status) (lines []line) {
	rows := stackRows(s.Stacks())
	cells := make([][]span, len(rows))
	var nameWidth int
	var widths [4]int
	for i, row := range rows {
		if row.branch == nil {
			continue
		}
		b := s.Branches[slices.IndexFunc(s.Branches, func(b review.Branch) bool { return b.Name == row.name })]
		cells[i], nameWidth = statusCells(b, s), max(nameWidth, columns(row.lead+row.name))
		for j, cell := range cells[i][:len(widths)-1] {
			widths[j] = max(widths[j], columns(cell.text))
		}
	}
	for i, row := range rows {
		l := line{plain("  "), dim(row.lead), plain(row.name)}
		if row.current {
			l[0], l[2] = green("* "), bold(row.name)
		}
		gap := nameWidth - columns(row.lead+row.name)
		for j, cell := range cells[i] {
			width := widths[min(j, len(widths)-1)]
			if cell.text != "" {
				l, gap = append(l, plain(strings.Repeat(" ", gap+2)), cell), max(0, width-columns(cell.text))
			} else if width > 0 {
				gap += width + 2
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// statusCells returns the number, the checks and the review, any of which may be empty, and then the other facts.
func statusCells(b review.Branch, s *review.Status) []span {
	cells, d := make([]span, 3), s.Dialect
	if b.PullRequest != nil {
		cells[0] = cyan(d.Ref(*b.PullRequest))
	}
	if !b.Has(review.BlockedByNoServer, review.BlockedByNoPull, review.BlockedByLanding, review.BlockedByClosing) {
		cells[1], cells[2] = checksCell(b), reviewCell(b.Review)
		if b.OpenThreads == nil {
			cells = append(cells, yellow("threads unknown"))
		} else if *b.OpenThreads > 0 {
			cells = append(cells, threadsCell(*b.OpenThreads, b.AnsweredThreads))
		}
	}
	for _, blocker := range b.Blockers {
		switch blocker.Code {
		case review.BlockedByNoPull:
			cells = append(cells, dim("no "+d.Noun))
		case review.BlockedByClosing, review.BlockedByQueue, forge.BlockedByDraft:
			cells = append(cells, yellow(string(blocker.Code)))
		case forge.BlockedByConflict, forge.BlockedByWrongBase, forge.BlockedByBorrowing, review.BlockedByDeadEnd,
			forge.BlockedByNoCheck:
			cells = append(cells, red(strings.TrimPrefix(blocker.Message, "it ")))
		case forge.BlockedByBeingBehind, forge.BlockedByRule, review.BlockedByUnjudged:
			cells = append(cells, yellow(strings.TrimPrefix(blocker.Message, "it is ")))
		}
	}
	switch {
	case b.Landed:
		return append(cells, green("landed"))
	case b.Ready && !b.NeedsRestack && b.Checks == forge.ChecksNone && s.HasChecksBelow(b):
		return append(cells, dim("waits for "+b.Parent))
	case b.Ready && !b.NeedsRestack:
		return append(cells, green("ready"))
	case b.NeedsSync:
		return append(cells, yellow("needs a sync"))
	case b.NeedsPush:
		return append(cells, yellow("needs a push"))
	}
	return cells
}

func threadsCell(open, answered int) span {
	switch answered {
	case 0:
		return yellow(phrase.Count(open, "open thread"))
	case open:
		return dim(phrase.Count(open, "answered thread"))
	}
	return yellow(fmt.Sprintf("%s, %d answered", phrase.Count(open, "open thread"), answered))
}

func checksCell(b review.Branch) span {
	named := func(names []string, state string) string {
		if len(names) > 1 {
			return fmt.Sprintf("%d checks %s", len(names), state)
		}
		return Fit(names[0], 30) + " " + state
	}
	switch b.Checks {
	case forge.ChecksPassed:
		return green("checks passed")
	case forge.ChecksFailed:
		return red(named(b.Failed, "failed"))
	case forge.ChecksPending:
		return yellow(named(b.Pending, "pending"))
	case forge.ChecksNone:
		return dim("no checks")
	}
	return yellow("checks unknown")
}

func reviewCell(state forge.ReviewState) span {
	switch state {
	case forge.ReviewApproved:
		return green("approved")
	case forge.ReviewChangesRequested:
		return red("changes requested")
	case forge.ReviewRequired:
		return yellow("review required")
	case forge.ReviewNone:
		return dim("no review")
	}
	return yellow("review unknown")
}
