package message

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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
				Hint("find it with `git config --show-origin --get-all zerg.noisePattern`, and correct it")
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
	switch weigh(words(subject)) {
	case telltale:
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
	return (first == "tmp" || first == "temp" || first == "checkpoint") && strings.HasPrefix(subject, first+":") && len(all) <= 3
}

// words splits a subject into words, without numbers and stretched letters.
func words(subject string) []string {
	subject = strings.ReplaceAll(subject, "'", "")
	for strings.Contains(subject, "ooo") {
		subject = strings.ReplaceAll(subject, "ooo", "oo")
	}
	return strings.FieldsFunc(subject, func(r rune) bool { return !unicode.IsLetter(r) })
}

// role is what a word adds to a subject.
type role int

const (
	meaningful role = iota // says something about the change
	filler                 // says nothing
	topic                  // says something, unless it is merely being fixed
	vague                  // a bare verb
	mend                   // a bare verb of repair
	telltale               // names the kind of noise
)

// weigh returns telltale or vague for a subject that has no meaningful word.
func weigh(words []string) role {
	var has [telltale + 1]bool
	for _, word := range words {
		has[vocabulary()[word]] = true
	}
	switch {
	case has[meaningful]:
		return meaningful
	case has[telltale] && (has[mend] || !has[topic] || !has[vague]):
		return telltale
	case has[mend], !has[topic]:
		return vague
	}
	return meaningful
}

var vocabulary = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for r, list := range map[role]string{
		filler: `a an the some more another other few last final one two again also and of from for to per on in up it this that
			my as after by with based small minor little tiny quick misc various further round part remaining out now really
			actually please pr mr code x xx xxx asdf foo blah`,
		topic: `test tests testing ci build import imports warning warnings error errors comment comments issue issues
			file files style check checks failing broken compile compilation`,
		vague: `update updates updated change changes changed tweak tweaks tweaked cleanup cleanups clean cleaning tidy polish
			stuff things work progress save saving commit edit edits try trying retry attempt`,
		mend: `fix fixes fixed fixing fixup fixups correct corrected correction corrections address addresses addressed addressing
			apply applied applying resolve resolved respond responding incorporate incorporated appease satisfy please run ran
			make happy forgot forgotten missed squash amend`,
		telltale: `wip tmp temp checkpoint typo typos tpyo spelling oops oopsie whoops doh derp ugh argh lint lints linter linters
			linting delint fmt gofmt goimports rustfmt prettier eslint clippy rubocop ruff flake golangci reformat format formatting
			whitespace nit nits nitpick nitpicks review reviews reviewer reviewers cr feedback suggestion suggestions requested`,
	} {
		for word := range strings.FieldsSeq(list) {
			roles[word] = max(roles[word], r)
		}
	}
	return roles
})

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
	return conventional.Breaking || strings.Contains(subject, "BREAKING") || number > 0 && strings.IndexFunc(subject[number:], unicode.IsDigit) == 0
}

// MayDescribeWork reports whether a noise subject could also be a plain account of
// a change to old code, as "Fix the whitespace check" could and "oops" could not.
// Only the change itself tells which it is.
func (n Noise) MayDescribeWork(m Message) bool {
	text, _ := bare(m.Subject)
	all := words(text)
	answersReview := slices.ContainsFunc(all, func(word string) bool {
		return slices.Contains([]string{"review", "feedback", "comments", "suggestion", "suggestions", "requested", "nit", "nits"}, word)
	})
	return len(all) >= 3 && !answersReview && !isWIP(text) && !Unfinished(text) && !stock().MatchString(text) && !n.matchesPattern(m)
}

func (n Noise) matchesPattern(m Message) bool {
	return slices.ContainsFunc(n.patterns, func(p *regexp.Regexp) bool { return p.MatchString(m.Subject) })
}
