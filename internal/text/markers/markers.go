// Package markers reads the conflict markers that git puts in a file. It is pure.
package markers

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Hunk is one place where a file conflicts.
type Hunk struct {
	// Line is that of its first marker, counted from 1.
	Line               int
	Base, Ours, Theirs linediff.Text
}

// usualSize is the length of a marker, unless an attribute makes it longer.
const usualSize = 7

// size returns the length of the marker of some sign that a line is, or 0.
func size(line linediff.Line, sign string) int {
	label := strings.TrimLeft(line.Text, sign)
	n, bare := len(line.Text)-len(label), strings.TrimRight(label, "\r\n") == ""
	if n < usualSize || !bare && (sign == "=" || label[0] != ' ') {
		return 0
	}
	return n
}

// Count counts the markers in a text, but for the line between the sides, which also underlines headings.
func Count(text linediff.Text) (n int) {
	for _, line := range text {
		if size(line, "<")+size(line, "|")+size(line, ">") > 0 {
			n++
		}
	}
	return n
}

// KeepsSeparator reports whether the edit of a marked file has left the line between the sides of a hunk
// where it was. In a format that underlines its headings so, such a line is always taken for text.
func KeepsSeparator(name string, marked, edited linediff.Text) bool {
	if slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt"}, strings.ToLower(path.Ext(name))) {
		return false
	}
	for _, r := range regions(marked) {
		// The separator, with the line of each side that it is next to.
		var seam []string
		if r.ours.Len() > 0 {
			seam = append(seam, bare(marked[r.ours.End-1]))
		}
		seam = append(seam, bare(marked[r.theirs.Start-1]))
		if r.theirs.Len() > 0 {
			seam = append(seam, bare(marked[r.theirs.Start]))
		}
		for i := 0; len(seam) > 1 && i+len(seam) <= len(edited); i++ {
			if slices.EqualFunc(edited[i:i+len(seam)], seam, reads) {
				return true
			}
		}
	}
	return false
}

func reads(line linediff.Line, text string) bool { return bare(line) == text }

func bare(line linediff.Line) string { return strings.TrimRight(line.Text, "\r\n") }

// region is where the parts of a hunk are in a marked text. base is nil unless the markers show it.
type region struct {
	ours, theirs linediff.Span
	base         *linediff.Span
}

func regions(text linediff.Text) (found []region) {
	var r region
	open := 0 // the size of the markers of the hunk that we are in
	for i, line := range text {
		beforeSeparator := r.theirs.Start == 0
		switch {
		case size(line, "<") > 0 && size(line, "<") >= open:
			r, open = region{ours: linediff.Span{Start: i + 1}}, size(line, "<")
		case open == 0:
		case size(line, "|") == open && beforeSeparator && r.base == nil:
			r.ours.End, r.base = i, &linediff.Span{Start: i + 1}
		case size(line, "=") == open && beforeSeparator:
			if r.theirs.Start = i + 1; r.base != nil {
				r.base.End = i
			} else {
				r.ours.End = i
			}
		case size(line, ">") == open && !beforeSeparator:
			r.theirs.End, open = i, 0
			found = append(found, r)
		}
	}
	return found
}

// Hunks lists the conflicts in a marked text. base is the file before either side changed it.
func Hunks(marked, base linediff.Text) (hunks []Hunk) {
	all := regions(marked)
	var ours linediff.Text // the file with our side of each hunk
	spans, next := make([]linediff.Span, len(all)), 0
	for i, r := range all {
		ours = append(ours, marked[next:r.ours.Start-1]...)
		spans[i] = linediff.Span{Start: len(ours), End: len(ours) + r.ours.Len()}
		ours, next = append(ours, marked.Slice(r.ours)...), r.theirs.End+1
	}
	diff := linediff.Diff(withEndings(append(ours, marked[next:]...)), withEndings(base))
	for i, r := range all {
		h := Hunk{Line: r.ours.Start, Ours: marked.Slice(r.ours), Theirs: marked.Slice(r.theirs)}
		if r.base != nil {
			h.Base = marked.Slice(*r.base)
		} else {
			h.Base = base.Slice(counterpart(spans[i], diff))
		}
		hunks = append(hunks, h)
	}
	return hunks
}

// withEndings ends each line alike, as a checkout may have changed that.
func withEndings(text linediff.Text) linediff.Text {
	var data []byte
	for _, line := range text {
		data = append(append(data, strings.ReplaceAll(bare(line), "\x00", " ")...), '\n')
	}
	alike, _ := linediff.Split(data) // it has no NUL
	return alike
}

// counterpart returns the lines of a diff's new text that stand for a span of its old one.
func counterpart(s linediff.Span, diff []linediff.Hunk) linediff.Span {
	mapped := s
	for _, h := range diff {
		switch shift := h.New.End - h.Old.End; {
		case h.Old.End < s.Start:
			mapped = s.Shift(shift)
		case h.Old.Start <= s.End:
			if h.Old.Start <= s.Start {
				mapped.Start = h.New.Start
			}
			mapped.End = max(s.End, h.Old.End) + shift
		}
	}
	return mapped
}
