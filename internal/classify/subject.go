package classify

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// SaysNothing reports whether a subject tells a reader no more than the commit's list of files does,
// as "debug" and "Update parser.go" do. It is wider than noise, since nothing is folded for it.
func SaysNothing(text string, paths []string) bool {
	m := message.Parse(text)
	subject := m.Subject
	if c, ok := message.ParseConventional(subject); ok {
		if c.Scope != "" || c.Type != message.Chore && c.Type != message.Fix && c.Type != message.Feat {
			return false
		}
		subject = c.Description
	}
	if message.Landed(subject) || message.Consequential(m.Subject, "") || intentOf(m.Subject, false) == releases {
		return false
	}
	if _, reverts := m.Reverts(); reverts {
		return false
	}
	if noise := (message.Noise{}); noise.Match(message.Message{Subject: subject}) && noise.MayDescribeWork(m) &&
		message.NamesChore(subject) {
		return false // as "Fix ESLint warnings" may
	}
	words := strings.Fields(strings.ToLower(subject))
	if len(words) == 2 && phrase.IsOneOf(words[0], "update create") &&
		slices.ContainsFunc(paths, func(file string) bool {
			file = strings.ToLower(file)
			return strings.Contains(words[1], ".") && (words[1] == file || words[1] == path.Base(file))
		}) {
		return true
	}
	return message.OnlyIdleWords(subject)
}

// opposites are verbs of which one undoes the other.
var opposites = [][2]string{
	{"add adds added introduce implement use support", "remove removes removed drop drops dropped delete deleted"},
	{"enable enables enabled allow", "disable disables disabled disallow forbid"},
	{"upgrade upgrades upgraded bump bumped update updated", "downgrade downgrades downgraded"},
	{"increase increased raise", "decrease decreased lower reduce"},
	{"show", "hide"},
	{"include", "exclude"},
	{"remove removes removed drop dropped delete deleted", "restore restored keep readd re-add"},
}

// reverses reports whether a commit takes back what the subject of an earlier one claims.
func reverses(c, earlier Commit) bool {
	says, said := subjectWords(c.Message), subjectWords(earlier.Message)
	if len(says) < 2 || len(said) < 2 {
		return false
	}
	about := slices.DeleteFunc(slices.Clone(said[1:]), func(word string) bool { return message.OnlyIdleWords(word) })
	shared := slices.DeleteFunc(slices.Clone(about), func(word string) bool { return !slices.Contains(says[1:], word) })
	if len(shared) == 0 {
		return false
	}
	opposed := slices.ContainsFunc(opposites, func(pair [2]string) bool {
		return phrase.IsOneOf(said[0], pair[0]) && phrase.IsOneOf(says[0], pair[1]) ||
			phrase.IsOneOf(said[0], pair[1]) && phrase.IsOneOf(says[0], pair[0])
	})
	// "Remove the parser's debug output" is about a detail of "Add the parser", and does not start with it.
	object := says[1+max(slices.IndexFunc(says[1:], func(word string) bool { return !message.OnlyIdleWords(word) }), 0)]
	if (opposed || phrase.IsOneOf(says[0], "revert undo")) && slices.Contains(shared, object) &&
		2*len(shared) >= len(about) &&
		len(shared) >= telling(says[1:])/2+telling(says[1:])%2 {
		return true
	}
	return replacesValue(c, earlier, says)
}

func telling(words []string) int {
	return len(slices.DeleteFunc(slices.Clone(words), message.OnlyIdleWords))
}

// replacesValue recognises "Set the limit to 20" after "Set the limit to 10": the earlier subject has a number
// that its lines have too, and the commit takes all of those lines away and names another.
func replacesValue(c, earlier Commit, says []string) bool {
	isNumber := func(word string) bool { return unicode.IsDigit(rune(strings.TrimPrefix(word+" ", "v")[0])) }
	if !slices.ContainsFunc(says, isNumber) {
		return false
	}
	return slices.ContainsFunc(subjectWords(earlier.Message), func(word string) bool {
		word = strings.TrimPrefix(word, "v")
		wrote := netMentions(earlier, word)
		return isNumber(word) && wrote > 0 && wrote+netMentions(c, word) <= 0 &&
			!slices.Contains(says, word) && !slices.Contains(says, "v"+word)
	})
}

// netMentions counts the lines with a word that a commit adds, less those that it removes.
func netMentions(c Commit, word string) (n int) {
	count := func(lines []string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return !strings.Contains(line, word)
		}))
	}
	for _, change := range c.Changes {
		for _, h := range change.Hunks {
			n += count(h.Added) - count(h.Removed)
		}
	}
	return n
}

// subjectWords returns the words of a subject in lower case, without its type and scope.
func subjectWords(text string) (words []string) {
	subject, _, _ := strings.Cut(text, "\n")
	if c, ok := message.ParseConventional(subject); ok {
		subject = c.Description
	}
	for word := range strings.FieldsSeq(strings.ToLower(subject)) {
		if word = strings.Trim(word, "`'\".,:;()"); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// LinesAdded counts the lines, blank ones aside, that people wrote in some changes.
func LinesAdded(changes []Change) (n int) {
	for _, c := range changes {
		for _, h := range c.Hunks {
			n += len(trimmed(h.Added))
		}
	}
	return n
}
