package compose

import (
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

// maxLine is the most bytes of a subject or a note that are shown.
const maxLine = 2000

// An escaper makes commit text inert on one forge.
type escaper struct {
	flavor  sanitize.Flavor
	closing closingWords
}

func escaperFor(d forge.Dialect) escaper {
	return escaper{d.Escaping, closingWords{verbs: d.ClosingVerbs, lists: d.ClosesLists, pullMark: d.PullMark}}
}

func (e escaper) forSubjectOf(c *change) escaper { return escaper{e.flavor, e.closing.forSubjectOf(c)} }

// line escapes a subject or a note.
func (e escaper) line(text string) string {
	if len(text) > maxLine {
		text = clip(text, maxLine) + "…"
	}
	return e.flavor.Inline(e.closing.defuse(e.defuseKeys(text)))
}

// quote escapes prose, and cuts it to about room bytes.
func (e escaper) quote(prose string, room int) string {
	quoted := e.flavor.Quoted(e.closing.defuse(e.defuseKeys(clip(prose, room))))
	if len(prose) <= room && len(quoted) <= room {
		return quoted
	}
	head, _ := trusted(quoted).Cut(min(room, len(quoted)-1))
	return head.String() + "\n\n_Left out for length: the rest of this commit message._"
}

// trusted makes a Body of text that is known to be within the limits of escaping:
// our own words, or what has been escaped before. Failing that, it is quoted.
func trusted(markdown string) sanitize.Body {
	body, err := sanitize.NewBody(markdown)
	if err != nil {
		body, _ = sanitize.NewBody(sanitize.Quoted(clip(markdown, maxShown)))
	}
	return body
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
