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
func (n Name) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), `"`) {
		return []byte(n), nil
	}
	return []byte(strconv.Quote(string(n))), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(text []byte) error {
	*n = Name(text)
	if raw, err := strconv.Unquote(string(text)); err == nil && text[0] == '"' {
		*n = Name(raw)
	}
	return nil
}
