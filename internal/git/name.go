package git

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Name is the name of a ref or a file, in stored data. JSON cannot hold one that
// is not UTF-8, so such a name is stored as a Go string literal.
type Name string

// Names converts names.
func Names(names []string) []Name {
	converted := make([]Name, len(names))
	for i, name := range names {
		converted[i] = Name(name)
	}
	return converted
}

// MarshalText implements [encoding.TextMarshaler].
func (n Name) MarshalText() ([]byte, error) { return []byte(QuoteName(string(n))), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(text []byte) error {
	*n = Name(UnquoteName(string(text)))
	return nil
}

// QuoteName returns a name as it is stored.
func QuoteName(name string) string {
	if utf8.ValidString(name) && !strings.HasPrefix(name, `"`) {
		return name
	}
	return strconv.Quote(name)
}

// UnquoteName undoes [QuoteName], and git's own quoting of an unusual path.
func UnquoteName(name string) string {
	if raw, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return raw
	}
	return name
}
