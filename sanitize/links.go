package sanitize

import (
	"regexp"
	"strings"
	"sync"
)

// openBracket keeps quoted text from showing an image.
func (p *prose) openBracket(at int) {
	p.label = at == p.start
	if p.from == quoted && at > 0 && p.source[at-1] == '!' {
		p.replace(at, 0, `\`)
		p.label = false
	}
	if p.label && p.from == authored && strings.HasPrefix(p.source[at:], "[^") {
		p.footnote = p.footnote || strings.Contains(firstWord(p.source[at:p.end]), "]:")
	}
}

// closeBracket parts a "]" from a destination that is not plainly harmless.
func (p *prose) closeBracket(at int) {
	p.brackets++
	defines := p.label
	p.label = false
	if p.brackets > maxBrackets {
		return
	}
	switch rest := p.source[at+1 : p.end]; {
	case strings.HasPrefix(rest, "(") && !p.harmlessLink(rest):
		p.replace(at+1, 0, `\`)
	case strings.HasPrefix(rest, ":") && defines:
		// A definition in quoted text would vanish, and act on the rest of the body.
		if p.from == quoted || !p.harmlessDefinition(rest[1:]) {
			p.replace(at+1, 0, `\`)
		}
	}
}

// harmlessDefinition judges what follows "[label]:". With a second word on the
// line it is a footnote or plain text, and no link.
func (p *prose) harmlessDefinition(rest string) bool {
	rest = strings.TrimLeft(rest, " \t\n><")
	destination := firstWord(rest)
	after := rest[len(destination):]
	next := strings.TrimLeft(after, " \t")
	return next != after && next != "" && isAlnum(next[0]) || p.harmlessURL(destination)
}

// linkTail matches the forms of (destination "title") that all parsers read alike.
var linkTail = sync.OnceValue(func() *regexp.Regexp {
	const char, title = "[^\\s()<>`\\\\]", "[^\n\"'<`\\\\]*"
	const destination = `<([^\n<>` + "`" + `\\]*)>|((?:` + char + `|\\[_*]|\(` + char + `*\))*)`
	return regexp.MustCompile(`^\( *(?:` + destination + `)( +"(?:` + title + `'?)*"| +'` + title + `')? *\)`)
})

func (p *prose) harmlessLink(tail string) bool {
	match := linkTail().FindStringSubmatch(tail)
	if match == nil {
		return false
	}
	// A title would hide quoted words.
	return (p.from == authored || match[3] == "") && p.harmlessURL(match[1]+match[2])
}

// harmlessAutolink reports whether rest, which starts with "<", is anything but
// a link in angle brackets to a place that is not allowed, as <std::string> is.
func (p *prose) harmlessAutolink(rest string) bool {
	address := firstWord(rest[1:])
	if !strings.HasPrefix(rest[1+len(address):], ">") {
		return true
	}
	scheme, _, hasScheme := strings.Cut(address, ":")
	if !hasScheme {
		return !strings.Contains(address, "@") || p.harmlessURL("mailto:"+address)
	}
	isScheme := len(scheme) > 1 && isLetter(scheme[0]) && !strings.ContainsAny(scheme, ",(&_")
	return !isScheme || !strings.ContainsAny(address, `\&`) && p.harmlessURL(address) ||
		strings.HasPrefix(address, scheme+"://") && p.harmlessURL(address)
}

// firstWord returns s up to its first white space or angle bracket.
func firstWord(s string) string {
	if end := strings.IndexAny(s, " \t\n<>"); end >= 0 {
		return s[:end]
	}
	return s
}
