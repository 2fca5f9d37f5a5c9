package phrase

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsOneOf reports whether word is in a list with spaces between its words.
func IsOneOf(word, list string) bool {
	for from := 0; word != ""; from++ {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		from += at
		if end := from + len(word); (from == 0 || list[from-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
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
