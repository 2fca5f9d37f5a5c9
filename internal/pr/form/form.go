// Package form reads a pull request template as a form: which heading asks for
// what, where an answer goes, and which blanks and boxes can be filled in. It is pure.
//
//	## Test plan              a heading about the Topic Tests
//	<!-- What did you run? -->   instructions, which stay above the answer
//	                          the Place of the answer
//	- [ ] Tests pass          a box that vouches for something: never ticked
//	Fixes #                   a blank
package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Form is a template, or a body that was made from one.
type Form struct{ sections []section }

// A section is a heading and the lines up to the next one. A form's first section
// holds what stands above all headings.
type section struct {
	name  string   // in lower case, without markup
	words []string // of the name
	level int      // 1 to 6, or 0 for the first section
	head  int      // how many of the lines are the heading
	lines []Line
}

// Line is a line of a form.
type Line struct {
	Start   int    // its offset
	Text    string // without the line ending
	Section string // the name of the heading above it

	visible   string // Text with its comments blanked out
	code      bool
	inComment bool // a comment is still open at its end
}

// End returns the offset of the line's ending.
func (l Line) End() int { return l.Start + len(l.Text) }

// content returns what readers see of the line.
func (l Line) content() string { return strings.TrimSpace(l.visible) }

// boldLevel is the level of a heading whose size is that of bold text.
const boldLevel = 4

// Parse reads a form. Any text is one.
func Parse(text string) Form {
	lines := readLines(text)
	sections := []section{{}}
	for i := 0; i < len(lines); {
		s := headingAt(lines, i)
		if s.level > 0 {
			s.words = markdown.Words(strings.ToLower(decoration().ReplaceAllString(s.name, " ")))
			s.name = strings.Join(s.words, " ")
			sections = append(sections, s)
		}
		last := &sections[len(sections)-1]
		for range max(s.head, 1) {
			lines[i].Section = last.name
			last.lines = append(last.lines, lines[i])
			i++
		}
	}
	return Form{sections}
}

// Lines returns all lines in order.
func (f Form) Lines() (lines []Line) {
	for _, s := range f.sections {
		lines = append(lines, s.lines...)
	}
	return lines
}

// Prose returns the form's text without its comments and code.
func (f Form) Prose() string {
	var prose strings.Builder
	for _, l := range f.Lines() {
		if !l.code {
			prose.WriteString(l.content())
		}
		prose.WriteString("\n")
	}
	return prose.String()
}

// LevelAt returns the level of the heading above an offset, or 0.
func (f Form) LevelAt(offset int) int { return f.sectionAt(offset).level }

// TopicAt returns what the heading above an offset asks for, or "".
func (f Form) TopicAt(offset int) Topic { return topicOf(f.sectionAt(offset).words) }

func (f Form) sectionAt(offset int) (above section) {
	for _, s := range f.sections[1:] {
		if s.lines[0].Start < offset {
			above = s
		}
	}
	return above
}

func readLines(text string) (lines []Line) {
	comments := comment().FindAllStringIndex(text, -1)
	start := 0
	for visible, code := range markdown.Lines(comment().ReplaceAllStringFunc(text, markdown.Blank)) {
		l := Line{Start: start, visible: strings.TrimRight(visible, "\r\n"), code: code}
		l.Text = text[start : start+len(l.visible)]
		for len(comments) > 0 && comments[0][1] <= l.End() {
			comments = comments[1:]
		}
		l.inComment = len(comments) > 0 && comments[0][0] < l.End()
		lines, start = append(lines, l), start+len(visible)
	}
	return lines
}

var (
	comment     = phrase.Pattern(`(?s)<!--.*?-->`)
	hashHeading = phrase.Pattern(`^(#{1,6})\s+(.*)`)
	htmlHeading = phrase.Pattern(`(?i)^<h([1-6])[^>]*>(.*)`)
	// A bold heading may be followed by a note: **Why** *(optional)*:
	boldHeading = phrase.Pattern(`(?i)^(?:\d\. |[^\w\s*>|<-]+ )?` +
		`(?:\*\*|__|<b>|<strong>)(.+?)(?:\*\*|__|</b>|</strong>)(.*)`)
	// decoration is what a heading holds besides its name: tags, emoji codes, notes and link targets.
	decoration = phrase.Pattern(`</?\w[^>]*>|:\w+:|\([^)]*\)`)
)

// headingAt returns the section that a line starts, or one of level 0.
func headingAt(lines []Line, i int) section {
	text := lines[i].content()
	if text == "" || lines[i].code {
		return section{}
	}
	if m := hashHeading().FindStringSubmatch(text); m != nil {
		return section{name: m[2], level: len(m[1]), head: 1}
	}
	if m := htmlHeading().FindStringSubmatch(text); m != nil {
		return section{name: m[2], level: int(m[1][0] - '0'), head: 1}
	}
	startsParagraph := i == 0 || lines[i-1].content() == ""
	if i+1 < len(lines) && startsParagraph && !markdown.StartsItem(text) && markdown.IsRule(lines[i+1].visible) {
		if level := strings.IndexByte("=-", lines[i+1].content()[0]) + 1; level > 0 {
			return section{name: text, level: level, head: 2}
		}
	}
	if m := boldHeading().FindStringSubmatch(text); m != nil && isNote(m[1], m[2]) {
		return section{name: m[1], level: boldLevel, head: 1}
	}
	if name, isLabel := strings.CutSuffix(text, ":"); isLabel && !markdown.StartsItem(text) && isLabelHeading(name) {
		return section{name: name, level: boldLevel, head: 1}
	}
	return section{}
}

// isNote tells what follows a bold heading from the rest of a sentence that starts
// in bold, and a heading from a bold instruction.
func isNote(bold, rest string) bool {
	if says(markdown.Words(strings.ToLower(bold)), "note warning important") && len(strings.Fields(bold)) == 1 {
		return false
	}
	rest = strings.TrimSpace(rest)
	if rest == "" {
		return !strings.HasSuffix(bold, ".") && !strings.HasSuffix(bold, "!")
	}
	return strings.ContainsAny(bold[len(bold)-1:], ":?") || strings.IndexAny(rest, ":?(*_[<&-–—") == 0
}

// isLabelHeading accepts "Description:" and "Test plan:", and not the end of a sentence.
func isLabelHeading(name string) bool {
	length := len(strings.Fields(name))
	return length == 1 ||
		length > 1 && length <= 3 && name[0] < 'a' && topicOf(markdown.Words(strings.ToLower(name))) != ""
}

// says reports whether words has one of those in a list with spaces between them.
func says(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return phrase.IsOneOf(word, list) })
}
