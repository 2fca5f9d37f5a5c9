package compose

import (
	"regexp"
	"sync"

	"github.com/git-zerg/git-zerg/sanitize"
)

// titleHeading returns a title as the text of a Markdown heading, in which it makes
// no link or image. It adds a backslash to each, and nothing else,
// so that the heading stays easy to edit and headingTitle is its exact inverse.
func titleHeading(t sanitize.Title) string {
	text := t.String()
	for _, guard := range headingGuards() {
		text = guard.unguarded.ReplaceAllString(text, `${1}\${2}`)
	}
	return text
}

// headingTitle undoes titleHeading. The result is raw text.
func headingTitle(heading string) string {
	for _, guard := range headingGuards() {
		heading = guard.guarded.ReplaceAllString(heading, "${1}${2}")
	}
	return heading
}

// A headingGuard matches two characters that make a link or image together, without and with a backslash between them.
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
