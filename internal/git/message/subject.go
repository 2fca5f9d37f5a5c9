package message

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Marker is the prefix by which a commit asks to be folded into another.
type Marker string

// The markers that `git commit --fixup` and `--squash` write.
const (
	Fixup  Marker = "fixup!"
	Squash Marker = "squash!"
	Amend  Marker = "amend!"
)

// CutMarker returns a subject's first marker, or "" if it has none, and the
// text after all of its markers.
func CutMarker(subject string) (first Marker, target string) {
	for {
		word, rest, spaced := strings.Cut(subject, " ")
		if !spaced || !slices.Contains([]Marker{Fixup, Squash, Amend}, Marker(word)) {
			return first, subject
		}
		if first == "" {
			first = Marker(word)
		}
		subject = strings.TrimLeft(rest, " \t")
	}
}

// Oneline returns the first paragraph on one line, which is what git calls the
// subject and what `git commit --fixup` quotes.
func Oneline(text string) string {
	var lines []string
	for line := range strings.Lines(trim(text)) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

// Type is a Conventional Commits type.
type Type string

// The types in common use.
const (
	Feat     Type = "feat"
	Fix      Type = "fix"
	Perf     Type = "perf"
	Refactor Type = "refactor"
	Revert   Type = "revert"
	Test     Type = "test"
	Docs     Type = "docs"
	Build    Type = "build"
	CI       Type = "ci"
	Style    Type = "style"
	Chore    Type = "chore"
)

// Types lists the types, those that matter most to a reader first.
func Types() []Type {
	return []Type{Feat, Fix, Perf, Refactor, Revert, Test, Docs, Build, CI, Style, Chore}
}

// Conventional is a subject of the form "type(scope)!: description".
type Conventional struct {
	Type        Type
	Scope       string
	Breaking    bool
	Description string
}

// ParseConventional reads a subject that starts with a known type, in any case.
func ParseConventional(subject string) (Conventional, bool) {
	prefix, description, _ := strings.Cut(subject, ": ")
	prefix, breaking := strings.CutSuffix(prefix, "!")
	name, scope, scoped := strings.Cut(prefix, "(")
	scope, closed := strings.CutSuffix(scope, ")")
	c := Conventional{Type(strings.ToLower(name)), scope, breaking, strings.TrimSpace(description)}
	if scoped != closed || c.Description == "" || !slices.Contains(Types(), c.Type) {
		return Conventional{}, false
	}
	return c, true
}

func (c Conventional) String() string {
	prefix := string(c.Type)
	if c.Scope != "" {
		prefix += "(" + c.Scope + ")"
	}
	if c.Breaking {
		prefix += "!"
	}
	return prefix + ": " + c.Description
}

var revertedID = phrase.Pattern(`(?m)^This reverts commit ([0-9a-f]{7,64})\b`)

// Reverted is how a revert names the commit that it undoes. Either may be empty.
type Reverted struct {
	ID      string // possibly abbreviated
	Subject string
}

// Reverts reports whether the message says that it undoes a commit.
func (m Message) Reverts() (Reverted, bool) {
	var r Reverted
	if strings.Contains(m.Prose, "This reverts") {
		if match := revertedID().FindStringSubmatch(m.Prose); match != nil {
			r.ID = match[1]
		}
	}
	word, rest, _ := strings.Cut(m.Subject, " ")
	if strings.EqualFold(strings.TrimSuffix(word, ":"), "revert") {
		r.Subject = strings.TrimSuffix(strings.TrimPrefix(rest, `"`), `"`)
	}
	return r, r != Reverted{}
}
