package phrase

import "strings"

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
