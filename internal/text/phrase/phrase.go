// Package phrase writes and recognises bits of text that many packages share:
// counts, lists, quoted words and words from a list. It is pure.
package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"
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
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' ||
			strings.ContainsRune("_-./:@+%", r)
	}
	if s != "" && s[0] != '%' && strings.TrimFunc(s, plain) == "" { // a leading % may name a job
		return s
	}
	if flag, value, ok := strings.Cut(s, "="); ok && strings.HasPrefix(flag, "--") && Quote(flag) == flag {
		return flag + "=" + Quote(value)
	}
	var quoted strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\'':
			quoted.WriteString(`'\''`)
		case r == utf8.RuneError && size == 1: // neither JSON nor a terminal would pass the byte on
			fmt.Fprintf(&quoted, `'"$(printf '\%03o')"'`, s[0])
		default:
			quoted.WriteString(s[:size])
		}
		s = s[size:]
	}
	return "'" + quoted.String() + "'"
}
