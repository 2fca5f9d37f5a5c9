package message

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Noise recognises messages that say nothing about the change. The zero Noise
// knows the built-in spellings.
type Noise struct{ patterns []*regexp.Regexp }

// NewNoise adds the values of zerg.noisePattern, which match subjects in any case.
func NewNoise(patterns []string) (Noise, error) {
	var n Noise
	for _, pattern := range slices.DeleteFunc(slices.Clone(patterns), isBlank) {
		if _, err := regexp.Compile(pattern); err != nil {
			return n, failure.Usage.Errorf("zerg.noisePattern is not a regular expression: %w", err).
				Next("to find it, so that you can correct it",
					advice.Git("config", "--show-origin", "--get-all", "zerg.noisePattern"))
		}
		n.patterns = append(n.patterns, regexp.MustCompile("(?i)"+pattern))
	}
	return n, nil
}

// Match reports whether m is noise. A marked commit is not: it names its target.
func (n Noise) Match(m Message) bool {
	if marker, _ := CutMarker(m.Subject); marker != "" {
		return false
	}
	if n.matchesPattern(m) {
		return true
	}
	subject, ticket := bare(m.Subject)
	if c, ok := ParseConventional(subject); ok {
		if isWIP(c.Description) && len(words(c.Description)) == 1 {
			return true
		}
		if c.Breaking || c.Type == Feat || c.Type == Perf || c.Type == Revert {
			return false
		}
		subject = c.Description
	} else if isWIP(subject) {
		return true
	}
	if Landed(subject) {
		return false
	}
	if stock().MatchString(subject) {
		return true
	}
	switch roleOfSubject(words(subject)) {
	case noiseWord:
		return true
	case vague:
		return m.Prose == "" && !ticket && !hasReference(subject) // each can make "fix" a real message
	}
	return false
}

// hasReference reports whether a subject holds an issue number, as "#7" and
// "793" are and the count in "fix 2" is not, or a version.
func hasReference(subject string) bool {
	for i := 1; i < len(subject); i++ {
		isDigit := func(i int) bool { return i >= 0 && '0' <= subject[i] && subject[i] <= '9' }
		if isDigit(i) && (subject[i-1] == '#' || (subject[i-1] == '.' || isDigit(i-1)) && isDigit(i-2)) {
			return true
		}
	}
	return false
}

// Landed recognises the "(#12)" that a forge gives a pull request as it merges
// it. Such a commit was a whole, reviewed change, however small.
func Landed(subject string) bool {
	rest, closed := strings.CutSuffix(subject, ")")
	return closed && strings.HasSuffix(strings.TrimRight(rest, "0123456789"), "(#")
}

// isWIP recognises a subject that calls itself unfinished or a slip, whatever else it says.
func isWIP(subject string) bool {
	subject = strings.NewReplacer("w.i.p", "wip", "work in progress", "wip", "work-in-progress", "wip").Replace(subject)
	for _, suffix := range []string{"(wip)", "[wip]", " - wip", ": wip", ", wip"} {
		if strings.HasSuffix(subject, suffix) {
			return true
		}
	}
	all := words(subject)
	if len(all) == 0 {
		return false
	}
	first := all[0]
	if first == "wip" || first == "oops" || first == "whoops" || first == "woops" {
		return true
	}
	isTemporary := first == "tmp" || first == "temp" || first == "checkpoint"
	return isTemporary && strings.HasPrefix(subject, first+":") && len(all) <= 3
}

// words splits a subject into words, without numbers and stretched letters.
func words(subject string) []string {
	subject = strings.ReplaceAll(subject, "'", "")
	for strings.Contains(subject, "ooo") {
		subject = strings.ReplaceAll(subject, "ooo", "oo")
	}
	return strings.FieldsFunc(subject, func(r rune) bool { return !unicode.IsLetter(r) })
}

// Unfinished reports whether a noise subject marks work that is still going on,
// rather than a repair of work that is done.
func Unfinished(subject string) bool {
	return slices.ContainsFunc(words(strings.ToLower(subject)), func(word string) bool {
		return slices.Contains([]string{"wip", "w", "progress", "tmp", "temp", "checkpoint", "save", "saving"}, word)
	})
}

// Topical reports whether a noise subject, such as "wip: card payments", also
// says what the work is.
func Topical(subject string) bool {
	text, _ := bare(subject)
	telling := slices.DeleteFunc(words(text), func(word string) bool { return vocabulary()[word] != meaningful })
	return isWIP(text) && len(telling) > 1
}

// Consequential reports whether a subject announces a break, or refers to an issue
// or to a ticket that the text it joins does not. Its words then matter even if it is noise.
func Consequential(subject, joins string) bool {
	if key, _ := CutTicket(subject); !strings.Contains(joins, key) {
		return true
	}
	number := strings.IndexByte(subject, '#') + 1
	conventional, _ := ParseConventional(subject)
	return conventional.Breaking || strings.Contains(subject, "BREAKING") ||
		number > 0 && strings.IndexFunc(subject[number:], unicode.IsDigit) == 0
}

// MayDescribeWork reports whether a noise subject could also be a plain account of
// a change to old code, as "Fix the whitespace check" could and "oops" could not.
// Only the change itself tells which it is.
func (n Noise) MayDescribeWork(m Message) bool {
	text, _ := bare(m.Subject)
	all := words(text)
	answersReview := slices.ContainsFunc(all, func(word string) bool {
		ofReview := []string{"review", "feedback", "comments", "suggestion", "suggestions", "requested", "nit", "nits"}
		return slices.Contains(ofReview, word)
	})
	return len(all) >= 3 && !answersReview &&
		!isWIP(text) && !Unfinished(text) && !stock().MatchString(text) && !n.matchesPattern(m)
}

func (n Noise) matchesPattern(m Message) bool {
	return slices.ContainsFunc(n.patterns, func(p *regexp.Regexp) bool { return p.MatchString(m.Subject) })
}
