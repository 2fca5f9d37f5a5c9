package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/sanitize"
)

// A part is text of ours that stands apart from the main block, mostly under one
// of the template's headings. Its markers are a stored format, and the digest
// tells whether someone has edited it:
//
//	## Test plan
//	<!-- git-zerg:tests 1a2b3c4d -->
//	- `auth/login_test.go`
//	<!-- git-zerg:/tests -->
type part struct {
	digest, text string
	// typed is the digest of what the user made of it in a draft, which a later draft may replace.
	// It follows the other after a "+".
	typed      string
	start, end int // from the first marker to the end of the second
}

// These two parts answer no heading.
const (
	summaryPart form.Topic = "summary"
	stackPart   form.Topic = "stack"
)

// topics are those that get a part if the template has a heading for them.
var topics = []form.Topic{form.Type, form.Reason, form.Changes, form.Breaking, form.Issues, form.Tests}

func allParts() []form.Topic { return slices.Concat(topics, []form.Topic{summaryPart, stackPart}) }

func partOpening(name form.Topic) string { return markerPrefix + string(name) + " " }
func partClosing(name form.Topic) string { return markerPrefix + "/" + string(name) + " -->" }

// markPart puts text between a part's markers. Empty text gives no part.
func markPart(name form.Topic, text sanitize.Body) sanitize.Body {
	if text.String() == "" {
		return text
	}
	return sanitize.Join(trusted(partOpening(name)+digest(text.String())+" -->"), text, trusted(partClosing(name)))
}

// findPart returns the first part of that name outside the main block.
func findPart(body string, name form.Topic) (p part, found bool) {
	if !strings.Contains(body, partClosing(name)) {
		return p, false
	}
	main, _ := findBlock(body)
	at, textStart := 0, 0
	for line := range strings.Lines(body) {
		start, marker := at, strings.TrimRight(line, " \t\r\n")
		at += len(line)
		if rest, opens := strings.CutPrefix(marker, partOpening(name)); opens && strings.HasSuffix(rest, " -->") {
			written, typed, _ := strings.Cut(strings.TrimSuffix(rest, " -->"), "+")
			p, textStart = part{digest: written, typed: typed, start: start}, at
		}
		if main.start <= start && start < main.end {
			textStart = 0
		}
		if marker == partClosing(name) && textStart > 0 {
			p.text, p.end = markdown.TrimBlankLines(body[textStart:start]), start+len(marker)
			return p, true
		}
	}
	return part{}, false
}

// edited reports whether someone changed the text, other than by ticking boxes.
func (p part) edited() bool { return isEdited(p.text, p.digest) }

// editedOnServer reports whether the text is neither ours nor what the user last sent in a draft.
func (p part) editedOnServer() bool { return p.end > 0 && p.edited() && isEdited(p.text, p.typed) }

// asTyped returns a draft's edited part, with its markers.
func (p part) asTyped(name form.Topic) sanitize.Body {
	opening := partOpening(name) + p.digest + "+" + digest(p.text) + " -->"
	return sanitize.Join(trusted(opening), trusted(p.text), trusted(partClosing(name)))
}

func hasEditedPart(body forge.Body, name form.Topic) bool {
	p, found := findPart(body.String(), name)
	return found && p.edited()
}

// withBlankLines returns the bytes that go when the part does.
func (p part) withBlankLines(body string) (start, end int) {
	if start = endOfLastLine(body[:p.start]); start > 0 {
		return start, p.end
	}
	return 0, len(body) - len(strings.TrimLeft(body[p.end:], "\r\n"))
}

// endOfLastLine returns the offset of the ending of the last line that is not blank, or 0.
func endOfLastLine(text string) int {
	end := len(strings.TrimRight(text, " \t\r\n"))
	if end == 0 {
		return 0
	}
	return len(text) - len(strings.TrimLeft(text[end:], " \t"))
}

func withoutPart(body string, name form.Topic) string {
	p, found := findPart(body, name)
	if !found {
		return body
	}
	start, end := p.withBlankLines(body)
	return body[:start] + body[end:]
}

// putPart writes, replaces or removes a part. A new one goes to the place for its
// topic, the summary above the main block, and the stack at the end.
func putPart(body forge.Body, name form.Topic, marked sanitize.Body, place form.Place) forge.Body {
	text := body.String()
	old, exists := findPart(text, name)
	main, _ := findBlock(text)
	switch {
	case marked.String() == "" && exists:
		start, end := old.withBlankLines(text)
		return body.Replace(start, end, marked)
	case marked.String() == "":
		return body
	case exists:
		return body.Replace(old.start, old.end, trusted(carryTicks(old.text, marked.String())))
	case place.End > 0:
		return body.Replace(place.Start, place.End, marked)
	case name == stackPart:
		return body.Replace(len(text), len(text), marked)
	}
	return body.Replace(main.start, main.textStart, sanitize.Join(marked, trusted(text[main.start:main.textStart])))
}

// outline reads a body as a form, as if our own text were not in it.
func outline(body string) form.Form {
	blank := func(text string, start, end int) string {
		return text[:start] + markdown.Blank(text[start:end]) + text[end:]
	}
	main, _ := findBlock(body)
	theirs := blank(body, main.start, main.end)
	for _, name := range allParts() {
		if p, found := findPart(body, name); found {
			theirs = blank(theirs, p.start, p.end)
		}
	}
	return form.Parse(theirs)
}

// WithoutMarkers returns a body as its readers will see it, for a preview.
func WithoutMarkers(body string) string {
	for _, name := range allParts() {
		if p, found := findPart(body, name); found {
			body = body[:p.start] + p.text + blankLineBefore(body[p.end:])
		}
	}
	if b, found := findBlock(body); found {
		if text := markdown.TrimBlankLines(b.text); text != "" {
			return markdown.TrimBlankLines(body[:b.start] + text + body[b.end:])
		}
		return markdown.TrimBlankLines(body[:endOfLastLine(body[:b.start])] + body[b.end:])
	}
	return body
}

// blankLineBefore keeps the line after a part from joining its last paragraph.
func blankLineBefore(rest string) string {
	return "\n\n" + strings.TrimLeft(rest, "\r\n")
}
