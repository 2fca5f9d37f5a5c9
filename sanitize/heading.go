package sanitize

import (
	"regexp"
	"sync"
)

// Heading returns the title as the text of a Markdown heading, in which it makes
// no link or image. It adds a backslash to each, and nothing else,
// so that the heading stays easy to edit and [HeadingText] is its exact inverse.
func (t Title) Heading() string {
	text := t.text
	for _, guard := range headingGuards() {
		text = guard.unguarded.ReplaceAllString(text, `${1}\${2}`)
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

// A headingGuard finds two characters that a backslash has to part, or has parted.
type headingGuard struct{ unguarded, guarded *regexp.Regexp }

var headingGuards = sync.OnceValue(func() []headingGuard {
	guard := func(before, after string) headingGuard {
		return headingGuard{
			unguarded: regexp.MustCompile(`(` + before + `)(\\*` + after + `)`),
			guarded:   regexp.MustCompile(`(` + before + `)\\(\\*` + after + `)`),
		}
	}
	return []headingGuard{guard(`!`, `\[`), guard(`\]`, `\(`)}
})
