package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
)

// Kind is a type of change, by the name that it usually has in templates.
type Kind string

// The kinds of change that templates offer.
const (
	Feature       Kind = "New feature"
	BugFix        Kind = "Bug fix"
	Performance   Kind = "Performance"
	Refactoring   Kind = "Refactoring"
	Revert        Kind = "Revert"
	TestsOnly     Kind = "Tests"
	Documentation Kind = "Documentation"
	Dependencies  Kind = "Dependencies"
	Build         Kind = "Build"
	CI            Kind = "CI"
	Style         Kind = "Style"
	Chore         Kind = "Chore"
)

// kindWords gives the words by which an option names a kind, the best first.
var kindWords = map[Kind][]string{
	Feature:       {"feature features feat funcionalidad funcionalidade fonctionnalité 新功能 新機能 기능", "enhancement"},
	BugFix:        {"bug bugs bugfix bugfixes 버그 バグ修正", "fix fixes"},
	Performance:   {"performance perf optimization optimisation"},
	Refactoring:   {"refactor refactoring refactorización refatoração 重构 リファクタリング 리팩토링", "cleanup quality"},
	Revert:        {"revert reverts"},
	TestsOnly:     {"test tests testing"},
	Documentation: {"documentation docs doc documentación documentação 文档 ドキュメント 문서"},
	Dependencies:  {"dependency dependencies deps", "build", "chore maintenance"},
	Build:         {"build", "tooling chore maintenance"},
	CI:            {"ci", "build tooling infrastructure", "chore maintenance"},
	Style:         {"style formatting", "cleanup quality"},
	Chore:         {"chore chores maintenance", "cleanup"},
}

// vouching has the words of a box that makes a claim, such as "I have added tests".
const vouching = `i my we our me has have been is are was were pass passes passed passing added updated included
	written ran run tested verified reviewed checked confirmed follows followed requires required needs needed no not`

var (
	box   = pattern(`^\s*(?:(?:[-*+]|\d+[.)])\s+)?\[([ xX])\]\s+(.*)`)
	aside = pattern(`\([^)]*\)|:\w+:|(?:: | [-–—] ).*`)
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
			q.options = append(q.options, option{l, markdown.Words(strings.ToLower(aside().ReplaceAllString(label, " ")))})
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
		if o, found := q.answer(a); found {
			filled = append(filled, Filled{o.line, o.line.withMark("x")})
		}
	}
	return filled
}

func (q question) answer(a Answers) (option, bool) {
	switch {
	case q.offersKinds():
		if o, found := q.first(option.saysBreaking); found && a.Breaking {
			return o, true
		}
		for _, words := range kindWords[a.Kind] {
			if o, found := q.first(func(o option) bool { return o.names(words) }); found {
				return o, true
			}
		}
	case says(q.words, "breaking") && (a.Breaking || a.Compatible):
		_, asksYesOrNo := q.first(func(o option) bool { return o.startsWith("yes") })
		return q.first(func(o option) bool { return asksYesOrNo && o.startsWith(yesOrNo(a.Breaking)) })
	}
	return option{}, false
}

// offersKinds tells a choice of types from a checklist such as "Tests, Docs, Build".
func (q question) offersKinds() bool {
	offers := func(kind Kind) bool {
		return slices.ContainsFunc(q.options, func(o option) bool { return o.names(strings.Join(kindWords[kind], " ")) })
	}
	return offers(BugFix) && offers(Feature) || topicOf(q.words) == Type && (offers(BugFix) || offers(Feature))
}

func (q question) first(fits func(option) bool) (option, bool) {
	if i := slices.IndexFunc(q.options, fits); i >= 0 {
		return q.options[i], true
	}
	return option{}, false
}

func (o option) names(words string) bool {
	return says(o.words, words) && !says(o.words, vouching) && !o.saysBreaking() && !says(o.words, "security typo failing")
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

var yesNoBlank = pattern(`(?i)^[\s|*_-]*([\w ]+)[?:*_\s|]+(yes ?/ ?no)[\s|]*$`)

// answerYesOrNo fills a line such as "| Bug fix? | yes/no".
func answerYesOrNo(l Line, a Answers) (string, bool) {
	if l.code || !strings.Contains(l.visible, "/") {
		return "", false
	}
	m := yesNoBlank().FindStringSubmatchIndex(l.visible)
	if m == nil {
		return "", false
	}
	o := option{l, markdown.Words(strings.ToLower(l.visible[m[2]:m[3]]))}
	answer := func(yes bool) string { return l.Text[:m[4]] + yesOrNo(yes) + l.Text[m[5]:] }
	if says(o.words, "breaking breaks") {
		return answer(a.Breaking), a.Breaking || a.Compatible
	}
	for _, kind := range []Kind{BugFix, Feature} {
		if o.names(kindWords[kind][0]) {
			return answer(a.Kind == kind), a.Kind != ""
		}
	}
	return "", false
}

var kindCommand = pattern(`(?m)^[\s>]*(/kind [\w-]+)\s*$`)

// NameOf returns how to answer a heading that asks for the type of change and has
// no boxes: with one of the commands that it offers, such as "/kind bug", or in words.
func (f Form) NameOf(kind Kind) string {
	var commands []string
	for _, l := range f.assign()[Type].lines {
		if m := kindCommand().FindStringSubmatch(l.Text); m != nil {
			commands = append(commands, m[1])
		}
	}
	if commands == nil {
		return string(kind)
	}
	for _, words := range kindWords[kind] {
		for _, command := range commands {
			if (option{words: markdown.Words(command)}).names(words) {
				return command
			}
		}
	}
	return ""
}
