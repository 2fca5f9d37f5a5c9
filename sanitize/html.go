package sanitize

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// policies say what is harmless in the HTML that text of each origin renders to.
var policies = [...]func() *bluemonday.Policy{
	quoted:   sync.OnceValue(quotedPolicy),
	authored: sync.OnceValue(authoredPolicy),
}

func quotedPolicy() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "blockquote", "ul", "ol", "li", "pre", "code")
	p.AllowAttrs("start").OnElements("ol")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-`)).OnElements("code")
	p.AllowAttrs("href").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto")
	return p
}

func authoredPolicy() *bluemonday.Policy {
	p := quotedPolicy()
	p.AllowRelativeURLs(true)
	p.AllowNoAttrs().OnElements(strings.Fields(`a b i em strong s del ins strike sub sup small mark kbd samp var tt q
		h1 h2 h3 h4 h5 h6 hr div span details summary dl dt dd picture
		table caption thead tbody tfoot tr th td`)...)
	p.AllowAttrs("align", "title", "width", "height").Globally()
	p.AllowAttrs("name", "id", "target", "rel").OnElements("a")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("lang").OnElements("pre")
	p.AllowAttrs("colspan", "rowspan", "valign").OnElements("th", "td")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("src", "controls").OnElements("video")
	p.AllowAttrs("media").OnElements("source")
	p.AllowAttrs("srcset").Matching(regexp.MustCompile(`^(https?://)?[^:]*$`)).OnElements("source")
	return p
}

// passesGate is the last check on escaped text: rendered, it must have nothing
// that the policy would remove. The policy never edits the Markdown itself,
// where it would delete words.
func passesGate(markdown string, from origin) bool {
	if !strings.ContainsAny(markdown, "<]") {
		return true
	}
	source := []byte(markdown)
	var page bytes.Buffer
	p, r := gateRenderer()
	if err := r.Render(&page, source, p.Parse(text.NewReader(source))); err != nil {
		return false
	}
	return allows(from, page.String())
}

// gateRenderer leaves out emphasis, which is harmless and not parsed in linear time.
var gateRenderer = sync.OnceValues(func() (parser.Parser, renderer.Renderer) {
	p := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400)))
	return p, renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(goldhtml.NewRenderer(goldhtml.WithUnsafe()), 1000)))
})

// allows reports whether the policy keeps every element and attribute of page.
func allows(from origin, page string) bool {
	return slices.Equal(markup(page), markup(policies[from]().Sanitize(page)))
}

// markup lists the names of the tags and attributes in page, in order.
func markup(page string) []string {
	var names []string
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		name, more := tokens.TagName()
		if name == nil {
			continue
		}
		names = append(names, string(name))
		for more {
			var value []byte
			// An empty address leads nowhere, and templates use it as a blank to fill in.
			if name, value, more = tokens.TagAttr(); string(name) != "href" || len(bytes.TrimPrefix(value, []byte("#"))) > 0 {
				names = append(names, string(name))
			}
		}
	}
	return names
}

// harmless is allows for one tag.
func (s *scan) harmless(tag string) bool {
	verdict, known := s.tags[tag]
	if !known {
		verdict = allows(s.from, tag)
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
	tokens := html.NewTokenizer(strings.NewReader(rest))
	if tokens.Next() == html.ErrorToken {
		return 0
	}
	tag := rest[:len(tokens.Raw())]
	if !s.harmless(tag) || hidesCharacter(tag) {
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
	return strings.ContainsFunc(html.UnescapeString(markup), hidden)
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
