package compose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/form"
)

// A blank is a line of the template that we fill in, such as "Fixes #" or a box.
// Markers cannot go around it, since it may be in a table or a code fence. So the
// stamp records the line's id as the template has it, and as we left it:
//
//	filled=1a2b3c4d:5e6f7a8b        "Fixes #" became "Fixes #12"
//
// If a later run finds no line with the second id, someone has changed it.

// A lineID is a digest of a line and of the heading above it.
type lineID string

// blanks is how a form is to be filled in.
type blanks struct {
	filled map[lineID]lineID // from the template's line to the one with our answer
	texts  map[lineID]string // of the lines with and without answers
}

// identify returns the lines of a form by their ids. Boxes with the same label
// under one heading are told apart by their order.
func identify(f form.Form) map[lineID]form.Line {
	lines, seen := map[lineID]form.Line{}, map[[2]string]int{}
	for _, l := range f.Lines() {
		if strings.TrimSpace(l.Text) != "" {
			label := [2]string{l.Section, strings.TrimSpace(l.Unticked())}
			lines[idOf(l.Section, l.Text, seen[label])] = l
			seen[label]++
		}
	}
	return lines
}

func idOf(section, text string, nth int) lineID {
	return lineID(digest(fmt.Sprintf("%s\n%d\n%s", section, nth, text)))
}

// blanksOfTemplate fills a template in.
func blanksOfTemplate(template string, answers form.Answers) blanks {
	empty := form.Parse(template)
	lastFirst := func(a, b form.Filled) int { return b.Start - a.Start }
	filled := slices.SortedFunc(slices.Values(empty.Fill(answers)), lastFirst)
	for _, f := range filled {
		if trusted(f.Answer).String() == f.Answer { // Otherwise it depends on the lines around it.
			template = template[:f.Start] + f.Answer + template[f.End():]
		}
	}
	full := form.Parse(template)
	b := blanks{filled: map[lineID]lineID{}, texts: textsOf(empty, full)}
	before, after := idsInOrder(empty), idsInOrder(full)
	for i := range min(len(before), len(after)) {
		if b.texts[before[i]] != b.texts[after[i]] {
			b.filled[before[i]] = after[i]
		}
	}
	return b
}

// blanksOfDraft reads how a draft was filled in.
func blanksOfDraft(body string, s stamp) blanks {
	return blanks{filled: parseFilled(s.filled), texts: textsOf(outline(body))}
}

func textsOf(forms ...form.Form) map[lineID]string {
	texts := map[lineID]string{}
	for _, f := range forms {
		for id, l := range identify(f) {
			texts[id] = l.Text
		}
	}
	return texts
}

func idsInOrder(f form.Form) []lineID {
	lines := identify(f)
	return slices.SortedFunc(maps.Keys(lines), func(a, b lineID) int { return lines[a].Start - lines[b].Start })
}

// apply fills in the blanks of a body, and empties those that no longer have an
// answer. A line that someone has changed stays, and so do all the boxes of a
// section in which someone has ticked or cleared one.
func (b blanks) apply(body forge.Body, s *stamp) forge.Body {
	written := parseFilled(s.filled)
	if maps.Equal(written, b.filled) {
		return body
	}
	lines := identify(outline(body.String()))
	answered := answeredByHand(lines, written)
	type edit struct {
		form.Line
		answer string
	}
	var edits []edit
	ids := slices.Concat(slices.Collect(maps.Keys(written)), slices.Collect(maps.Keys(b.filled)))
	slices.Sort(ids)
	for _, blank := range slices.Compact(ids) {
		have, want := orSelf(written, blank), orSelf(b.filled, blank)
		l, present := lines[have]
		answer, known := b.texts[want]
		if have == want || !present || !known || answered[l.Section] && l.IsBox() {
			continue
		}
		if edits, written[blank] = append(edits, edit{l, answer}), want; want == blank {
			delete(written, blank)
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return b.Start - a.Start })
	for _, e := range edits {
		body = body.ReplaceLine(e.Start, e.End(), trusted(e.answer))
	}
	s.filled = formatFilled(written)
	return body
}

// answeredByHand returns the sections whose ticks are not just ours.
func answeredByHand(lines map[lineID]form.Line, written map[lineID]lineID) map[string]bool {
	ours := slices.Collect(maps.Values(written))
	sections := map[string]bool{}
	for id, l := range lines {
		_, cleared := written[id]
		if l.Ticked() && !slices.Contains(ours, id) || cleared && l.IsBox() {
			sections[l.Section] = true
		}
	}
	return sections
}

// issuesSettled returns the issues that need no line of ours: those that the text
// around ours states, and those that someone has taken out of a blank or reworded there.
func (b blanks) issuesSettled(theirs form.Form, s stamp, closing closingWords) []issue {
	stated := closing.findIssues(theirs.Prose())
	settled := slices.Clone(stated)
	for _, id := range parseFilled(s.filled) {
		settled = append(settled, closing.findIssues(b.texts[id])...)
	}
	for _, id := range b.filled {
		for _, wanted := range closing.findIssues(b.texts[id]) {
			if slices.ContainsFunc(stated, func(i issue) bool { return i.ref == wanted.ref }) {
				settled = append(settled, wanted)
			}
		}
	}
	return settled
}

func orSelf(filled map[lineID]lineID, blank lineID) lineID {
	if id, ok := filled[blank]; ok {
		return id
	}
	return blank
}

func parseFilled(field string) map[lineID]lineID {
	filled := map[lineID]lineID{}
	for pair := range strings.SplitSeq(field, ",") {
		if blank, answer, ok := strings.Cut(pair, ":"); ok {
			filled[lineID(blank)] = lineID(answer)
		}
	}
	return filled
}

func formatFilled(filled map[lineID]lineID) string {
	var pairs []string
	for _, blank := range slices.Sorted(maps.Keys(filled)) {
		pairs = append(pairs, string(blank+":"+filled[blank]))
	}
	return strings.Join(pairs, ",")
}
