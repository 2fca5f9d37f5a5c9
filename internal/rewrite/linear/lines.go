package linear

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// takeResolved makes the change from base to theirs in ours. Where it meets a
// change of ours, the lines are those of target.
func takeResolved(base, ours, theirs, target linediff.Text) linediff.Text {
	ourHunks := linediff.Diff(base, ours)
	var clean, edits []linediff.Edit
	var disputed []linediff.Span
	var brought linediff.Text
	for _, h := range linediff.Diff(base, theirs) {
		if at, met := carry(h.Old, ourHunks, touch); met {
			disputed, brought = append(disputed, at), append(brought, theirs.Slice(h.New)...)
		} else {
			clean = append(clean, linediff.Edit{At: at, Lines: theirs.Slice(h.New)})
		}
	}
	brought = linediff.Missing(brought, ours)
	for _, h := range linediff.Diff(ours, target) {
		lines := target.Slice(h.New)
		// The resolution may also have put the disputed lines somewhere else.
		touchesHunk := func(at linediff.Span) bool { return touch(at, h.Old) }
		if slices.ContainsFunc(disputed, touchesHunk) || shareLines(lines, brought) {
			edits = append(edits, linediff.Edit{At: h.Old, Lines: lines})
		}
	}
	clean = slices.DeleteFunc(clean, func(c linediff.Edit) bool {
		return slices.ContainsFunc(edits, func(e linediff.Edit) bool { return touch(e.At, c.At) })
	})
	edits = append(edits, clean...)
	slices.SortFunc(edits, func(a, b linediff.Edit) int { return a.At.Start - b.At.Start })
	return ours.Apply(edits)
}

// takeBack undoes in text those hunks of the change from before to after whose
// lines are still as the change left them, there or where a resolution has moved them. It brings
// back none of the lines in gone, and no conflict marker that a careless merge had committed.
func takeBack(before, after, text, gone linediff.Text) linediff.Text {
	since := linediff.Diff(after, text)
	var edits []linediff.Edit
	for _, h := range linediff.Diff(before, after) {
		lines := before.Slice(h.Old)
		at, met := carry(h.New, since, overlap)
		if moved, ok := findMoved(after.Slice(h.New), text, since); met && ok {
			at, met = moved, slices.ContainsFunc(edits, func(e linediff.Edit) bool { return touch(e.At, moved) })
		}
		joinsLines := at.End < len(text) && len(lines) > 0 && lines[len(lines)-1].IsOpen()
		if !met && !joinsLines && !shareLines(lines, gone) &&
			!slices.ContainsFunc(lines, linediff.Line.IsConflictMarker) {
			edits = append(edits, linediff.Edit{At: at, Lines: lines})
		}
	}
	slices.SortStableFunc(edits, func(a, b linediff.Edit) int {
		return cmp.Or(a.At.Start-b.At.Start, a.At.End-b.At.End)
	})
	return text.Apply(edits)
}

// findMoved returns the one place where hunks have put a run of lines into text, if it has words to know it by.
func findMoved(run, text linediff.Text, hunks []linediff.Hunk) (at linediff.Span, ok bool) {
	hasWords := func(l linediff.Line) bool { return strings.ContainsFunc(l.Text, unicode.IsLetter) }
	if !slices.ContainsFunc(run, hasWords) {
		return at, false
	}
	places := 0
	for _, h := range hunks {
		for start := h.New.Start; start+len(run) <= h.New.End; start++ {
			if span := (linediff.Span{Start: start, End: start + len(run)}); slices.Equal(text.Slice(span), run) {
				at, places = span, places+1
			}
		}
	}
	return at, places == 1
}

// carry returns where a span lies after hunks, widened by those that meet it, and whether any does.
func carry(
	span linediff.Span, hunks []linediff.Hunk, meets func(a, b linediff.Span) bool,
) (at linediff.Span, met bool) {
	at = span
	for _, h := range hunks {
		shift := h.New.End - h.Old.End
		switch {
		case meets(h.Old, span):
			if !met {
				at.Start = min(at.Start, h.New.Start)
			}
			at.End, met = max(span.End, h.Old.End)+shift, true
		case h.Old.End <= span.Start:
			at = span.Shift(shift)
		}
	}
	return at, met
}

func touch(a, b linediff.Span) bool   { return a.Start <= b.End && b.Start <= a.End }
func overlap(a, b linediff.Span) bool { return a.Start < b.End && b.Start < a.End }

func shareLines(a, b linediff.Text) bool {
	return len(b) > 0 && len(linediff.Missing(a, b)) < len(a)
}
