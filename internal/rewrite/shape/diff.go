package shape

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	// markLines are searched, at the top of a file, for a sign that a tool wrote it.
	markLines = 5
	// maxToolLines is the longest hunk of a lock file, or of generated or vendored code, that is shown.
	maxToolLines = 20
)

// Diff shows the hunk, with the numbers by which a plan names its lines:
//
//	@@ -3 +3 @@ func main() {
//	 unchanged
//	1-removed
//	2+added
func (h *Hunk) Diff() string {
	s := h.step
	if len(h.edits) == 0 {
		return s.describe()
	}
	var b strings.Builder
	first, shown := h.edits[0], h.shown()
	at := shown.Start
	if s.Old.Exists() {
		fmt.Fprintf(&b, "@@ -%d +%d @@%s\n", at+1, at+1+first.New.Start-first.Old.Start, h.heading())
	} else {
		b.WriteString("new " + kindOf(s.New.Mode) + "\n")
	}
	if count := h.end - h.first; count > maxToolLines && h.Generated() {
		return b.String() + "(" + phrase.Count(count, "changed line") + " from a tool, not shown)"
	}
	show := func(text linediff.Text, parts []int, span linediff.Span, sign string) {
		for line := span.Start; line < span.End; line++ {
			if parts[line] == noPart {
				b.WriteString(" " + text[line].Text)
			} else {
				fmt.Fprintf(&b, "%d%s%s", parts[line]-h.first+1, sign, text[line].Text)
			}
			if text[line].IsOpen() {
				b.WriteString("\n\\ no final newline\n")
			}
		}
	}
	for _, e := range h.edits {
		show(s.before, s.removed, linediff.Span{Start: at, End: e.Old.End}, "-")
		show(s.after, s.added, e.New, "+")
		at = e.Old.End
	}
	show(s.before, s.removed, linediff.Span{Start: at, End: shown.End}, "-")
	return strings.TrimSuffix(b.String(), "\n")
}

// Generated reports whether the hunk has lines of a lock file, or of generated or vendored code.
func (h *Hunk) Generated() bool {
	s := h.step
	says := func(l linediff.Line) bool { return classify.SaysGenerated(l.Text) }
	return len(h.edits) > 0 &&
		(classify.KindOf(s.Path).MadeByTool() || slices.ContainsFunc(s.after[:min(len(s.after), markLines)], says))
}

// describe says what happens to the file, apart from its lines.
func (s *step) describe() string {
	switch {
	case !s.New.Exists():
		return "deleted " + kindOf(s.Old.Mode)
	case !s.Old.Exists() && !s.whole:
		return "new empty " + kindOf(s.New.Mode)
	case !s.Old.Exists():
		return "new " + kindOf(s.New.Mode) + ", taken whole"
	}
	var facts []string
	if s.renames() {
		facts = append(facts, "renamed from "+s.oldPath)
	}
	if s.changesMode() {
		facts = append(facts, kindOf(s.Old.Mode)+" becomes "+kindOf(s.New.Mode))
	}
	if s.whole && s.Old.ID != s.New.ID {
		facts = append(facts, "changed "+kindOf(s.New.Mode)+", taken whole")
	}
	return strings.Join(facts, "; ")
}

func kindOf(mode filemode.FileMode) string {
	switch mode {
	case filemode.Executable:
		return "executable file"
	case filemode.Symlink:
		return "link"
	case filemode.Submodule:
		return "submodule"
	}
	return "file"
}
