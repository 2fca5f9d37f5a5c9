package show

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/git-zerg/git-zerg/sanitize"
)

// span is raw text in one style. Styles are applied after escaping, so they are
// the only escape sequences that can reach a terminal.
type span struct{ style, text string }

// line is spans printed side by side.
type line []span

func plain(text string) span  { return span{"", text} }
func bold(text string) span   { return span{"1", text} }
func dim(text string) span    { return span{"2", text} }
func red(text string) span    { return span{"31", text} }
func green(text string) span  { return span{"32", text} }
func yellow(text string) span { return span{"33", text} }
func cyan(text string) span   { return span{"36", text} }

// screen is an output stream and what it can show.
type screen struct {
	io.Writer
	terminal, colour bool
	width            int
	// bounded is set if the width is a real one. A file or a pipe has none.
	bounded bool
}

func newScreen(w io.Writer) screen {
	s := screen{Writer: w, width: 80}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		s.terminal, s.colour = true, os.Getenv("NO_COLOR") == ""
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			s.width, s.bounded = width, true
		}
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		s.width, s.bounded = width, true
	}
	return s
}

func (s screen) render(l line) string {
	var b strings.Builder
	for _, part := range l {
		switch {
		case !s.colour:
			b.WriteString(part.text)
		case part.style == "":
			b.WriteString(sanitize.Terminal(part.text))
		default:
			b.WriteString("\x1b[" + part.style + "m" + sanitize.Terminal(part.text) + "\x1b[0m")
		}
	}
	if s.colour {
		return b.String()
	}
	// As a whole, because a workflow command could straddle two spans.
	return sanitize.Terminal(b.String())
}

// columns returns how wide text is on a terminal.
func columns(text string) int { return uniseg.StringWidth(text) }

// Fit puts text on one line of at most width columns.
func Fit(text string, width int) string {
	text = strings.NewReplacer("\n", " ", "\t", " ").Replace(sanitize.Terminal(text))
	if columns(text) <= width {
		return text
	}
	end, used := 0, 0
	for chars := uniseg.NewGraphemes(text); chars.Next() && used+chars.Width() < width; used += chars.Width() {
		_, end = chars.Positions()
	}
	return text[:end] + "…"
}

// wrap breaks text between words.
func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && columns(lines[last])+1+columns(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, Fit(word, width))
		}
	}
	return lines
}

// pad fits text to exactly width columns.
func pad(text string, width int) string {
	text = Fit(text, width)
	return text + strings.Repeat(" ", max(0, width-columns(text)))
}
