package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

func cutNote(d forge.Dialect) string {
	return fmt.Sprintf("the body was cut to %s's limit of %d bytes; its last line says how much was left out",
		d.Name, d.MaxBody)
}

// fit returns text within room bytes, and whether that took a cut. A cut text
// ends with the closing keywords that it lost, and a line on what is missing.
func fit(text sanitize.Body, room int, d forge.Dialect) (sanitize.Body, bool) {
	if len(text.String()) <= room {
		return text, false
	}
	closing, _ := sortIssues(escaperFor(d).closing.findIssues(text.String()))
	for limit := room; ; {
		head, rest := text.Cut(max(limit, 0))
		ending := trusted(cutEnding(head.String(), rest, closing, d))
		fitted := sanitize.Join(head, ending)
		if len(fitted.String()) <= room {
			return fitted, true
		}
		if head.String() == "" {
			fitted, _ = ending.Cut(room)
			return fitted, true
		}
		limit = min(len(head.String())-1, room-len(ending.String())-len("\n\n"))
	}
}

func cutEnding(head, rest string, closing []issue, d forge.Dialect) string {
	// A <details> left open would fold away all that follows.
	folds := strings.Count(head, "<details") - strings.Count(head, "</details>")
	ending := strings.Repeat("</details>\n\n", min(max(folds, 0), 8))

	kept := map[issue]bool{}
	for _, i := range escaperFor(d).closing.findIssues(head) {
		kept[i] = true
	}
	if lost := slices.DeleteFunc(slices.Clone(closing), func(i issue) bool { return kept[i] }); len(lost) > 0 {
		ending += strings.Join(names(lost), "\n") + "\n\n"
	}
	return ending + fmt.Sprintf("_Left out to fit %s's limit: the last %d characters of this text._",
		d.Name, len([]rune(rest)))
}
