package sanitize

import (
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// origin says whose text is being escaped, and so what may stay live in it.
type origin int

const (
	authored origin = iota // the user's
	quoted                 // anyone's
)

// maxRounds bounds the passes over a text. An edit can change how the text
// around it parses, but only contrived text needs more than two.
const maxRounds = 8

var errNotInert = errors.New("the text could not be made inert by small edits")

// escape makes Markdown inert with as few edits as it can. Text that such edits
// do not get through the gate is shown as code instead.
func escape(source string, from origin) (string, error) {
	escaped, err := escapeUntilStable(source, from)
	if errors.Is(err, errNotInert) {
		return fenced(source), nil
	}
	return escaped, err
}

// escapeUntilStable edits source until a pass finds nothing to edit, which is what makes
// escaping idempotent, and then puts it through the gate.
func escapeUntilStable(source string, from origin) (string, error) {
	if isPlain(source) {
		return source, nil
	}
	for range maxRounds {
		scan, err := scanMarkdown(source, from)
		if err != nil {
			return "", err
		}
		if len(scan.edits) == 0 {
			if err := gate(source, from); err != nil {
				return "", err
			}
			return source, nil
		}
		source = scan.edited()
	}
	return "", errNotInert
}

// isPlain spares most commit subjects and prose a parse.
func isPlain(source string) bool {
	for line := range strings.Lines(source) {
		if line != "\n" && !isLetter(line[0]) {
			return false
		}
	}
	return !strings.ContainsAny(source, "<[]`@&_*~")
}

// A scan is one pass over a text: the edits that it needs, and the extents
// that are inert only while they are whole.
type scan struct {
	source string
	bytes  []byte // source again, for goldmark
	from   origin
	edits  []edit
	whole  []extent
	tags   map[string]bool // verdicts of the policy so far
	err    error

	lastCommentEnd int
	htmlUntil      int // up to here, GitHub may be reading a block of HTML
}

type extent struct{ start, end int }

// An edit replaces an extent of the source. Edits are in order and never overlap.
type edit struct {
	extent
	with string
}

func scanMarkdown(source string, from origin) (*scan, error) {
	s := newScan(source, from)
	document := s.parse(blockParsers[from]())
	// GitHub reads an indented block after a footnote as part of the footnote.
	afterFootnote := false
	reader := text.NewBlockReader(s.bytes, nil)
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		switch indented := node.Kind() == ast.KindCodeBlock; {
		case !node.IsRaw(), indented && afterFootnote:
			p := newProse(s, node, reader)
			p.escape()
			afterFootnote = p.footnote || indented
		case node.Kind() == ast.KindHTMLBlock, node.Lines().At(0).Start < s.htmlUntil:
			s.htmlBlock(node)
		}
		return ast.WalkContinue, nil
	})
	if closer := s.closer(document); closer != "" {
		if !strings.HasSuffix(source, "\n") {
			closer = "\n" + closer
		}
		s.replace(len(source), 0, closer)
	}
	s.source = source // without the probe
	return s, s.err
}

// probe is parsed after each text. If it does not come out as a paragraph of
// its own, the text left something open.
const probe = "\n\nx"

func newScan(source string, from origin) *scan {
	source += probe
	return &scan{
		source:         source,
		bytes:          []byte(source),
		from:           from,
		tags:           map[string]bool{},
		lastCommentEnd: strings.LastIndex(source, "-->"),
	}
}

// closer returns the line that ends the block which swallowed the probe, if any.
func (s *scan) closer(document ast.Node) string {
	switch last := document.LastChild().(type) {
	case *ast.FencedCodeBlock:
		opening := strings.TrimLeft(s.source[last.Pos():], " ")
		return opening[:runLength(opening)]
	case *ast.HTMLBlock:
		return map[ast.HTMLBlockType]string{
			ast.HTMLBlockType1: "</pre>", ast.HTMLBlockType2: "-->", ast.HTMLBlockType3: "?>",
			ast.HTMLBlockType4: "<!-- -->", ast.HTMLBlockType5: "]]>",
		}[last.HTMLBlockType]
	}
	return ""
}

// unclosed returns the line that closes what unescaped Markdown leaves open.
func unclosed(markdown string) string {
	s := newScan(strings.ReplaceAll(markdown, "\r\n", "\n"), authored)
	return s.closer(s.parse(newBlockParser(parser.NewHTMLBlockParser())))
}

func (s *scan) replace(at, length int, with string) {
	s.edits = append(s.edits, edit{extent{at, at + length}, with})
}

// keep notes that source[start:end] stays as it is, and returns end.
func (s *scan) keep(start, end int) int {
	s.whole = append(s.whole, extent{start, end})
	return end
}

func (s *scan) edited() string {
	var out strings.Builder
	copied := 0
	for _, e := range s.edits {
		out.WriteString(s.source[copied:e.start])
		out.WriteString(e.with)
		copied = e.end
	}
	out.WriteString(s.source[copied:])
	return out.String()
}

// wholeBefore moves a cut back out of an extent that must stay whole.
func (s *scan) wholeBefore(cut int) int {
	for _, w := range s.whole {
		if w.start < cut && cut < w.end {
			return w.start
		}
	}
	return cut
}

// runLength counts how often s repeats its first byte.
func runLength(s string) int {
	return len(s) - len(strings.TrimLeft(s, s[:1]))
}
