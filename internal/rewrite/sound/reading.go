package sound

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// reading is what one version of a file shows by itself.
type reading struct {
	faults map[fault]bool
	// words are all the names in its code, and declared those that it offers to other files.
	words, declared map[string]bool
	// parts hold more of both, if the file was read in parts.
	parts []*reading
}

func (r *reading) mentions(name string) bool {
	return r.words[name] || slices.ContainsFunc(r.parts, func(p *reading) bool { return p.words[name] })
}

func (r *reading) declares(name string) bool {
	return r.declared[name] || slices.ContainsFunc(r.parts, func(p *reading) bool { return p.declared[name] })
}

// fault is something that may be wrong with a file. Many are not, such as the use of a built-in
// name, but then the written versions have them too.
type fault struct {
	kind faultKind
	name string
}

type faultKind int

const (
	malformed faultKind = iota // its name only tells one such fault from another
	unbound
	repeated
	unused
)

func (f fault) String() string {
	switch f.kind {
	case unbound:
		return "use " + f.name + " where it is not defined"
	case repeated:
		return "define " + f.name + " twice"
	case unused:
		return "declare " + f.name + " and not use it"
	}
	return "have a block or a string cut in two"
}

func newReading() *reading {
	return &reading{faults: map[fault]bool{}, words: map[string]bool{}, declared: map[string]bool{}}
}

// tally records how often a rule of form is broken.
func (r *reading) tally(rule string, count int) {
	if count != 0 {
		r.faults[fault{malformed, rule + " " + strconv.Itoa(count)}] = true
	}
}

// codeLine is a line that is not blank once it is masked.
type codeLine struct {
	text      string
	indent    int
	statement statement // only in a language that has names
	// continues is set if it starts within round or square brackets, a string, or a statement of Python.
	continues bool
}

func (l *language) read(text linediff.Text, known pieces) *reading {
	switch {
	case len(text) == 0:
		return newReading()
	case l.parse != nil:
		return l.parse(text, known)
	}
	r := newReading()
	if l.prose {
		fences := 0
		for _, line := range text {
			if isFence(line.Text) {
				fences++
			}
		}
		r.tally("fences", fences%2)
		return r
	}
	lines := l.codeLines(r, text, known)
	switch l.blocks {
	case byIndent:
		r.tally("indents", misplacedLines(lines))
	case byWords:
		r.tally("ends", unendedBlocks(lines))
	case byBrackets:
	}
	if l.hasNames {
		l.readNames(r, lines)
	}
	return r
}

// codeLines masks a text, and records what its quotes and brackets leave open.
func (l *language) codeLines(r *reading, text linediff.Text, known pieces) []codeLine {
	lines := make([]codeLine, 0, len(text))
	m, joined := masker{language: l}, false
	var open []byte
	stray := 0
	for _, line := range text {
		inBrackets := len(open) > 0 && (l.blocks == byIndent || open[len(open)-1] != '{')
		continues := joined || inBrackets || m.closer != ""
		code := m.mask(line.Text)
		if isBlank(code) {
			continue
		}
		next := codeLine{text: code, indent: indentOf(line.Text), continues: continues}
		if l.hasNames {
			next.statement = known.statement(l, code, next.indent)
		}
		lines, joined = append(lines, next), endsInAny(code, `\`)
		for i := range len(code) {
			switch c := code[i]; c {
			case '(', '[', '{':
				open = append(open, c)
			case ')', ']', '}':
				if n := len(open) - 1; n >= 0 && open[n] == "([{"[strings.IndexByte(")]}", c)] {
					open = open[:n]
				} else {
					stray++
				}
			}
		}
	}
	r.tally("open brackets", len(open))
	r.tally("stray brackets", stray)
	r.tally("quotes", m.unclosed%2)
	r.tally("long quotes", len(m.closer))
	return lines
}

// mayFollow gives, for a word that goes on with a block, those that may have begun it.
func mayFollow(word string) string {
	switch word {
	case "elif":
		return "if elif"
	case "else":
		return "if elif for while async except"
	case "except":
		return "try except"
	case "finally":
		return "try except else"
	}
	return ""
}

// misplacedLines counts the statements that cannot stand where they do, if indents make the blocks.
func misplacedLines(lines []codeLine) (count int) {
	type level struct {
		indent int
		last   string // the first word of its latest statement
	}
	levels, opens := []level{{}}, false
	leave := func(at level, next string) {
		unfinished := at.last == "try" && next != "except" && next != "finally" ||
			at.last == "@" && !phrase.IsOneOf(next, "@ def class async")
		if unfinished {
			count++
		}
	}
	for _, line := range lines {
		if !line.continues {
			deeper := line.indent > levels[len(levels)-1].indent
			if deeper {
				levels = append(levels, level{indent: line.indent})
			}
			for ; line.indent < levels[len(levels)-1].indent; levels = levels[:len(levels)-1] {
				leave(levels[len(levels)-1], "")
			}
			at, word := &levels[len(levels)-1], firstToken(line.text)
			leave(*at, word)
			begins := mayFollow(word)
			if deeper != opens || at.indent != line.indent || begins != "" && !phrase.IsOneOf(at.last, begins) {
				count++
			}
			at.last = word
		}
		opens = endsInAny(line.text, ":")
	}
	for _, at := range levels {
		leave(at, "")
	}
	if opens {
		count++
	}
	return count
}

// unendedBlocks counts the blocks that a word opens, less those that a word ends.
func unendedBlocks(lines []codeLine) (count int) {
	for _, line := range lines {
		tokens := line.statement.tokens
		opens := false
		for i, token := range tokens {
			switch {
			case i > 0 && (tokens[i-1] == "." || tokens[i-1] == ":"):
			case phrase.IsOneOf(token, "end fi done esac"):
				count--
			case token == "do", phrase.IsOneOf(token, "def class module if unless case begin while until for") &&
				(i == 0 || tokens[i-1] == "="):
				opens = true
			}
		}
		if opens {
			count++
		}
	}
	return count
}

// readNames finds the names that are used where nothing binds them. What is bound within a
// function holds in all of the outermost one, and anything else in all of the file.
func (l *language) readNames(r *reading, lines []codeLine) {
	type scoped struct {
		function int
		name     string
	}
	bound, used, atTop := map[scoped]bool{}, map[scoped]bool{}, map[string]bool{}
	function, functionIndent, list := 0, 0, plainStatement
	for n, line := range lines {
		s := line.statement
		if function != 0 && line.indent <= functionIndent && !line.continues && isName(s.tokens[0]) {
			function = 0
		}
		outer := function
		if function == 0 && s.form == functionStatement {
			function, functionIndent = n+1, line.indent
		}
		importGoesOn := list == importStatement && line.indent > 0 && !endsInAny(lines[n-1].text, `;"`) &&
			endsInAny(lines[n-1].text, "{,")
		if !line.continues && !importGoesOn {
			list = s.form
		} else if list != plainStatement { // the names of an import, or parameters, go on
			s.bindList(0, list == importStatement)
		}
		for _, b := range s.bindings {
			if b.reach >= member {
				r.declared[b.name], bound[scoped{outer, b.name}] = true, true
			}
			bound[scoped{function, b.name}] = true
			if b.reach == global && line.indent == 0 && l.blocks != byIndent {
				if atTop[b.name] && phrase.IsOneOf(s.tokens[0], "const let class export fn struct") {
					r.faults[fault{repeated, b.name}] = true
				}
				atTop[b.name] = true
			}
		}
		for i, token := range s.tokens {
			if !isName(token) {
				continue
			}
			if r.words[token] = true; !s.isMemberAt(i) && !s.isLabelAt(i) && s.form != importStatement {
				used[scoped{function, token}] = true
			}
		}
	}
	for use := range used {
		if !bound[use] && !bound[scoped{0, use.name}] {
			r.faults[fault{unbound, use.name}] = true
		}
	}
}
