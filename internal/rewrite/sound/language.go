package sound

import (
	"path"
	"strings"
	"sync"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// language is the little that has to be known of a kind of file. One that is not listed gets
// the rules that most languages share.
type language struct {
	// parse, if set, takes the place of all the rules on one file.
	parse func(linediff.Text, pieces) *reading
	// hasNames is set for code. Files share names only within a language.
	hasNames bool
	prose    bool

	hashComments, slashComments bool
	longQuotes                  []string // these may span lines
	blocks                      blockStyle
	typeFirst                   bool // a declaration may read "int count"
	nameFirst                   bool // or "count int"
}

// blockStyle is how blocks end, apart from brackets.
type blockStyle int

const (
	byBrackets blockStyle = iota
	byIndent
	byWords // such as "end" and "fi"
)

var languages = sync.OnceValue(func() map[string]*language {
	const triple, back = `"""`, "`"
	all := map[string]*language{}
	for extensions, l := range map[string]language{
		"go":     {parse: readGo, hasNames: true, slashComments: true, longQuotes: []string{back}, nameFirst: true},
		"py pyi": {hasNames: true, hashComments: true, longQuotes: []string{triple, "'''"}, blocks: byIndent},
		"js jsx mjs cjs ts tsx mts cts vue svelte": {hasNames: true, slashComments: true, longQuotes: []string{back}},
		"java kt kts scala groovy cs dart swift": {
			hasNames: true, slashComments: true, longQuotes: []string{triple}, typeFirst: true,
		},
		"c h cc cpp cxx hpp hh m mm": {hasNames: true, slashComments: true, typeFirst: true},
		"rs":                         {hasNames: true, slashComments: true},
		"rb rake gemspec ex exs":     {hasNames: true, hashComments: true, blocks: byWords},
		"sh bash zsh fish lua":       {hasNames: true, hashComments: true, blocks: byWords},
		"toml":                       {hashComments: true, longQuotes: []string{triple, "'''"}},
		"css scss less":              {slashComments: true},
		"json":                       {parse: readJSON},
		"yml yaml":                   {parse: readYAML},
		"xml svg xsd csproj plist":   {parse: readXML},

		"md markdown mdx rst adoc txt csv tsv lock sum": {prose: true},
		"": {hasNames: true, hashComments: true, slashComments: true, longQuotes: []string{triple}},
	} {
		for extension := range strings.SplitSeq(extensions, " ") {
			all[extension] = &l
		}
	}
	return all
})

func languageOf(file string) *language {
	if l := languages()[strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))]; l != nil {
		return l
	}
	return languages()[""]
}

// masker takes the comments and the contents of strings out of a text, line by line.
type masker struct {
	*language
	closer string // what ends the string or comment that is open
	// unclosed counts the quotes that have no partner on their line.
	unclosed int
}

// maskLine masks a line by itself, and reports whether it opens or closes a longer string or comment.
func (l *language) maskLine(line string) (code string, open bool) {
	m := masker{language: l}
	code = m.mask(line)
	return code, m.closer != "" || strings.Contains(code, "*/")
}

func (m *masker) mask(line string) string {
	line = strings.TrimRight(line, " \t\r\n")
	if m.closer == "" && indexOpener(line) < 0 {
		return line
	}
	var code strings.Builder
	for line != "" {
		if m.closer != "" {
			line = m.skipInside(&code, line)
			continue
		}
		at := indexOpener(line)
		if at < 0 {
			code.WriteString(line)
			break
		}
		code.WriteString(line[:at])
		line = m.open(&code, line[at:])
	}
	return strings.TrimRight(code.String(), " \t")
}

// indexOpener finds what may start a string or a comment. strings.IndexAny would build its set for each line.
func indexOpener(line string) int {
	for i := range len(line) {
		switch line[i] {
		case '"', '\'', '`', '#', '/':
			return i
		}
	}
	return -1
}

// open reads what may start a string or a comment, and returns the rest of the line.
func (m *masker) open(code *strings.Builder, line string) string {
	switch {
	case m.hashComments && line[0] == '#' && !endsInAny(code.String(), "${"):
		return ""
	case m.slashComments && strings.HasPrefix(line, "//"):
		return ""
	case m.slashComments && strings.HasPrefix(line, "/*"):
		m.closer = "*/"
		return line[2:]
	}
	for _, quote := range m.longQuotes {
		if strings.HasPrefix(line, quote) {
			m.closer = quote
			code.WriteString(`""`)
			return line[len(quote):]
		}
	}
	if quote := line[:1]; quote == `"` || quote == "'" {
		if end := indexUnescaped(line[1:], quote); end >= 0 {
			formats := endsInAny(code.String(), "f")
			code.WriteString(`""`)
			writeInterpolated(code, line[1:1+end], formats)
			return line[end+2:]
		}
		if quote == `"` { // a lone apostrophe is too common to mean anything
			m.unclosed++
		}
	}
	code.WriteByte(line[0])
	return line[1:]
}

func (m *masker) skipInside(code *strings.Builder, line string) string {
	end := strings.Index(line, m.closer)
	if m.closer != "*/" && !m.nameFirst { // Go's raw strings have no escapes
		end = indexUnescaped(line, m.closer)
	}
	inside, rest := line, ""
	if end >= 0 {
		inside, rest = line[:end], line[end+len(m.closer):]
	}
	if m.closer == "`" {
		writeInterpolated(code, inside, false)
	}
	if end >= 0 {
		m.closer = ""
	}
	return rest
}

// writeInterpolated keeps the names that a string reads, as in "${name}", or in "{name}" if it formats.
func writeInterpolated(code *strings.Builder, inside string, formats bool) {
	for {
		before, after, found := strings.Cut(inside, "{")
		if !found {
			return
		}
		if name := leadingName(after); name != "" && (formats || endsInAny(before, "$#")) {
			code.WriteString("+" + name + `+""`)
		}
		inside = after
	}
}

func indexUnescaped(text, closer string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], closer) {
			return i
		}
	}
	return -1
}

func endsInAny(text, letters string) bool {
	return text != "" && strings.IndexByte(letters, text[len(text)-1]) >= 0
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

func indentOf(line string) (indent int) {
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return indent
}
