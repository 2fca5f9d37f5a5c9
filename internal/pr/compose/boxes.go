package compose

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// box matches a task list item in three parts: up to its mark, the mark, its label.
var box = phrase.Pattern(`(?m)^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[)([ xX])(\][ \t][^\r\n]*)`)

func untick(text string) string {
	return box().ReplaceAllString(text, "${1} ${3}")
}

// carryTicks ticks the boxes in text that were ticked in old. Boxes are told by
// their labels, and those with the same label by their order.
func carryTicks(old, text string) string {
	marks := map[string][]string{}
	for _, match := range box().FindAllStringSubmatch(old, -1) {
		label := strings.TrimSpace(match[3])
		marks[label] = append(marks[label], match[2])
	}
	return box().ReplaceAllStringFunc(text, func(item string) string {
		match := box().FindStringSubmatch(item)
		label, mark := strings.TrimSpace(match[3]), match[2]
		if earlier := marks[label]; len(earlier) > 0 {
			if marks[label] = earlier[1:]; mark == " " {
				mark = earlier[0]
			}
		}
		return match[1] + mark + match[3]
	})
}
