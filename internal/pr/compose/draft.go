package compose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/sanitize"
)

// FormatDraft returns a draft file's text: "# <title>", a blank line, the body.
func FormatDraft(title sanitize.Title, body sanitize.Body) string {
	return "# " + titleHeading(title) + "\n\n" + body.String() + "\n"
}

// ParseDraft reads a draft, as package textfile decoded it, into the raw Title
// and Body of an [Input]. A draft that was not edited gives the same Text again.
func ParseDraft(draft string) (title, body string, err error) {
	first, body, _ := strings.Cut(strings.TrimLeft(draft, " \t\r\n"), "\n")
	heading, isHeading := strings.CutPrefix(first, "#")
	if title = strings.TrimSpace(heading); !isHeading || title != "" && strings.HasPrefix(heading, title) {
		return "", "", failure.Usage.Errorf("the draft does not start with a title").
			Hint("make its first line `# ` and the title, then leave a blank line before the body")
	}
	if title = headingTitle(title); sanitize.NewTitle(title, sanitize.TitleReadable).String() == "" {
		return "", "", failure.Usage.Errorf("the draft's title is empty").
			Hint("write it after the `# ` on the first line")
	}
	return title, markdown.TrimBlankLines(body), nil
}

// IsComposed reports whether a draft is just as it was composed, and so holds
// nothing that anyone typed.
func IsComposed(draft string) bool {
	title, body, err := ParseDraft(draft)
	b, found := findBlock(body)
	s := b.stamp
	_, summarised := findPart(body, summaryPart)
	return err == nil && found && !summarised && partsAreOurs(body, s) &&
		s.version == version && !s.titleGiven && !s.textGiven &&
		s.title == digest(title) && s.text == digest(b.text) && s.around == aroundDigest(body[:b.start], body[b.end:])
}

// partsAreOurs reports whether nobody has edited or removed a part.
func partsAreOurs(body string, s stamp) bool {
	return !slices.ContainsFunc(parseTopics(s.parts), func(topic form.Topic) bool {
		p, found := findPart(body, topic)
		return !found || p.digest != digest(p.text)
	})
}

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
