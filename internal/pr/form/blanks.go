package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Answers are the facts that blanks and boxes ask for.
type Answers struct {
	// Closes and Related are references such as #12, which need no escaping.
	Closes, Related []string
	// Kind is empty if the commits do not tell.
	Kind Kind
	// AlsoFixes means that one of the changes is a bug fix, whatever the Kind of the whole.
	AlsoFixes bool
	// Breaking and Compatible are both false if the commits do not tell.
	Breaking, Compatible bool
}

// Filled is a line of the form with its answer.
type Filled struct {
	Line
	Answer string // the whole line
}

// Fill returns the lines that the answers change.
func (f Form) Fill(a Answers) []Filled {
	filled := f.fillIssues(a)
	for _, s := range f.sections {
		filled = append(filled, s.tick(a)...)
	}
	for _, l := range f.Lines() {
		if answer, ok := answerYesOrNo(l, a); ok {
			filled = append(filled, Filled{l, answer})
		}
	}
	return filled
}

// An issueBlank is the part of a line that waits for issue numbers.
type issueBlank struct {
	line       Line
	start, end int    // in the line
	verb       string // the closing word right before it, if any
	related    bool   // it asks for issues that stay open, too
}

const (
	// number matches what stands for a number: #, #123, #ISSUE_NUMBER, # (issue), #<id>, #...
	number = `(?:\(?#\s?(?:\d{3,5}|[x?_.]{1,8}|…|n{1,4}|` +
		`(?:(?:your|the)[ _-])?(?:issue|ticket|number|id)(?:[ _-]?(?:number|num|no|id))?|` +
		bracketed + `)?\)?|` + bracketed + `|n/a|none|tbd)`
	// bracketed is a few words in brackets. Escaping has turned "<" into an entity.
	bracketed = `(?:[(\[{]|\\?<|&lt;)[\w #/-]{0,30}(?:issue|ticket|number|id|link)[\w #/()-]{0,30}[)\]}>]`
	lineEnd   = `(?:\s+\([^)]*\))?[.*_]*\s*\|?\s*$`
)

var (
	closingBlank = phrase.Pattern(`(?i)\b(fix(?:e[sd])?|close[sd]?|resolve[sd]?)\b[*_:]*(\s*` + number + `?)` + lineEnd)
	labelBlank   = phrase.Pattern(`(?i)^[\s|*_+-]*((?:[\w()/]+ ){0,6}[\w()/]+)(?:[*_]*:[*_]*|\??\s*\||\b)` +
		`(\s*` + number + `?)` + lineEnd)
)

func hasBlank(l Line) bool {
	_, found := blankIn(l)
	return found
}

func blankIn(l Line) (issueBlank, bool) {
	if l.code || l.inComment || len(l.Text) > 500 ||
		l.content() == "" || l.content()[0] == '#' || l.content()[0] == '>' {
		return issueBlank{}, false
	}
	words := markdown.Words(strings.ToLower(l.visible))
	const linking = "fix fixes fixed close closes closed resolve resolves resolved " +
		"issue issues ticket tickets related relates refs"
	if !says(words, linking) || says(words, "please use using write example g eg like should must jira linear") {
		return issueBlank{}, false
	}
	if m := closingBlank().FindStringSubmatchIndex(l.visible); m != nil {
		b := issueBlank{line: l, start: m[4], end: m[5], verb: l.Text[m[2]:m[3]]}
		alone := len(words) == 1 && !l.IsBox() && strings.HasSuffix(words[0], "s")
		startsWithVerb := says(words[:1], "fixes closes resolves") && !l.IsBox()
		if strings.Contains(l.visible[b.start:b.end], "#") || alone || startsWithVerb {
			return b, true
		}
	}
	m := labelBlank().FindStringSubmatchIndex(l.visible)
	if m == nil {
		return issueBlank{}, false
	}
	b, label := issueBlank{line: l, start: m[4], end: m[5]}, markdown.Words(strings.ToLower(l.visible[m[2]:m[3]]))
	b.related = says(label, "related relates refs references see")
	waits := strings.Contains(l.visible[m[3]:b.end], "#") || strings.ContainsAny(l.visible[m[3]:b.start], ":|")
	asks := says(label, "issue issues ticket tickets") ||
		b.related && len(label) <= 2 && !says(label, "pr prs work docs changes")
	return b, waits && asks && !says(label, describing+" known type")
}

// fillIssues puts the issues that close into the first blank with a closing word,
// and the others into the first blank that asks for related ones.
func (f Form) fillIssues(a Answers) (filled []Filled) {
	var blanks []issueBlank
	for _, l := range f.Lines() {
		if b, found := blankIn(l); found {
			blanks = append(blanks, b)
		}
	}
	closes, related := a.Closes, a.Related
	fillFirst := func(fits func(issueBlank) bool, refs *[]string) {
		if i := slices.IndexFunc(blanks, fits); i >= 0 && len(*refs) > 0 {
			filled, blanks, *refs = append(filled, blanks[i].fill(*refs)), slices.Delete(blanks, i, i+1), nil
		}
	}
	fillFirst(func(b issueBlank) bool { return b.verb != "" }, &closes)
	fillFirst(func(b issueBlank) bool { return b.related }, &related)
	rest := slices.Concat(closes, related)
	fillFirst(func(b issueBlank) bool {
		const closing = "fixes fixed closes closed resolves resolved"
		return b.verb == "" && (len(closes) > 0 || !says(markdown.Words(strings.ToLower(b.line.visible)), closing))
	}, &rest)
	return filled
}

// fill repeats the closing word, because each closes only the issue right after it.
func (b issueBlank) fill(refs []string) Filled {
	separator := ", "
	if b.verb != "" {
		separator += b.verb + " "
	}
	text, blank := b.line.Text, b.line.visible[b.start:b.end]
	// Spaces and comments around the placeholder stay.
	start, end := b.start, b.start
	if placeholder := strings.TrimSpace(blank); placeholder != "" {
		start += strings.Index(blank, placeholder)
		end = start + len(placeholder)
	}
	before := text[:start]
	if !strings.HasSuffix(before, " ") {
		before += " "
	}
	return Filled{b.line, strings.TrimRight(before+strings.Join(refs, separator)+text[end:], " ")}
}
