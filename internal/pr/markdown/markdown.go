// Package markdown reads Markdown line by line, which is enough to tell prose
// from code and lists. It is never used for escaping: package sanitize does that.
package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// Lines yields each line with its ending, and whether it is in a block of code.
func Lines(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		fence, mayIndent, inList := "", true, false
		for line := range strings.Lines(text) {
			content := strings.TrimSpace(line)
			code := true
			switch {
			case fence != "":
				if strings.HasPrefix(content, fence) && strings.Trim(content, fence[:1]) == "" {
					fence = ""
				}
			case isIndented(line) && mayIndent && !inList && content != "":
			case opensFence(content):
				fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
			default:
				code = false
				inList = StartsItem(line) || inList && (content == "" || line[0] == ' ' || line[0] == '\t')
			}
			mayIndent = code || content == ""
			if !yield(line, code) {
				return
			}
		}
	}
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
}

func opensFence(line string) bool {
	return strings.HasPrefix(line, "~~~") ||
		strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

// StartsItem reports whether line starts an item of a list.
func StartsItem(line string) bool {
	line = strings.TrimLeft(line, " \t0123456789")
	return len(line) > 1 && strings.Contains("-*+.)", line[:1]) && line[1] == ' '
}

// IsRule reports whether line is a horizontal rule, or underlines a heading.
func IsRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.Contains("-=*_", line[:1]) && strings.Trim(line, line[:1]) == ""
}

// TrimBlankLines keeps the indentation of the first line, which may make it code.
func TrimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\r\n")
	indent := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[strings.LastIndexByte(text[:indent], '\n')+1:]
}

// Blank turns text into spaces and keeps its line endings, so that what follows
// it keeps its offset.
func Blank(text string) string {
	blank := []byte(text)
	for i, c := range blank {
		if c != '\n' && c != '\r' {
			blank[i] = ' '
		}
	}
	return string(blank)
}

// Words returns the words of text, without punctuation, markup or emoji.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, "\ufe0f", ""), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N)
	})
}
