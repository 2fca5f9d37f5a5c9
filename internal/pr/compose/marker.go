package compose

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

// The main block's markers are a stored format: bodies outlive any one release.
//
//	<!-- git-zerg:begin v1 title=1a2b3c4d text=5e6f7a8b around=9c0d1e2f given=title,text -->
//	<!-- git-zerg:end -->
const (
	version      = "v1"
	markerPrefix = "<!-- git-zerg:"
	beginPrefix  = markerPrefix + "begin "
	endMarker    = markerPrefix + "end -->"
)

// A stamp is what the begin marker records: digests of what we last wrote, by
// which a later run tells what people have changed since.
type stamp struct {
	version             string
	title, text, around string
	// What the user gave is not replaced by what a later run composes.
	titleGiven, textGiven bool
	fork                  string // see stack.go
	formStamp
}

// A formStamp records how a template was filled in. A body without one keeps all
// of our text in the main block.
type formStamp struct {
	form   string // the template's digest
	asked  string // the topics that it has headings for, as in "why,tests"
	parts  string // those that we wrote a part for; one that is missing was removed by hand
	filled string // see blanks.go
}

func (s *stamp) fields() map[string]*string {
	return map[string]*string{
		"form": &s.form, "asked": &s.asked, "parts": &s.parts, "filled": &s.filled, "fork": &s.fork,
	}
}

func (s stamp) marker() string {
	marker := fmt.Sprintf("%s%s title=%s text=%s around=%s", beginPrefix, version, s.title, s.text, s.around)
	switch {
	case s.titleGiven && s.textGiven:
		marker += " given=title,text"
	case s.titleGiven:
		marker += " given=title"
	case s.textGiven:
		marker += " given=text"
	}
	fields := s.fields()
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if *fields[key] != "" {
			marker += " " + key + "=" + *fields[key]
		}
	}
	return marker + " -->"
}

// room returns enough bytes for both markers and the blank lines around them.
func (s stamp) room() int {
	return 160 + len(stamp{fork: s.fork, formStamp: s.formStamp}.marker()) - len(stamp{}.marker())
}

// parseStamp reads a begin marker. It skips fields that it does not know.
func parseStamp(line string) (s stamp, ok bool) {
	line, begins := strings.CutPrefix(line, beginPrefix)
	line, closes := strings.CutSuffix(line, " -->")
	if !begins || !closes {
		return s, false
	}
	s.version, line, _ = strings.Cut(line, " ")
	digests := map[string]*string{"title": &s.title, "text": &s.text, "around": &s.around}
	const listCharacters = "abcdefghijklmnopqrstuvwxyz0123456789,:"
	for field := range strings.FieldsSeq(line) {
		key, value, _ := strings.Cut(field, "=")
		if key == "given" {
			s.titleGiven, s.textGiven = strings.Contains(value, "title"), strings.Contains(value, "text")
		} else if list := s.fields()[key]; list != nil && strings.Trim(value, listCharacters) == "" {
			*list = value
		} else if _, err := hex.DecodeString(value); digests[key] != nil && err == nil && len(value) == digestLength {
			*digests[key] = value
		}
	}
	return s, len(s.version) > 1 && s.version[0] == 'v' && strings.Trim(s.version[1:], "0123456789") == ""
}

// parseTopics reads a field such as "why,tests". It skips names that it does not know.
func parseTopics(field string) []form.Topic {
	named := strings.Split(field, ",")
	return slices.DeleteFunc(slices.Clone(topics), func(t form.Topic) bool {
		return !slices.Contains(named, string(t))
	})
}

func formatTopics(some []form.Topic) string {
	var named []string
	for _, t := range topics {
		if slices.Contains(some, t) {
			named = append(named, string(t))
		}
	}
	return strings.Join(named, ",")
}

const digestLength = 8

// digest is blind to what editors change by themselves: the ends of lines.
func digest(text string) string {
	lines := strings.Split(strings.TrimSpace(textfile.Newlines(text)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])[:digestLength]
}

// aroundDigest covers what stands around the main block, without the parts.
func aroundDigest(before, after string) string {
	for _, name := range allParts() {
		before, after = withoutPart(before, name), withoutPart(after, name)
	}
	return digest(strings.TrimSpace(before) + "\x00" + strings.TrimSpace(after))
}

// mark puts text between markers.
func mark(text sanitize.Body, s stamp) sanitize.Body {
	s.text = digest(text.String())
	return sanitize.Join(trusted(s.marker()), text, trusted(endMarker))
}

// defuseMarkers breaks whatever could pass for a marker. Escaping already has,
// except in code and in text that the user wrote.
func defuseMarkers(text string) string {
	return strings.ReplaceAll(text, markerPrefix, defusedPrefix)
}

// defuseBlockMarkers breaks the markers of a main block, and leaves those of parts.
func defuseBlockMarkers(text string) string {
	return strings.NewReplacer(
		markerPrefix+"begin", defusedPrefix+"begin",
		markerPrefix+"end", defusedPrefix+"end",
	).Replace(text)
}

const defusedPrefix = "<!-- git-zerg\u200b:"

// A block is a pair of markers in a body, and the text between them.
type block struct {
	stamp      stamp
	text       string
	start, end int // from the begin marker to the end of the end marker
	textStart  int // the end of the begin marker
}

func (b block) edited() bool { return isEdited(b.text, b.stamp.text) }

// isEdited reports whether someone changed a text since its digest was taken, other than by ticking boxes.
func isEdited(text, written string) bool {
	return written != digest(text) && written != digest(untick(text))
}

// findBlock returns the first pair of markers. A pair in a code block is someone's
// example, unless there is no other and its text is just as we wrote it.
func findBlock(body string) (block, bool) {
	var open, inCode block
	at, openInCode := 0, false
	for line, code := range markdown.Lines(body) {
		start, marker := at, strings.TrimRight(line, " \t\r\n")
		at += len(line)
		if s, ok := parseStamp(marker); ok {
			open, openInCode = block{stamp: s, start: start, textStart: start + len(marker)}, code
		} else if marker == endMarker && open.textStart > 0 {
			open.text, open.end = body[open.textStart:start], start+len(marker)
			if !openInCode {
				return open, true
			}
			if !open.edited() {
				inCode = open
			}
			open = block{}
		}
	}
	return inCode, inCode.end > 0
}
