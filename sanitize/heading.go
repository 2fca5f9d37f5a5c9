package sanitize

import (
	"regexp"
	"sync"
)

// Heading returns the title as the text of a Markdown heading, in which it makes
// no link, image or mention. It adds one character to each, and nothing else,
// so that the heading stays easy to edit and [HeadingText] is its exact inverse.
func (t Title) Heading() string {
	text := t.text
	for _, guard := range headingGuards() {
		text = guard.unguarded.ReplaceAllString(text, "${1}"+guard.char+"${2}")
	}
	return text
}

// HeadingText undoes [Title.Heading]. The result is raw text for [NewTitle].
func HeadingText(heading string) string {
	for _, guard := range headingGuards() {
		heading = guard.guarded.ReplaceAllString(heading, "${1}${2}")
	}
	return heading
}

// A headingGuard is a character that goes between two others to part them.
type headingGuard struct {
	char               string
	unguarded, guarded *regexp.Regexp
}

var headingGuards = sync.OnceValue(func() []headingGuard {
	guard := func(before, char, after string) headingGuard {
		between := regexp.QuoteMeta(char)
		return headingGuard{
			char:      char,
			unguarded: regexp.MustCompile("(" + before + ")(" + between + "*" + after + ")"),
			guarded:   regexp.MustCompile("(" + before + ")" + between + "(" + between + "*" + after + ")"),
		}
	}
	return []headingGuard{
		guard(`!`, `\`, `\[`),
		guard(`\]`, `\`, `\(`),
		guard(`(?:^|[^[:alnum:]])@`, zeroWidthSpace, `\b`),
	}
})
