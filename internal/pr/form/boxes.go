package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// vouching has the words of a box that makes a claim, such as "I have added tests".
const vouching = `i my we our me has have been is are was were pass passes passed passing added updated included
	written ran run tested verified reviewed checked confirmed follows followed requires required needs needed no not`

var (
	box   = phrase.Pattern(`^\s*(?:(?:[-*+]|\d+[.)])\s+)?\[([ xX])\]\s+(.*)`)
	aside = phrase.Pattern(`\([^)]*\)|:\w+:|(?:: | [-–—] ).*`)
)

// IsBox reports whether the line is a box to tick.
func (l Line) IsBox() bool { return strings.Contains(l.visible, "]") && box().MatchString(l.visible) }

// Ticked reports whether the line is a box with a tick.
func (l Line) Ticked() bool { return l.Unticked() != l.Text }

// Unticked returns the line's text, without the tick if it is a box.
func (l Line) Unticked() string { return l.withMark(" ") }

func (l Line) withMark(mark string) string {
	if !l.IsBox() {
		return l.Text
	}
	at := box().FindStringSubmatchIndex(l.visible)[2]
	return l.Text[:at] + mark + l.Text[at+1:]
}

// An option is one of the answers that a question offers.
type option struct {
	line  Line
	words []string // of its name, without the explanation
}

// A question is a run of boxes, and the words that lead up to it.
type question struct {
	words   []string
	options []option
}

func (s section) questions() (questions []question) {
	asked, open := s.words, false
	for _, l := range s.lines[s.head:] {
		switch text := l.content(); {
		case l.IsBox():
			if !open {
				questions, open = append(questions, question{words: asked}), true
			}
			q, label := &questions[len(questions)-1], box().FindStringSubmatch(l.visible)[2]
			label = aside().ReplaceAllString(label, " ")
			q.options = append(q.options, option{l, markdown.Words(strings.ToLower(label))})
		case text != "" && !l.code && !strings.HasPrefix(l.visible, " "):
			asked, open = slices.Concat(s.words, markdown.Words(strings.ToLower(text))), false
		}
	}
	return questions
}

// tick answers the section's questions about the type of change and about breaking.
func (s section) tick(a Answers) (filled []Filled) {
	for _, q := range s.questions() {
		if slices.ContainsFunc(q.options, func(o option) bool { return o.line.Ticked() }) {
			continue
		}
		for _, o := range q.answers(a, s.wantsOneTick()) {
			filled = append(filled, Filled{o.line, o.line.withMark("x")})
		}
	}
	return filled
}

// wantsOneTick reads the instructions, which are often in a comment.
func (s section) wantsOneTick() bool {
	return slices.ContainsFunc(s.lines, func(l Line) bool {
		return !l.IsBox() && says(markdown.Words(strings.ToLower(l.Text)), "one 1 single")
	})
}

func (q question) answers(a Answers, onlyOne bool) (chosen []option) {
	if !q.offersKinds() {
		asks := says(q.words, "breaking") && q.first(func(o option) bool { return o.startsWith("yes") }) != nil
		return q.first(func(o option) bool {
			return asks && (a.Breaking || a.Compatible) && o.startsWith(yesOrNo(a.Breaking))
		})
	}
	for _, words := range kindWords[a.Kind] {
		if chosen = q.first(func(o option) bool { return o.names(words) }); chosen != nil {
			break
		}
	}
	if !a.Breaking {
		return chosen
	}
	breaking := q.first(option.saysBreaking)
	// An option such as "Refactoring (no API changes)" rules a break out.
	rulesOut := chosen != nil && says(markdown.Words(strings.ToLower(chosen[0].line.visible)), "non no not without")
	if rulesOut || chosen != nil && onlyOne && breaking != nil {
		return breaking
	}
	return append(chosen, breaking...)
}

func (s section) offersKinds() bool { return slices.ContainsFunc(s.questions(), question.offersKinds) }

// offersKinds tells a choice of types from a checklist such as "Tests, Docs, Build".
func (q question) offersKinds() bool {
	offers := func(kind Kind) bool {
		return slices.ContainsFunc(q.options, func(o option) bool {
			return o.names(strings.Join(kindWords[kind], " "))
		})
	}
	return offers(BugFix) && (offers(Feature) || offers(Documentation) || offers(Refactoring)) ||
		topicOf(q.words) == Type && (offers(BugFix) || offers(Feature))
}

// first returns the first option that fits as a list of one, or nil.
func (q question) first(fits func(option) bool) []option {
	if i := slices.IndexFunc(q.options, fits); i >= 0 {
		return []option{q.options[i]}
	}
	return nil
}

func (o option) names(words string) bool {
	return says(o.words, words) && !says(o.words, vouching) &&
		!o.saysBreaking() && !says(o.words, "security typo failing")
}

func (o option) saysBreaking() bool {
	return says(o.words, "breaking") && !says(o.words, "non "+vouching)
}

func (o option) startsWith(word string) bool {
	return len(o.words) > 0 && o.words[0] == word && !says(o.words[1:], "i we my have been")
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
