package forge

import "github.com/git-zerg/git-zerg/sanitize"

// Body is the text that a server has for a pull request, or is to have. What people
// wrote there is already public and is theirs, so an update sends it back byte for
// byte. All else that goes into it has been escaped.
type Body struct{ text string }

// BodyOf returns a body that is all ours.
func BodyOf(b sanitize.Body) Body { return Body{b.String()} }

// ReceivedBody returns the body in a server's reply. Any other text would get round escaping.
func ReceivedBody(text string) Body { return Body{text} }

func (p Body) String() string { return p.text }

// Replace returns p with b in place of the bytes from start to end, which must be whole lines.
func (p Body) Replace(start, end int, b sanitize.Body) Body {
	return Body{b.After(p.text[:start]) + p.text[end:]}
}

// ReplaceLine is [Body.Replace] for one line in place of one, with no blank line before it.
func (p Body) ReplaceLine(start, end int, b sanitize.Body) Body {
	return Body{p.text[:start] + b.String() + p.text[end:]}
}
