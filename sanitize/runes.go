package sanitize

import (
	"strings"
	"unicode"
)

// zeroWidthSpace after an @ keeps GitHub from seeing a mention. A backslash or
// an entity would not: mentions are found after Markdown is parsed.
const zeroWidthSpace = "\u200b"

// visible repairs UTF-8, turns CRLF into LF and drops the characters that can
// drive a terminal or reorder text. Those that part words become a space.
func visible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !hidden(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// hidden reports whether r is a control or bidi character other than LF and tab.
func hidden(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return r <= 0x9f || r == '\u2028' || r == '\u2029' || r == '\ufeff' || unicode.Is(unicode.Bidi_Control, r)
}

// oneLine is visible, with each run of white space made one space.
func oneLine(s string) string {
	return strings.Join(strings.Fields(visible(s)), " ")
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isAlnum(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

// startsLogin reports whether text could be a login, once its Markdown escapes are read.
// On GitLab, a login may start with _ or a dot.
func startsLogin(text string) bool {
	if strings.HasPrefix(text, `\_`) || strings.HasPrefix(text, `\.`) {
		text = text[1:]
	}
	if len(text) > 1 && text[0] == '.' && strings.IndexByte(" \t\n.", text[1]) < 0 {
		return true
	}
	return text != "" && (isAlnum(text[0]) || text[0] == '_')
}

// opensTag reports whether an HTML parser would start a tag or comment at a "<"
// that is followed by c.
func opensTag(c byte) bool { return isLetter(c) || c == '/' || c == '!' || c == '?' }
