// Package published owns the body of an open pull request. What people wrote
// there is already public and is theirs, so an update sends it back byte for
// byte. All else that goes into it has been escaped.
package published

import "github.com/git-zerg/git-zerg/sanitize"

// Body is text that a server has, or is to have. To keep it from being a way
// round escaping, raw text gets in only by decoding a reply.
type Body struct{ text string }

// Of returns a body that is all ours.
func Of(b sanitize.Body) Body { return Body{b.String()} }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Body) UnmarshalText(text []byte) error {
	p.text = string(text)
	return nil
}

func (p Body) String() string { return p.text }

// Replace returns p with b in place of the bytes from start to end, which must be whole lines.
func (p Body) Replace(start, end int, b sanitize.Body) Body {
	return Body{b.After(p.text[:start]) + p.text[end:]}
}
