package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/message"
)

// title returns the lead's subject. If every commit is noise it falls back on
// the branch's name, and if that is noise too, on what was changed.
func (s story) title(branch string, files []File) string {
	if s.lead != nil {
		return s.lead.message.Subject
	}
	words := slices.DeleteFunc(splitWords(path.Base(branch)), func(word string) bool {
		return strings.Trim(word, "0123456789") == "" || slices.Contains([]string{"issue", "gh", "patch", "HEAD"}, word)
	})
	name := strings.Join(words, " ")
	if name == "" || (message.Noise{}).Match(message.Message{Subject: name}) {
		if name = "update"; len(files) > 0 {
			name += " " + areaOf(slices.MaxFunc(files, bySize).Path)
		}
	}
	if kind := message.Type(path.Dir(branch)); slices.Contains(message.Types(), kind) {
		return string(kind) + ": " + name
	}
	letters := []rune(name)
	return string(unicode.ToUpper(letters[0])) + string(letters[1:])
}

// leadOf returns the change that matters most: by its kind, then by its weight,
// then the earliest.
func leadOf(changes []*change, branch string) *change {
	topic := splitWords(strings.ToLower(path.Base(branch)))
	var lead *change
	var leadRank, leadWeight int
	for _, c := range changes {
		rank, weight := c.rank(), c.weight(topic)
		if lead == nil || cmp.Or(cmp.Compare(rank, leadRank), cmp.Compare(weight, leadWeight)) > 0 {
			lead, leadRank, leadWeight = c, rank, weight
		}
	}
	return lead
}

// rank orders kinds of change by what they mean to the project's users.
func (c *change) rank() int {
	switch {
	case c.Breaking:
		return 5
	case c.Type == message.Feat:
		return 4
	case c.Type == message.Fix, c.Type == message.Perf, c.Type == "" && !isUpkeep(c.Description) && slices.ContainsFunc(c.files, File.isCode):
		return 3
	case c.Type == message.Refactor, c.Type == message.Revert:
		return 2
	case c.Type == message.Style, c.Type == message.Chore:
		return 0
	}
	return 1
}

// isUpkeep recognises a subject without a type that is about something other than
// what the code does.
func isUpkeep(subject string) bool {
	words := splitWords(strings.ToLower(subject))
	openers := []string{"doc", "docs", "document", "test", "tests", "ci", "deps", "bump", "release", "changelog", "readme", "lint"}
	return len(words) == 0 || slices.Contains(openers, words[0]) || slices.Contains(words, "typo") || slices.Contains(words, "typos")
}

// weight is a change's size, with code counting most, raised by signs that the
// branch was made for it.
func (c *change) weight(topic []string) int {
	size := 1
	for _, f := range c.files {
		if f.isCode() {
			size += 4 * f.lines()
		} else if !f.isGenerated() {
			size += f.lines()
		}
	}
	signs := 1
	if slices.ContainsFunc(c.issues, func(i issue) bool { return i.keyword != "" }) {
		signs++
	}
	if c.prose != "" {
		signs++
	}
	subject := splitWords(strings.ToLower(c.message.Subject))
	for _, word := range topic {
		if len(word) > 3 && slices.Contains(subject, word) {
			signs += 2
		}
	}
	return size * signs
}

func splitWords(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}
