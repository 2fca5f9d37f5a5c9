package shape

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	// contextLines are shown on each side of a hunk.
	contextLines = 2
	// maxHeading is the most characters of a function's first line that are shown.
	maxHeading = 80
)

// shown returns the old lines that the hunk shows. Two hunks share out the lines between them.
func (h *Hunk) shown() linediff.Span {
	s := h.step
	start, end := h.edits[0].Old.Start, h.edits[len(h.edits)-1].Old.End
	above, below := start, len(s.before)-end
	at := slices.Index(s.edits, h.edits[0])
	if at > 0 {
		gap := start - s.edits[at-1].Old.End
		above = gap - gap/2
	}
	if next := at + len(h.edits); next < len(s.edits) {
		below = (s.edits[next].Old.Start - end) / 2
	}
	return linediff.Span{Start: start - min(above, contextLines), End: end + min(below, contextLines)}
}

// heading returns the first line of the function or section that the hunk is in, unless the hunk shows that.
func (h *Hunk) heading() string {
	s, first := h.step, h.edits[0]
	above := s.before[:first.Old.Start]
	var at int
	if extension := path.Ext(s.Path); extension == ".md" || extension == ".markdown" {
		at = lastSection(above)
	} else {
		at = enclosing(above, slices.Concat(s.before.Slice(first.Old), s.after.Slice(first.New)))
	}
	if at == noLine || at >= h.shown().Start {
		return ""
	}
	text := []rune(strings.TrimSpace(above[at].Text))
	return " " + string(text[:min(len(text), maxHeading)])
}

func lastSection(lines linediff.Text) int {
	found, fenced := noLine, false
	for i, l := range lines {
		if strings.HasPrefix(l.Text, "```") {
			fenced = !fenced
		} else if !fenced && strings.HasPrefix(l.Text, "#") {
			found = i
		}
	}
	return found
}

var definition = phrase.Pattern(`^(\w+ )*(def|func|fun|fn|function|class|sub) \w`)

// enclosing finds the nearest line that some changed ones are indented under, and that defines something.
// As for git, so does any line that starts with a letter.
func enclosing(above, changed linediff.Text) int {
	first := slices.IndexFunc(changed, func(l linediff.Line) bool { return strings.TrimSpace(l.Text) != "" })
	if first < 0 {
		return noLine
	}
	depth := len(changed[first].Text) - len(strings.TrimLeft(changed[first].Text, " \t"))
	for at := len(above) - 1; at >= 0 && depth > 0; at-- {
		code := strings.TrimLeft(above[at].Text, " \t")
		indent := len(above[at].Text) - len(code)
		if indent >= depth || code == "" || code[0] != '_' && !unicode.IsLetter(rune(code[0])) {
			continue
		}
		if depth = indent; indent == 0 || definition().MatchString(code) {
			return at
		}
	}
	return noLine
}
