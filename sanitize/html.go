package sanitize

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// harmless reports whether the policy keeps a tag whole.
func (s *scan) harmless(tag string) bool {
	verdict, known := s.tags[tag]
	if !known {
		verdict = policyKeeps(s.from, tag) && !hidesCharacter(tag)
		s.tags[tag] = verdict
	}
	return verdict
}

// harmlessURL reports whether a Markdown link may lead to destination.
func (s *scan) harmlessURL(destination string) bool {
	return s.harmless(`<a href="` + html.EscapeString(string(util.URLEscape([]byte(destination), true))) + `">`)
}

// harmlessTag returns the length of the harmless tag that rest starts with, or 0.
func (s *scan) harmlessTag(rest string) int {
	name := tagName(rest)
	// Vec<U> and Option<Summary> are types, though HTML has elements by those names.
	isType := name != strings.ToLower(name) && (len(name) == 1 || name != strings.ToUpper(name))
	if s.from == quoted || name == "" || isType {
		return 0
	}
	if next := strings.IndexByte(rest[1:], '<'); next >= 0 {
		rest = rest[:1+next]
	}
	tag := rest[:strings.IndexByte(rest, '>')+1]
	if strings.ContainsAny(tag, `"'`) { // That ">" may be inside an attribute.
		tokens := html.NewTokenizer(strings.NewReader(rest))
		if tokens.Next() == html.ErrorToken {
			return 0
		}
		tag = rest[:len(tokens.Raw())]
	}
	if !s.harmless(tag) {
		return 0
	}
	return len(tag)
}

// tagName returns the name after the "<" or "</" that rest starts with.
func tagName(rest string) string {
	rest = strings.TrimPrefix(rest[1:], "/")
	end := 0
	for end < len(rest) && (isLetter(rest[end]) || end > 0 && (isAlnum(rest[end]) || rest[end] == '-')) {
		end++
	}
	return rest[:end]
}

// hidesCharacter reports whether markup has an entity for a hidden character.
func hidesCharacter(markup string) bool {
	// Browsers and Markdown parsers differ on some numbers.
	return strings.ContainsFunc(html.UnescapeString(markup), hidden) ||
		bytes.ContainsFunc(util.ResolveNumericReferences([]byte(markup)), hidden)
}

// htmlBlock escapes a block that a browser, not a Markdown parser, will read.
func (s *scan) htmlBlock(block ast.Node) {
	lines := block.Lines()
	end := lines.At(lines.Len() - 1).Stop
	if block, ok := block.(*ast.HTMLBlock); ok && block.HasClosure() {
		end = block.ClosureLine.Stop
	}
	comments := commentFinder{source: s.source[:end]}
	for at := lines.At(0).Start; at < end; {
		length := 0
		switch rest := s.source[at:end]; {
		case rest[0] == '&':
			s.entity(at)
		case rest[0] == '<' && len(rest) > 1 && opensTag(rest[1]):
			if length = max(comments.length(at), s.harmlessTag(rest)); length == 0 {
				s.replace(at, 1, "&lt;")
			} else {
				s.keep(at, at+length)
			}
		}
		at += max(length, 1)
	}
}

// A commentFinder measures HTML comments without searching any text twice.
type commentFinder struct {
	source string
	closer int // the "-->" last found, or the end of source
	bad    int // the last "--!>" before it, at which browsers end a comment too
}

// length returns the length of the well-formed comment that starts at at, or 0.
func (f *commentFinder) length(at int) int {
	rest, ok := strings.CutPrefix(f.source[at:], "<!--")
	if !ok || strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, "->") {
		return 0
	}
	if start := at + len("<!--"); f.closer < start {
		inside, _, _ := strings.Cut(rest, "-->")
		f.closer, f.bad = start+len(inside), start+strings.LastIndex(inside, "--!>")
		if f.bad < start {
			f.bad = 0
		}
	}
	if f.closer == len(f.source) || f.bad > at {
		return 0
	}
	return f.closer + len("-->") - at
}
