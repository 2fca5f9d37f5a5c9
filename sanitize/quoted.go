package sanitize

import (
	"strings"
)

// Quoted escapes someone else's text, such as a commit message, for use as
// blocks of Markdown. Its lists, tables, code and web links render as written.
// It can hold no HTML, image, mention, quick action, heading or other link, and
// leaves nothing open. Put it after a blank line that does not follow a list, and do not indent it.
//
// Text with more nesting or brackets than [NewBody] takes comes back as one code block.
func Quoted(text string) string {
	text = visible(text)
	escaped, err := escape(text, quoted)
	if err != nil {
		return fenced(text)
	}
	return escaped
}

// Inline is [Quoted] for text that has to stay one line of a paragraph or list
// item, such as a commit subject. For a table cell, pass the result to [Cell].
func Inline(text string) string {
	line := oneLine(text)
	if at := containerMark(line); at >= 0 {
		line = line[:at] + `\` + line[at:]
	}
	// A last backslash would escape whatever is put after the line.
	if (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
		line += `\`
	}
	if escaped, err := escapeUntilStable(line, quoted); err == nil && !strings.Contains(escaped, "\n") {
		return escaped
	}
	return literal(oneLine(text))
}

// Code returns a name or path as a code span. Put white space before it.
func Code(text string) string {
	line := oneLine(text)
	switch {
	case line == "" || strings.Contains(line, "``"):
		return literal(line)
	case strings.Contains(line, "`"):
		return "`` " + line + " ``"
	}
	return "`" + line + "`"
}

// Cell keeps the result of [Inline] or [Code] inside one cell of a table.
func Cell(markdown string) string {
	return strings.ReplaceAll(strings.ReplaceAll(markdown, `\|`, "|"), "|", `\|`)
}

// containerMark returns the index of the character that would make line a
// quote, a list item, a task or a code fence, or -1.
func containerMark(line string) int {
	if strings.HasPrefix(line, ">") || strings.HasPrefix(line, "~~~") {
		return 0
	}
	if strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`") {
		return 0
	}
	word, _, _ := strings.Cut(line, " ")
	if strings.EqualFold(word, "[x]") || strings.HasPrefix(line, "[ ]") {
		return 0
	}
	mark := strings.TrimLeft(word, "0123456789")
	isBullet := mark == word && strings.Contains("-+*", mark)
	isNumber := mark != word && strings.Contains(".)", mark)
	if len(mark) == 1 && (isBullet || isNumber) {
		return len(word) - 1
	}
	return -1
}

// literal switches off all the Markdown in a line.
func literal(line string) string {
	var out strings.Builder
	for _, r := range line {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '`':
			out.WriteString(backtick)
		case r == '@':
			out.WriteString("@" + zeroWidthSpace)
		case strings.ContainsRune(`\[]()!&*_~#>+-=.:/`, r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// fenced returns text as a code block.
func fenced(text string) string {
	// cmark counts at most 255 characters of a fence, so no fence is safe from
	// a run that long unless the run is broken.
	const longest = 200
	text = strings.ReplaceAll(text, strings.Repeat("`", longest), strings.Repeat("`", longest)+zeroWidthSpace)
	length := 3
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	fence := strings.Repeat("`", length)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
