package oplog

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// JSON cannot hold a ref name that is not UTF-8, so such a name is stored as a
// Go string literal. No ref name starts with a quote: all start with "refs/".

func escapeNames(e Entry, convert func(string) string) Entry {
	e.Branch, e.Refs = convert(e.Branch), slices.Clone(e.Refs)
	for i := range e.Refs {
		e.Refs[i].Name = convert(e.Refs[i].Name)
	}
	return e
}

func quote(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return strconv.Quote(name)
}

func unquote(name string) string {
	if raw, err := strconv.Unquote(name); err == nil && strings.HasPrefix(name, `"`) {
		return raw
	}
	return name
}
