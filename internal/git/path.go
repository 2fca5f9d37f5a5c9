package git

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// QuotePath returns a path as it is shown and given in JSON, which cannot hold one that is not UTF-8.
// Such a path is quoted as git quotes it: "caf\351". Unlike [QuoteName], it leaves
// every other as it is, unless that would be taken for a quoted one.
func QuotePath(path string) string {
	if !needsQuotes(path) {
		return path
	}
	var quoted strings.Builder
	for _, b := range []byte(path) {
		switch {
		case b == '"' || b == '\\':
			quoted.Write([]byte{'\\', b})
		case b < ' ' || b > '~':
			fmt.Fprintf(&quoted, `\%03o`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

// UnquotePath undoes [QuotePath].
func UnquotePath(text string) string {
	if !strings.HasPrefix(text, `"`) || !utf8.ValidString(text) {
		return text
	}
	if path, err := strconv.Unquote(text); err == nil && needsQuotes(path) {
		return path
	}
	return text
}

func needsQuotes(path string) bool { return !utf8.ValidString(path) || UnquotePath(path) != path }
