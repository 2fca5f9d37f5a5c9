package compose

import (
	"slices"
	"strings"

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
		return "", "", failure.Usage.Errorf("the draft's title is empty").Hint("write it after the `# ` on the first line")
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
	return err == nil && found && !summarised && partsAreOurs(body, s) && s.version == version && !s.titleGiven && !s.textGiven &&
		s.title == digest(title) && s.text == digest(b.text) && s.around == aroundDigest(body[:b.start], body[b.end:])
}

// partsAreOurs reports whether nobody has edited or removed a part.
func partsAreOurs(body string, s stamp) bool {
	return !slices.ContainsFunc(parseTopics(s.parts), func(topic form.Topic) bool {
		p, found := findPart(body, topic)
		return !found || p.digest != digest(p.text)
	})
}
