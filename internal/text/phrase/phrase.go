// Package phrase writes and recognises bits of text that many packages share:
// counts, lists, quoted words and words from a list. It is pure.
package phrase

import (
	"fmt"
	"strings"
)

// Count returns "1 commit" or "2 commits".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const few = 8
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

// Quote returns s as one word for sh, in commands that we run and in those that
// the user is to paste.
func Quote(s string) string {
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("_-./:@+%", r)
	}
	if s != "" && s[0] != '%' && strings.TrimFunc(s, plain) == "" { // a leading % may name a job
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
