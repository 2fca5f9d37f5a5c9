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

	"github.com/git-zerg/git-zerg/internal/failure"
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
	p.AllowNoAttrs().OnElements(strings.Fields(`a abbr b i em strong s del ins strike sub sup small mark kbd samp var tt q
		h1 h2 h3 h4 h5 h6 hr div span details summary dl dt dd picture img
		table caption thead tbody tfoot tr th td`)...)
	p.AllowAttrs("align", "title", "width", "height").Globally()
	p.AllowAttrs("name", "id", "target", "rel").OnElements("a")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("border", "cellpadding", "cellspacing").OnElements("table")
	p.AllowAttrs("lang").OnElements("pre")
	p.AllowAttrs("colspan", "rowspan", "valign").OnElements("th", "td")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("src", "controls").OnElements("video")
	p.AllowAttrs("media").OnElements("source")
	p.AllowAttrs("srcset").Matching(regexp.MustCompile(`^(https?://)?[^:]*$`)).OnElements("source")
	return p
}

// gate is the last check on escaped text: rendered, it must have nothing that
// the policy would remove. The policy never edits the Markdown itself, where it
// would delete words.
func gate(markdown string, from origin) error {
	if !strings.ContainsAny(markdown, "<]") {
		return nil
	}
	source := []byte(markdown)
	p, r := gateRenderer()
	document := p.Parse(text.NewReader(source))
	// A body has hundreds of quoted pieces, and passes the gate as a whole too.
	if from == quoted && onlyText(document) {
		return nil
	}
	if linkBytes(document) > MaxText {
		return failure.Usage.Errorf("the addresses of the text's links come to more than %d bytes", MaxText).
			Hint("refer less often to a long address")
	}
	var page bytes.Buffer
	if r.Render(&page, source, document) != nil || !policyKeeps(from, page.String()) {
		return errNotInert
	}
	return nil
}

// linkBytes measures what links render to. One definition can serve any number of them.
func linkBytes(node ast.Node) (total int) {
	switch link := node.(type) {
	case *ast.Link:
		total = len(link.Destination) + len(link.Title)
	case *ast.Image:
		total = len(link.Destination) + len(link.Title)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		total += linkBytes(child)
	}
	return total
}

// onlyText reports whether node has nothing but paragraphs of text and code.
func onlyText(node ast.Node) bool {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		kind := child.Kind()
		if kind != ast.KindText && kind != ast.KindCodeSpan && (kind != ast.KindParagraph || !onlyText(child)) {
			return false
		}
	}
	return true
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

// policyKeeps reports whether the policy keeps every element and attribute of page.
func policyKeeps(from origin, page string) bool {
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
			name, value, more = tokens.TagAttr()
			isAddress := string(name) == "href" || string(name) == "src"
			if !isAddress || len(bytes.TrimPrefix(value, []byte("#"))) > 0 {
				names = append(names, string(name))
			}
		}
	}
	return names
}
