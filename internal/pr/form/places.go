package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Place is where an answer goes: in place of the bytes from Start to End, which
// are a placeholder such as an empty list, or none. Both are ends of lines, or 0.
type Place struct{ Start, End int }

// Places returns where each topic that the form asks about is answered. There is
// always a place for the Description: at the top, if no heading fits.
func (f Form) Places() map[Topic]Place {
	places := map[Topic]Place{}
	for topic, s := range f.assign() {
		switch {
		case s.level == 0:
			places[topic] = f.top()
		case topic == Type && slices.ContainsFunc(s.lines, isOption):
			// It is answered by a tick.
		case topic == Breaking:
			places[topic] = s.place(Line.IsBox) // The notes go below a Yes and a No.
		default:
			places[topic] = s.place(func(Line) bool { return false })
		}
	}
	return places
}

// top is above everything but a table of questions that opens the form. A placeholder there is replaced.
func (f Form) top() Place {
	first := f.sections[0]
	opening := slices.IndexFunc(first.lines, func(l Line) bool { return l.content() != "" })
	if opening >= 0 && (isRow(first.lines[opening]) || isPlaceholder(first.lines[opening])) {
		return first.place(isRow)
	}
	return Place{}
}

// place goes past the heading, its instructions and the lines that skip accepts.
func (s section) place(skip func(Line) bool) Place {
	var p Place
	rest := s.lines
	for ; len(rest) > 0; rest = rest[1:] {
		l, isHeading := rest[0], len(s.lines)-len(rest) < s.head
		fence := l.code && !l.IsBox() && slices.ContainsFunc(s.lines, func(l Line) bool { return l.code && skip(l) })
		if !isHeading && !skip(l) && !fence && !isInstruction(rest) {
			break
		}
		if strings.TrimSpace(l.Text) != "" && !l.inComment {
			p = Place{l.End(), l.End()}
		}
	}
	for _, l := range rest {
		if l.inComment || !isPlaceholder(l) {
			break
		}
		p.End = l.End()
	}
	return p
}

// isInstruction reports whether the first line tells the author what to write,
// rather than being the next thing to fill in.
func isInstruction(lines []Line) bool {
	l := lines[0]
	text := l.content()
	switch {
	case text == "" || strings.HasPrefix(text, ">"):
		return true
	case l.code, markdown.StartsItem(text), markdown.IsRule(text),
		l.IsBox(), isRow(l), isPlaceholder(l), text[0] == '<', hasBlank(l):
		return false
	}
	// A line with a colon belongs to the list that it introduces.
	next := slices.IndexFunc(lines[1:], func(l Line) bool { return l.content() != "" })
	return !strings.HasSuffix(text, ":") || next < 0 || isPlaceholder(lines[1+next]) || !isOption(lines[1+next])
}

var placeholder = phrase.Pattern(`(?i)^(?:(?:[-*+]|\d[.)])\s*)?(?:|\.\.\.|…|#|n/a|tbd|todo|%\{\w*commit\w*\}|` +
	`(?:write|type) here|[\w ]{1,20}: \.\.\.|\[?(?:change|item|step|point) (?:\d|one|two|three)\]?|` +
	`\[(?:add|describe|explain|list|provide|insert|brief|your) [^\]]*\]|.{0,60}\[replace me\])$`)

// isPlaceholder recognises a line that only holds the place of an answer, such as
// "- Change 1", or "%{all_commits}", which only a forge's web form expands.
func isPlaceholder(l Line) bool {
	return l.content() != "" && !l.code && l.visible == l.Text && placeholder().MatchString(l.content())
}

func isRow(l Line) bool { return strings.HasPrefix(l.content(), "|") }

func isOption(l Line) bool { return l.IsBox() || markdown.StartsItem(l.visible) && !isPlaceholder(l) }
