package sanitize

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// backtick stands for one that delimits no code. Unlike \`, it cannot close a span.
const backtick = "&#96;"

// prose escapes one paragraph or heading. It leaves alone only what every
// Markdown parser takes for code or harmless HTML, and treats whatever else
// could be live as if it were, since GitHub's parser is not the one used here.
type prose struct {
	*scan
	node   ast.Node
	reader text.BlockReader
	line   int // index of the current line
	start  int // where it starts, after the marks of quotes and lists
	end    int // of the paragraph

	word        word
	label       bool // a "[" that led a line is open, so "]:" would define a link
	footnote    bool // a footnote was defined
	brackets    int
	counts      map[byte]int // of each operator in the paragraph, once one has been met
	emphasisEnd int          // where the run stands that closes the open emphasis
	doubts
}

// word is what is known of the run of non-blank characters being read.
type word struct {
	url   bool // GitHub may link it to its end, backticks and backslashes included
	angle bool // it has a "<", and may be an address in angle brackets
	at    bool // it has an "@"
}

func newProse(s *scan, node ast.Node, reader text.BlockReader) *prose {
	lines := node.Lines()
	reader.Reset(lines)
	p := &prose{
		scan: s, node: node, reader: reader,
		emphasisEnd: -1, counts: map[byte]int{}, end: lines.At(lines.Len() - 1).Stop,
	}
	p.doubts = newDoubts(s.source[:p.end], lines)
	return p
}

func (p *prose) escape() {
	at := 0
	for p.line = range p.node.Lines().Len() {
		line := p.node.Lines().At(p.line)
		content := strings.TrimLeft(p.source[line.Start:line.Stop], " \t")
		if p.start = line.Stop - len(content); at <= p.start {
			at, p.word = p.start, word{}
			if p.from == quoted && breaksSection(content) || strings.HasPrefix(content, "~~~") || p.couldBeCommand(at) {
				p.replace(at, 0, `\`)
			}
		}
		for at < line.Stop {
			at = p.next(at)
		}
	}
	if p.brackets > maxBrackets {
		p.refuse(p.node.Lines().At(0).Start, "starts a paragraph with more than %d brackets", maxBrackets)
	}
}

// couldBeCommand reports whether quoted text has a slash first on a line, which GitLab
// would run as a quick action. It looks at the raw line, so a backslash stops it.
func (p *prose) couldBeCommand(at int) bool {
	return p.from == quoted && p.source[at] == '/' && strings.Trim(p.source[at+1-column(p.source, at):at], " \t") == ""
}

// breaksSection reports whether line would make a heading or a rule.
func breaksSection(line string) bool {
	if line = strings.TrimRight(line, " \t\n"); line == "" {
		return false
	}
	switch run := runLength(line); line[0] {
	case '#':
		return run <= 6 && (run == len(line) || line[run] == ' ' || line[run] == '\t')
	case '=', '-', '*', '_':
		return strings.Trim(line, line[:1]+" \t") == ""
	}
	return false
}

// next deals with the character at at, and returns where to go on.
func (p *prose) next(at int) int {
	switch rest := p.source[at:p.end]; rest[0] {
	case ' ', '\t':
		p.word = word{}
	case ':', '.':
		p.word.url = p.word.url || strings.HasPrefix(rest, "://") ||
			rest[0] == '.' && strings.HasSuffix(p.source[:at], "www")
	case '\\':
		return p.backslash(at)
	case '`':
		return p.codeSpan(at)
	case '<':
		return p.angle(at)
	case '&':
		p.entity(at)
	case '[':
		p.openBracket(at)
	case ']':
		p.closeBracket(at)
	case '@':
		p.mention(at)
	case '_':
		return p.underscores(at)
	case '*', '~':
		return p.operator(at)
	}
	return at + 1
}

// backslash steps over an escape, except those that do not make a character inert.
func (p *prose) backslash(at int) int {
	switch rest := p.source[at+1 : p.end]; {
	case rest == "":
	case rest[0] == '<' && p.word.url: // The link would take the backslash and end there.
		p.replace(at, 2, "&lt;")
		return at + 2
	case strings.IndexByte("\\`<[]&_*~", rest[0]) >= 0:
		return at + 2
	}
	return at + 1
}

// entity shows an entity as typed if it stands for a character that may not appear.
func (s *scan) entity(at int) {
	rest := s.source[at:]
	end := 1
	for end < len(rest) && (isAlnum(rest[end]) || rest[end] == '#') {
		end++
	}
	if !strings.HasPrefix(rest[end:], ";") && !strings.HasPrefix(rest, "&#") {
		return
	}
	name := rest[:end] + ";"
	if hidesCharacter(name) || s.from == quoted && strings.HasPrefix(html.UnescapeString(name), "@") {
		s.replace(at, 1, "&amp;")
	}
}

// mention keeps quoted text from notifying anyone. E-mail addresses and
// pkg@version stay as they are, and a URL still leads to the same place.
func (p *prose) mention(at int) {
	inWord := at > p.start && isAlnum(p.source[at-1]) && !p.word.at
	p.word.at = true
	if p.from == authored || inWord || !startsLogin(p.source[at+1:]) && p.source[at+1] != '&' {
		return
	}
	if p.word.url {
		p.replace(at, 1, "%40")
	} else {
		p.replace(at+1, 0, zeroWidthSpace)
	}
}

// underscores keeps a name like __init__ in quoted text from turning bold.
func (p *prose) underscores(at int) int {
	run := runLength(p.source[at:])
	opensName := run == 2 && isAlnum(p.source[at+run]) && (at == 0 || !isAlnum(p.source[at-1]))
	if p.from == quoted && opensName && !p.word.url && !p.word.angle {
		p.replace(at, run, `\_\_`)
	}
	return at + run
}

// operator keeps the likes of HEAD~1, 2*n and **/*.go in quoted text from pairing
// up as emphasis or a strike, in which the characters would vanish.
func (p *prose) operator(at int) int {
	char, run := p.source[at], runLength(p.source[at:p.end])
	if p.from == authored || p.word.url || p.word.angle || at == p.emphasisEnd {
		return at + run
	}
	if p.counts[char] == 0 {
		p.counts[char] = strings.Count(p.source[p.node.Lines().At(0).Start:p.end], string(char))
	}
	before, after := byte(' '), p.source[at+run:]
	if at > p.start {
		before = p.source[at-1]
	}
	if before == ' ' || before == '(' {
		if end := p.endOfEmphasis(at, run); end > 0 {
			p.emphasisEnd = end
			return at + run
		}
	}
	inWord := (isAlnum(before) || before == '^' || before == '}') && isAlnum(after[0])
	inGlob := char == '*' && (before == '/' || after[0] == '/' || after[0] == '.' && isAlnum(after[1]))
	if (inWord || inGlob) && p.counts[char] > run {
		p.replace(at, run, strings.Repeat(`\`+string(char), run))
	}
	return at + run
}

// endOfEmphasis returns where the next run of the same character stands, if it
// plainly closes the one at at, and otherwise 0.
func (p *prose) endOfEmphasis(at, run int) int {
	inside, _, found := strings.Cut(p.source[at+run:p.end], p.source[at:at+1])
	end := at + run + len(inside)
	if !found || strings.TrimSpace(inside) != inside || runLength(p.source[end:p.end]) != run {
		return 0
	}
	if last := inside[len(inside)-1]; last == '/' || last == '\\' || run == 1 && isAlnum(p.source[end+run]) {
		return 0
	}
	return end
}
