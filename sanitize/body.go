package sanitize

import (
	"strings"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Limits on Markdown, which keep escaping linear in time and memory.
const (
	// MaxText is the most text that [NewBody] takes, in bytes.
	MaxText = 1 << 20

	maxDepth    = 32   // quotes and lists inside one another
	maxBrackets = 2000 // in one paragraph, outside code
)

// ErrUsage means text past a limit, or an unknown mode. Test for it with [errors.Is].
var ErrUsage error = failure.Usage

// Body is an escaped pull request body. The zero value is the empty body.
type Body struct{ text string }

// NewBody escapes Markdown that the user wrote or approved. Markdown, mentions,
// comments and harmless HTML stay as they are. Other HTML and script links are
// shown as text, and a code fence that was left open is closed. What [Quoted],
// [Inline] and [Code] return passes unchanged.
//
// It refuses text that is longer than [MaxText], is nested more than 32 levels
// deep, has more than 2,000 brackets in one paragraph, or has links whose
// addresses come to more than MaxText.
func NewBody(markdown string) (Body, error) {
	if len(markdown) > MaxText {
		return Body{}, failure.Usage.Errorf("the text is %d bytes long; the limit is %d", len(markdown), MaxText).
			Hint("shorten it: no forge keeps more, and GitHub keeps only 65,536 characters of a description")
	}
	text, err := escape(visible(markdown), authored)
	return Body{text}, err
}

// String returns the escaped Markdown.
func (b Body) String() string { return b.text }

// Join returns the bodies in order with a blank line between them, leaving out
// the empty ones.
func Join(bodies ...Body) Body {
	var out strings.Builder
	for _, b := range bodies {
		if b.text == "" {
			continue
		}
		if out.Len() > 0 {
			before := out.String()
			out.WriteString(blankLineAfter(before))
			// An indented start would continue a list that ends the text before it.
			// A comment at the margin ends any list.
			lastLine := before[strings.LastIndexByte(before, '\n')+1:]
			if strings.IndexByte(" \t\n", b.text[0]) >= 0 && !strings.HasPrefix(lastLine, "<!--") {
				out.WriteString("<!-- -->\n")
			}
		}
		out.WriteString(b.text)
	}
	return Body{out.String()}
}

func blankLineAfter(text string) string {
	switch {
	case strings.HasSuffix(text, "\n\n"), strings.HasSuffix(text, "\n\r\n"):
		return ""
	case strings.HasSuffix(text, "\n"):
		return "\n"
	}
	return "\n\n"
}

// After returns unescaped Markdown with b after it. If the Markdown leaves a code
// fence or a comment open, that is closed first: b is only inert when it is read
// from a clean start.
func (b Body) After(markdown string) string {
	if closer := unclosed(markdown); closer != "" {
		markdown = strings.TrimSuffix(markdown, "\n") + "\n" + closer
	}
	return Join(Body{markdown}, b).text
}

// Cut returns as much of the start of b as fits in limit bytes, and the text
// that it left out. It cuts between paragraphs, lines or words where it can,
// never inside a code span, tag or comment, and closes a fence that it cuts.
func (b Body) Cut(limit int) (head Body, rest string) {
	if len(b.text) <= limit {
		return b, ""
	}
	scan, err := scanMarkdown(b.text, authored)
	for room := limit; err == nil && room > 0; {
		end := scan.wholeBefore(cleanBreak(b.text, room))
		var text string
		if text, err = escape(strings.TrimRight(b.text[:end], " \t\n"), authored); err == nil && len(text) <= limit {
			return Body{text}, b.text[end:]
		}
		room = end - max(len(text)-limit, limit/64, 1)
	}
	return Body{}, b.text
}

// cleanBreak returns the best place to end text at or before room.
func cleanBreak(text string, room int) int {
	for _, separator := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:room], separator); at > 0 && room-at <= max(room/4, 100) {
			return at
		}
	}
	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	return room
}
