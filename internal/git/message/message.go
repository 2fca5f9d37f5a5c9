// Package message owns what commit messages mean: subject, prose and trailers,
// conventional subjects, fixup markers and noise. It is pure.
package message

import (
	"strings"
	"unicode"
)

// Message is a commit message in its parts, each without a final newline.
type Message struct {
	Subject string // the first line
	Prose   string // what the commit says for itself
	// Asides are the words of the follow-ups that were folded into it. They stand under a
	// heading, so that neither a reader nor a pull request takes them for its reason.
	Asides   string
	Trailers []Trailer

	tight bool // no blank line follows the subject
}

const asidesHeading = "From follow-up commits:"

// Trailer is one entry of a message's last block, with any continuation lines.
type Trailer string

const cherryPicked = "(cherry picked from commit "

// Key returns the token before the colon, such as "Signed-off-by".
func (t Trailer) Key() string {
	key, _, _ := strings.Cut(string(t), ":")
	return key
}

// Value returns the text after the colon, on one line.
func (t Trailer) Value() string {
	_, value, _ := strings.Cut(string(t), ":")
	return strings.Join(strings.Fields(value), " ")
}

// CopiedFrom returns the id in the last line that `git cherry-pick -x` added, or "".
func (m Message) CopiedFrom() (id string) {
	for _, t := range m.Trailers {
		if rest, found := strings.CutPrefix(string(t), cherryPicked); found {
			id = strings.TrimSuffix(rest, ")")
		}
	}
	return id
}

// HasBody reports whether anything stands between the subject and the trailers.
func (m Message) HasBody() bool { return m.Prose != "" || m.Asides != "" }

// Parse splits a message. No line is dropped, whatever it starts with.
func Parse(text string) Message {
	subject, body, _ := strings.Cut(trim(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	m := Message{Subject: strings.TrimSpace(subject)}
	if body == "" {
		return m
	}
	lines := strings.Split(body, "\n")
	m.tight = !isBlank(lines[0])
	start := trailersStart(lines)
	m.Prose = trim(strings.Join(lines[:start], "\n"))
	if own, asides, found := strings.Cut("\n\n"+m.Prose, "\n\n"+asidesHeading+"\n\n"); found {
		m.Prose, m.Asides = trim(own), trim(asides)
	}
	for start < len(lines) {
		end := start + 1
		for end < len(lines) && isContinuation(lines[end]) {
			end++
		}
		m.Trailers = append(m.Trailers, Trailer(strings.Join(lines[start:end], "\n")))
		start = end
	}
	return m
}

// trailersStart finds the trailers that end the last paragraph. They count if
// they fill it or, much as in git, if one of them credits a person.
func trailersStart(lines []string) int {
	start, credits := len(lines), false
	for i := len(lines) - 1; i >= 0; i-- {
		switch line := lines[i]; {
		case isBlank(line) && i+1 == start:
			if start == len(lines)-1 && isSubject(lines[start]) {
				return len(lines)
			}
			return start
		case isTrailer(line):
			start = i
			credits = credits || strings.HasSuffix(strings.ToLower(Trailer(line).Key()), "-by")
		case isContinuation(line):
		case credits:
			return start
		default:
			return len(lines)
		}
	}
	if credits {
		return start
	}
	return len(lines)
}

func isTrailer(line string) bool {
	if strings.HasPrefix(line, cherryPicked) || strings.HasPrefix(line, "BREAKING CHANGE: ") {
		return true
	}
	key, value, _ := strings.Cut(line, ": ")
	token := func(r rune) bool {
		return r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	return key != "" && key[0] != '-' && strings.TrimFunc(key, token) == "" && !isBlank(value)
}

// isSubject recognises a line such as "fix: this" or "cache: do that", which a
// squash leaves as a paragraph, and which only looks like a trailer.
func isSubject(line string) bool {
	key, value, _ := strings.Cut(line, ": ")
	return strings.TrimFunc(key, unicode.IsLower) == "" && strings.IndexFunc(value, unicode.IsLetter) == 0 &&
		!strings.ContainsAny(value, "@:")
}

func isContinuation(line string) bool { return !isBlank(line) && (line[0] == ' ' || line[0] == '\t') }

func isBlank(line string) bool { return strings.Trim(line, " \t\r") == "" }

// trim drops blank lines at both ends, and keeps the first line's indentation.
func trim(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:indent], '\n')+1:]
}

// String returns the message as git stores it.
func (m Message) String() string {
	var b strings.Builder
	b.WriteString(m.Subject)
	if m.Prose != "" {
		if !m.tight {
			b.WriteString("\n")
		}
		b.WriteString("\n" + m.Prose)
	}
	if m.Asides != "" {
		b.WriteString("\n\n" + asidesHeading + "\n\n" + m.Asides)
	}
	if len(m.Trailers) > 0 {
		b.WriteString("\n")
	}
	for _, t := range m.Trailers {
		b.WriteString("\n" + string(t))
	}
	if b.Len() == 0 {
		return ""
	}
	return strings.TrimLeft(b.String(), "\n") + "\n"
}
