package sanitize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Terminal makes s safe to print on a terminal or in a GitHub Actions log. It
// keeps newlines and tabs, drops other control and bidi characters, and puts a
// space into each workflow command: a "::" that leads a line, a "##[" anywhere.
//
// Pass whole lines: a command that is split over two calls is not seen.
func Terminal(s string) string {
	s = visible(s)
	if strings.Count(s, ":") < 2 && strings.Count(s, "#") < 2 {
		return s
	}
	var out strings.Builder
	var log logLine
	copied := 0
	for i, r := range s {
		if log.completesCommand(r) {
			out.WriteString(s[copied:i])
			out.WriteByte(' ')
			copied = i
		}
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// JSON makes encoded JSON as inert as [Terminal] makes text, by writing the
// offending characters as \u escapes. It decodes to the same values as before.
func JSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	var log logLine
	for _, r := range string(encoded) {
		switch {
		case r == '\r': // Only ever white space between values.
		case log.completesCommand(r) || hidden(r):
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// logLine follows a log as the Actions runner reads it.
type logLine struct {
	started bool // the line has more than white space
	colon   bool // and that is a single colon, just seen
	hashes  int  // length of the run of # just seen
}

// completesCommand takes the next character and reports whether it is the last
// of a command's opening.
func (l *logLine) completesCommand(r rune) bool {
	// The runner is .NET, whose string comparisons may skip zero-width characters.
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn) {
		return false
	}
	completes := r == ':' && l.colon || r == '[' && l.hashes >= 2
	l.colon = r == ':' && !l.started
	l.started = r != '\n' && (l.started || !unicode.IsSpace(r))
	if l.hashes++; r != '#' {
		l.hashes = 0
	}
	return completes
}
