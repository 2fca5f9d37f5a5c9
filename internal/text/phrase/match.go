package phrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsOneOf reports whether word is in a list with spaces between its words.
func IsOneOf(word, list string) bool {
	for other := range strings.FieldsSeq(list) {
		if word == other {
			return true
		}
	}
	return false
}

// EndsInAny reports whether s has one of the endings.
func EndsInAny(s string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(s, ending) })
}

// Pattern compiles a regular expression when it is first used, so that no command pays for it at start-up.
func Pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}
