package compose

import (
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git/object"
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

// A stacked pull request's stamp names the last commit of its parent that it has.
// Another clone, such as a workflow's, has no other way to tell the branch's own
// commits once the parent has been rewritten or squashed.
const forkLength = 12

// WithFork returns the text with that commit in its stamp, or with none if fork is
// empty. It comes before [Text.WithStack].
func (t Text) WithFork(fork object.ID) Text {
	t.page.stamp.fork = string(fork[:min(len(fork), forkLength)])
	t.Body, _ = t.page.body(t.dialect, 0)
	return t
}

// ForkAmong returns the one of the commits that a body's stamp names, or "".
func ForkAmong(body forge.Body, commits []object.ID) object.ID {
	b, _ := findBlock(body.String())
	for _, id := range commits {
		if len(b.stamp.fork) == forkLength && strings.HasPrefix(string(id), b.stamp.fork) {
			return id
		}
	}
	return ""
}
