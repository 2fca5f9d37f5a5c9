package markdown

import (
	"slices"
	"strings"
)

// IndentCode makes a block of code of each paragraph that is set off by only two or
// three spaces and looks like code. That is usual in a commit message, but Markdown
// would show it as prose.
func IndentCode(text string) string {
	if !strings.Contains(text, "\n\n  ") || strings.HasPrefix(text, " ") ||
		strings.Contains(text, "```") || strings.Contains(text, "~~~") {
		return text
	}
	paragraphs, inList := strings.Split(text, "\n\n"), false
	for i, paragraph := range paragraphs {
		lines := strings.Split(paragraph, "\n")
		setOff := !slices.ContainsFunc(lines, func(line string) bool { return indentOf(line) < 2 })
		inList = inList && setOff || slices.ContainsFunc(lines, StartsItem)
		if setOff && !inList && !isIndented(paragraph) && slices.ContainsFunc(lines, looksLikeCode) {
			paragraphs[i] = "  " + strings.Join(lines, "\n  ")
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func looksLikeCode(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" &&
		(strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, ">>> ") ||
			strings.ContainsAny(line[len(line)-1:], "{};") || strings.Contains(line, " = "))
}
