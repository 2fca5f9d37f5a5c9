package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// People and editors wrap prose at a column in this range.
const narrowestWrap, usualWrap, widestWrap = 50, 72, 100

// Unwrap joins the lines of each paragraph and list item that was wrapped at a
// column, because forges show a newline as a line break. Code, tables, quotes and
// lines that were ended on purpose stay as they are.
func Unwrap(text string) string {
	var out strings.Builder
	var run []string // lines of prose with no blank line between them
	flush := func() {
		writeUnwrapped(&out, run)
		run = nil
	}
	for line, code := range Lines(text) {
		if code || !isProse(line) {
			flush()
			out.WriteString(line)
			continue
		}
		if StartsItem(line) {
			flush()
		}
		run = append(run, line)
	}
	flush()
	return out.String()
}

// isProse rules out a line whose layout means something.
func isProse(line string) bool {
	line = strings.TrimSpace(line)
	aligned := strings.Contains(strings.TrimLeft(line, "-*+0123456789.) "), "   ") || strings.Contains(line, "\t")
	heading := strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	return line != "" && !aligned && !heading && !IsRule(line) &&
		!strings.ContainsAny(line[:1], ">|$") && !hasCells(line) && !strings.Contains(line, "-|-")
}

// hasCells reports whether a line has a bar outside its spans of code.
func hasCells(line string) bool {
	for i, piece := range strings.Split(line, "`") {
		if i%2 == 0 && strings.Contains(piece, " | ") {
			return true
		}
	}
	return false
}

func writeUnwrapped(out *strings.Builder, run []string) {
	column := narrowestWrap
	for _, line := range run {
		if w := width(line); w <= widestWrap {
			column = max(column, w)
		}
	}
	for i, line := range run {
		joined := i+1 < len(run) && continues(line, run[i+1], column, StartsItem(run[0]))
		if i > 0 && !strings.HasSuffix(out.String(), "\n") {
			line = strings.TrimLeft(line, " \t")
		}
		if joined {
			line = strings.TrimRight(line, " \r\n")
			if last, _ := utf8.DecodeLastRuneInString(line); !isWide(last) {
				line += " "
			}
		}
		out.WriteString(line)
	}
}

// continues reports whether next goes on where line was wrapped.
func continues(line, next string, column int, inItem bool) bool {
	line = strings.TrimRight(line, "\r\n")
	indented := indentOf(next) != indentOf(line) || isIndented(next)
	word := strings.Fields(next)[0]
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line))
	switch {
	case strings.HasSuffix(line, "  "), strings.ContainsRune(`\{`, last), indented && !inItem:
		return false
	case strings.HasSuffix(word, ":") &&
		(unicode.IsUpper(first) || first == '[' || strings.HasSuffix(word, "():") && !endsMidSentence(line)),
		first == '•':
		return false // a label, as in "Before: 3 s", or a footnote
	case phrase.IsOneOf(word, openers) && (unicode.IsLetter(last) || last == '`') && !endsMidSentence(line):
		return false // a list without bullets or full stops
	case width(line)+1+width(word) < narrowestWrap-10:
		return false
	case unicode.IsLower(first) && !strings.ContainsRune(".:!?", last):
		return true
	}
	// The next word would not have fitted, give or take wrapping by eye.
	slack := 10
	if strings.ContainsRune(".:!?", last) {
		slack, column = 2, max(column, usualWrap)
	}
	return width(line) <= widestWrap && width(line)+1+width(word) > column-slack
}

// openers have a capital only at the start of a sentence.
const openers = "Add Added Adds Fix Fixed Fixes Remove Removed Update Updated Use Make Move " +
	"Also For The This When If It We"

// endsMidSentence reports whether the last word waits for another, which may be a name such as Add.
func endsMidSentence(line string) bool {
	words := strings.Fields(line)
	return phrase.IsOneOf(words[len(words)-1], "a an the of to in on by and or with from for call calls calling")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func width(line string) (columns int) {
	for _, r := range strings.TrimRight(line, " \r\n") {
		if columns++; isWide(r) {
			columns++
		}
	}
	return columns
}

// isWide reports whether r is of a script that is written without spaces.
func isWide(r rune) bool {
	return r >= 0x3000 &&
		(unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("、。，ー", r))
}
