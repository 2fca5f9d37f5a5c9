package message

import (
	"slices"
	"strings"
)

// AddProse appends each text as paragraphs, unless the prose already ends with it.
func (m *Message) AddProse(texts ...string) {
	m.tight = m.tight && m.Prose != ""
	m.Prose = addParagraphs(m.Prose, texts)
}

func addParagraphs(start string, texts []string) string {
	var b strings.Builder
	b.WriteString(start)
	for _, text := range texts {
		if text == "" || endsWith(b.String(), text) {
			continue
		}
		if b.Len() > 0 {
			b.WriteString("\n\n")
		}
		b.WriteString(text)
	}
	return b.String()
}

func endsWith(text, paragraphs string) bool {
	return text == paragraphs || strings.HasSuffix(text, "\n\n"+paragraphs)
}

// AddTrailers appends the trailers that the message does not have yet.
func (m *Message) AddTrailers(trailers ...Trailer) {
	m.Trailers = slices.Clip(m.Trailers)
	seen := map[string]bool{}
	for _, t := range m.Trailers {
		seen[t.identity()] = true
	}
	for _, t := range trailers {
		if !seen[t.identity()] {
			seen[t.identity()] = true
			m.Trailers = append(m.Trailers, t)
		}
	}
}

// changeID is the key by which Gerrit knows a commit. It takes one for each commit, and one commit for each.
const changeID = "Change-Id"

// WithoutChangeID returns the trailers that several commits may share.
func WithoutChangeID(trailers []Trailer) []Trailer {
	return slices.DeleteFunc(slices.Clone(trailers), func(t Trailer) bool { return t.Key() == changeID })
}

// identity is equal for trailers that take each other's place. A person is their address.
func (t Trailer) identity() string {
	key, value := strings.ToLower(t.Key()), t.Value()
	switch {
	case strings.HasSuffix(key, "-by"):
		value = Address(value)
	case t.Key() == changeID:
		value = ""
	}
	return key + ":" + value
}

// Address returns what identifies the person in "Name <email>".
func Address(person string) string {
	if open := strings.LastIndexByte(person, '<'); open >= 0 && !strings.HasSuffix(person, "<>") {
		person = person[open:]
	}
	return strings.ToLower(person)
}

// SamePerson reports whether two of "Name <email>" share their address or their name. A forge's
// web editor gives people another address than their own machine does.
func SamePerson(a, b string) bool {
	return Address(a) == Address(b) || Name(a) != "" && strings.EqualFold(Name(a), Name(b))
}

// Name returns the name in "Name <email>".
func Name(person string) string {
	before, _, _ := strings.Cut(person, "<")
	return strings.TrimSpace(before)
}

var choreBots = []string{
	"pre-commit-ci", "pre-commit-ci-lite", "autofix-ci", "github-actions", "dependabot", "renovate", "restyled-io",
	"deepsource-autofix", "mergify",
}

// IsChoreBot recognises the apps that only format, regenerate or update, such as pre-commit-ci[bot].
// A coding agent is a bot too, but it writes the code, and readers want to know that.
func IsChoreBot(person string) bool {
	app, isBot := strings.CutSuffix(Name(person), "[bot]")
	return isBot && slices.Contains(choreBots, app)
}

// DeservesCredit reports whether an author is to be named as a co-author, beside those who are
// named already.
func DeservesCredit(person string, named ...string) bool {
	return !IsChoreBot(person) &&
		!slices.ContainsFunc(named, func(other string) bool { return SamePerson(person, other) })
}

// CoAuthors lists the people whom some trailers name as co-authors.
func CoAuthors(trailers []Trailer) (people []string) {
	for _, t := range trailers {
		if strings.EqualFold(t.Key(), "Co-authored-by") {
			people = append(people, t.Value())
		}
	}
	return people
}

// Replacement returns the message that an amend! commit carries: all that
// follows its first paragraph. Any other commit's message is its own replacement.
func Replacement(text string) string {
	if marker, _ := CutMarker(Oneline(text)); marker != Amend {
		return text
	}
	_, rest, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	return rest
}
