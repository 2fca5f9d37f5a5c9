package compose

import (
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/sanitize"
)

// StackEntry is one branch of a stack.
type StackEntry struct {
	// Ref is the reference to its pull request, such as "#12", or empty if it has none yet.
	Ref     string
	Branch  string
	Current bool // the text is this branch's
}

// WithStack returns the text with a list of the stack, given bottom first, at the
// end of its body. Fewer than two entries remove the list. A text that never got a
// stack keeps the list that an open pull request has.
func (t Text) WithStack(entries []StackEntry) Text {
	var list strings.Builder
	if len(entries) > 1 {
		list.WriteString("**Stack**, to be merged in this order:\n\n")
		for i, e := range entries {
			entry := strings.TrimSpace(t.escape.line(e.Ref) + " " + sanitize.Code(e.Branch))
			if e.Current {
				entry += " ← **this " + t.dialect.Noun + "**"
			}
			fmt.Fprintf(&list, "%d. %s\n", i+1, entry)
		}
	}
	t.stack = new(markPart(stackPart, trusted(defuseMarkers(strings.TrimSpace(list.String())))))
	body, _ := t.page.body(t.dialect, len(t.stack.String()))
	t.Body = trusted(withStack(forge.BodyOf(body), *t.stack).String())
	return t
}

// stackFor returns the part that an update of body is to have.
func (t Text) stackFor(body string) sanitize.Body {
	if t.stack != nil {
		return *t.stack
	}
	old, _ := findPart(body, stackPart)
	return trusted(body[old.start:old.end])
}

// withStack leaves the body alone if its list already says the same.
func withStack(body forge.Body, stack sanitize.Body) forge.Body {
	old, _ := findPart(body.String(), stackPart)
	if next, _ := findPart(stack.String(), stackPart); next.digest == old.digest {
		return body
	}
	return putPart(body, stackPart, stack, form.Place{})
}
