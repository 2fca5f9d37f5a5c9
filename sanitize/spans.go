package sanitize

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// maxDelimiter is the longest run of backticks that GitHub's parser pairs up.
const maxDelimiter = 80

// doubts are the reasons why GitHub might split a paragraph where goldmark does
// not, and so break a code span or tag open.
type doubts struct {
	table      bool // a line could be the second of a table
	definition bool // a line could start a link or footnote definition
	column     int  // of the first line; a later line that starts left of it may end the paragraph

	comments commentFinder
	// unpaired holds, by length, up to where runs of backticks are known to open no span.
	unpaired map[int]int
}

func newDoubts(source string, lines *text.Segments) doubts {
	d := doubts{comments: commentFinder{source: source}, unpaired: map[int]int{}}
	d.column = column(source, lines.At(0).Start)
	for i := range lines.Len() {
		line := strings.TrimSpace(source[lines.At(i).Start:lines.At(i).Stop])
		d.table = d.table || i > 0 && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
		d.definition = d.definition || strings.HasPrefix(line, "[")
	}
	return d
}

func column(source string, at int) int { return at - strings.LastIndexByte(source[:at], '\n') }

// couldSplit reports whether GitHub might not keep span in one piece.
func (d *doubts) couldSplit(span string) bool {
	if d.table && (strings.Contains(span, "\n") || strings.Count(span, "|") > strings.Count(span, `\|`)) {
		return true
	}
	if d.definition && strings.Contains(span, "]:") {
		return true
	}
	_, later, _ := strings.Cut(span, "\n")
	for line := range strings.Lines(later) {
		line = strings.TrimLeft(line, "> \t")
		if breaksSection(line) || strings.HasPrefix(line, "<") || strings.HasPrefix(line, "~~~") {
			return true
		}
	}
	return false
}

// codeSpan steps over the code span that opens at at. Backticks that open none,
// or none that is certain, become plain characters.
func (p *prose) codeSpan(at int) int {
	run := runLength(p.source[at:p.end])
	if run <= maxDelimiter && at >= p.unpaired[run] && !p.word.url && !p.word.angle {
		end, ok := p.parseAt(at, parser.NewCodeSpanParser(), ast.KindCodeSpan)
		span := p.source[at:end]
		holdsCommand := p.from == quoted && strings.Contains(span, "\n/") // GitLab reads a paragraph by lines
		if ok && !holdsCommand && !p.couldSplit(span) &&
			(at >= p.htmlUntil || !strings.Contains(span, "<") && !hidesCharacter(span)) {
			p.word = word{}
			return p.keep(at, end)
		}
		p.unpaired[run] = end - run
	}
	p.replace(at, run, strings.Repeat(backtick, run))
	return at + run
}

// angle steps over harmless HTML, and escapes a "<" that could start any other
// or a link that is not allowed. The rest, as in a < b and Map<K,V>, is text.
func (p *prose) angle(at int) int {
	rest := p.source[at:p.end]
	if end := p.inlineHTML(at); end > 0 {
		p.word = word{}
		return p.keep(at, end)
	}
	if couldBeHTML(rest) || at < p.htmlUntil && opensTag(p.source[at+1]) || !p.harmlessAutolink(rest) {
		p.replace(at, 1, "&lt;")
	} else if !strings.HasPrefix(rest, "<`") || strings.Contains(firstWord(rest[1:]), "@") {
		p.word.angle = true
	}
	return at + 1
}

// inlineHTML returns the end of the harmless tag or comment at at, or 0.
func (p *prose) inlineHTML(at int) int {
	// GitHub alone starts a block of HTML at a </pre> that closes nothing.
	if p.from == quoted || p.line == 0 && at == p.start && strings.HasPrefix(p.source[at:], "</pre") {
		return 0
	}
	length := p.harmlessTag(p.source[at:p.end])
	if comment := p.comments.length(at); comment > 0 {
		// Older parsers, GitHub's among them, end an inline comment at any "--".
		if strings.Index(p.source[at+len("<!--"):], "--") == comment-len("<!---->") {
			length = comment
		}
	}
	if length == 0 || p.couldSplit(p.source[at:at+length]) {
		return 0
	}
	end, ok := p.parseAt(at, parser.NewRawHTMLParser(), ast.KindRawHTML)
	if !ok || end != at+length {
		return 0
	}
	if at >= p.htmlUntil && p.couldOpenBlock(at, end) {
		untilBlank, _, _ := strings.Cut(p.source[at:], "\n\n")
		p.htmlUntil = at + len(untilBlank)
	}
	return end
}

// couldOpenBlock reports whether GitHub might start a block of HTML at a tag
// that goldmark takes for part of a paragraph.
func (p *prose) couldOpenBlock(at, end int) bool {
	if p.footnote || at != p.start {
		return p.footnote
	}
	rest, _, _ := strings.Cut(p.source[end:], "\n")
	continuesParagraph := p.line > 0 && !p.table && column(p.source, at) >= p.column
	return strings.Contains(p.source[at:end], "\t") || strings.TrimSpace(rest) == "" && !continuesParagraph
}

// couldBeHTML reports whether rest starts like a tag, comment or declaration.
func couldBeHTML(rest string) bool {
	if strings.HasPrefix(rest, "<!") || strings.HasPrefix(rest, "<?") || strings.HasPrefix(rest, "</") {
		return true
	}
	name := tagName(rest)
	after := rest[1+len(name):]
	return name != "" && (after == "" || strings.IndexByte(" \t\n>", after[0]) >= 0 || strings.HasPrefix(after, "/>"))
}

// parseAt runs one of goldmark's inline parsers at a place on the current line.
// It returns where the node ends or, if it is not of the kind, the paragraph.
func (p *prose) parseAt(at int, inline parser.InlineParser, kind ast.NodeKind) (end int, ok bool) {
	p.reader.SetPosition(p.line, text.NewSegment(at, p.node.Lines().At(p.line).Stop))
	node := inline.Parse(p.node, p.reader, parser.NewContext())
	if node == nil || node.Kind() != kind {
		return p.end, false
	}
	_, position := p.reader.Position()
	return min(position.Start, p.end), true
}
