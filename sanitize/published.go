package sanitize

import "strings"

// Published is a body as a server returned it. What people wrote there is
// already public and is theirs, so an update sends it back byte for byte. To
// keep that from being a way round escaping, a Published is filled only by
// decoding a reply: give it to [encoding/json] as the type of the field.
type Published struct{ text string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Published) UnmarshalText(text []byte) error {
	p.text = string(text)
	return nil
}

// String returns the text, which is not escaped.
func (p Published) String() string { return p.text }

// Replace returns p with b in place of the bytes from start to end, which must
// be whole lines. If the text before them leaves a code fence or a comment open,
// that is closed first: b is only inert when it is read from a clean start.
func (p Published) Replace(start, end int, b Body) Body {
	before := p.text[:start]
	if closer := unclosed(before); closer != "" {
		before = strings.TrimSuffix(before, "\n") + "\n" + closer
	}
	return Body{Join(Body{before}, b).text + p.text[end:]}
}
