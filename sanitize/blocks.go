package sanitize

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// blockParsers find the blocks as they will be after escaping: what is about to
// be escaped opens none. So a <script> line does not hide the code that follows
// it, and one pass is nearly always enough.
var blockParsers = [...]func() parser.Parser{
	quoted: sync.OnceValue(func() parser.Parser { return newBlockParser(nil) }),
	authored: sync.OnceValue(func() parser.Parser {
		return newBlockParser(guarded{parser.NewHTMLBlockParser(), (*scan).harmlessBlock})
	}),
}

// newBlockParser returns a parser of containers, code and paragraphs. Given a
// parser for HTML, it also knows the other blocks that quoted text may not have.
func newBlockParser(html parser.BlockParser) parser.Parser {
	parsers := []util.PrioritizedValue{
		util.Prioritized(guarded{parser.NewListParser(), (*scan).list}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(guarded{parser.NewFencedCodeBlockParser(), (*scan).portableFence}, 700),
		util.Prioritized(guarded{parser.NewBlockquoteParser(), (*scan).shallow}, 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
	if html != nil {
		parsers = append(parsers,
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(html, 900))
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
}

func (s *scan) parse(p parser.Parser) ast.Node {
	return p.Parse(text.NewReader(s.bytes), parser.WithContext(scanContext{parser.NewContext(), s}))
}

// scanContext takes a scan to the guards of a parser that all scans share.
type scanContext struct {
	parser.Context
	scan *scan
}

// guarded is a block parser that opens a block only where it is allowed to.
type guarded struct {
	parser.BlockParser
	allowed func(s *scan, parent ast.Node, at int) bool
}

func (g guarded) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if _, line := reader.PeekLine(); !g.allowed(pc.(scanContext).scan, parent, line.Start) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

func (s *scan) harmlessBlock(_ ast.Node, at int) bool {
	rest := strings.TrimLeft(s.source[at:], " \t")
	if strings.HasPrefix(rest, "<!--") {
		return at < s.lastCommentEnd
	}
	return s.harmlessTag(rest) > 0
}

// list keeps a rule such as "- - -" from being read as lists inside one another.
func (s *scan) list(parent ast.Node, at int) bool {
	line, _, _ := strings.Cut(strings.TrimLeft(s.source[at:], " \t"), "\n")
	isRule := breaksSection(line) && strings.Count(line, line[:1]) >= 3
	return !isRule && s.shallow(parent, at)
}

// shallow stops the nesting at maxDepth, since each level costs time on every line.
func (s *scan) shallow(parent ast.Node, at int) bool {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		if parent.Kind() == ast.KindBlockquote || parent.Kind() == ast.KindListItem {
			depth++
		}
	}
	if depth > maxDepth {
		s.refuse(at, "nests quotes or lists more than %d deep", maxDepth)
	}
	return s.err == nil
}

// portableFence refuses a fence so long that cmark would let a shorter one close it.
func (s *scan) portableFence(_ ast.Node, at int) bool {
	return runLength(strings.TrimLeft(s.source[at:], " \t")) <= 255
}

func (s *scan) refuse(at int, problem string, limit int) {
	if s.err == nil {
		s.err = failure.Usage.Errorf("line %d of the text "+problem, 1+strings.Count(s.source[:at], "\n"), limit).
			Hint("put that part in a code fence")
	}
}
