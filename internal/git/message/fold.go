package message

import (
	"slices"
	"strings"
)

// AddProse appends each text as paragraphs, unless the prose already ends with it.
func (m *Message) AddProse(texts ...string) {
	var b strings.Builder
	b.WriteString(m.Prose)
	for _, text := range texts {
		switch prose := b.String(); {
		case text == "" || prose == text || strings.HasSuffix(prose, "\n\n"+text):
		case prose == "":
			b.WriteString(text)
			m.tight = false
		default:
			b.WriteString("\n\n" + text)
		}
	}
	m.Prose = b.String()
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

// Replacement returns the message that an amend! commit carries: all that
// follows its first paragraph. Any other commit's message is its own replacement.
func Replacement(text string) string {
	if marker, _ := CutMarker(Oneline(text)); marker != Amend {
		return text
	}
	_, rest, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	return rest
}
