package message

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// boilerplate matches the lines that tools put under any commit, and which say nothing of this one.
var boilerplate = phrase.Pattern(`(?im)^(?:\W*generated (?:with|by) \[?[\w .-]+\]?(?:\(\S+\))?\W*|` +
	`for more information,? see https?://\S+|` +
	`(?:co-authored-by|signed-off-by|agent-logs-url|made-with|assisted-by): .*|` +
	`https://claude\.ai/\S+|\(cherry picked from commit \w+\)|# conflicts:(?:\n#\t.*)+|-{3,})(?:\n|$)`)

// AddAsides appends the paragraphs of each text, less boilerplate and what the message says already.
func (m *Message) AddAsides(texts ...string) {
	said := map[string]bool{}
	for _, paragraph := range slices.Concat([]string{m.Subject}, paragraphs(m.Prose), paragraphs(m.Asides)) {
		said[gist(paragraph)] = true
	}
	for _, text := range texts {
		if hasCode := strings.Contains(text, "```"); hasCode { // whose lines and paragraphs mean nothing apart
			m.Asides = addParagraphs(m.Asides, slices.DeleteFunc([]string{text}, func(text string) bool {
				return strings.Contains(m.Prose+m.Asides, text)
			}))
			continue
		}
		for _, paragraph := range paragraphs(text) {
			if paragraph = trim(boilerplate().ReplaceAllString(paragraph, "")); paragraph != "" &&
				!said[gist(paragraph)] {
				said[gist(paragraph)], m.Asides = true, addParagraphs(m.Asides, []string{paragraph})
			}
		}
	}
}

func paragraphs(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n\n")
}

// gist is the same for two paragraphs that differ only in case, wrapping, a bullet or a full stop.
func gist(paragraph string) string {
	return strings.Trim(strings.ToLower(strings.Join(strings.Fields(paragraph), " ")), "-*. ")
}
