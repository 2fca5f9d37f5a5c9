package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/sanitize"
)

// MaxBody is GitHub's limit on a body. GitHub counts characters in some places
// and bytes in others; this many bytes are safe in all.
const MaxBody = 65536

const cutNote = "the body was cut to GitHub's limit of 65,536 characters; its last line says how much was left out"

// fit returns text within room bytes, and whether that took a cut. A cut text
// ends with the closing keywords that it lost, and a line on what is missing.
func fit(text sanitize.Body, room int) (sanitize.Body, bool) {
	if len(text.String()) <= room {
		return text, false
	}
	closing, _ := sortIssues(findIssues(text.String()))
	for limit := room; ; {
		head, rest := text.Cut(max(limit, 0))
		ending := trusted(cutEnding(head.String(), rest, closing))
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

func cutEnding(head, rest string, closing []issue) string {
	// A <details> left open would fold away all that follows.
	folds := strings.Count(head, "<details") - strings.Count(head, "</details>")
	ending := strings.Repeat("</details>\n\n", min(max(folds, 0), 8))

	kept := map[issue]bool{}
	for _, i := range findIssues(head) {
		kept[i] = true
	}
	if lost := slices.DeleteFunc(slices.Clone(closing), func(i issue) bool { return kept[i] }); len(lost) > 0 {
		ending += strings.Join(names(lost), "\n") + "\n\n"
	}
	return ending + fmt.Sprintf("_Left out to fit GitHub's limit: the last %d characters of this text._", len([]rune(rest)))
}

// trusted makes a Body of text that is known to be within the limits of escaping:
// our own words, or what has been escaped before. Failing that, it is quoted.
func trusted(markdown string) sanitize.Body {
	body, err := sanitize.NewBody(markdown)
	if err != nil {
		body, _ = sanitize.NewBody(sanitize.Quoted(clip(markdown, MaxBody)))
	}
	return body
}
