package form

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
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

var yesNoBlank = phrase.Pattern(`(?i)^[\s|*_-]*([\w :]+)(?:[?:*_\s|]+(yes ?/ ?no)|\?\s*\| ?())[\s|]*$`)

// answerYesOrNo fills a line such as "| Bug fix? | yes/no", or one whose cell is empty.
func answerYesOrNo(l Line, a Answers) (string, bool) {
	if l.code || !strings.Contains(l.visible, "/") && !isRow(l) {
		return "", false
	}
	m := yesNoBlank().FindStringSubmatchIndex(l.visible)
	if m == nil {
		return "", false
	}
	o := option{l, markdown.Words(strings.ToLower(l.visible[m[2]:m[3]]))}
	start, end := max(m[4], m[6]), max(m[5], m[7])
	answer := func(yes bool) string { return l.Text[:start] + yesOrNo(yes) + l.Text[end:] }
	if says(o.words, "breaking breaks") {
		return answer(a.Breaking), a.Breaking || a.Compatible
	}
	for _, kind := range []Kind{BugFix, Feature} {
		if o.names(kindWords[kind][0]) {
			return answer(a.Kind == kind || kind == BugFix && a.AlsoFixes), a.Kind != ""
		}
	}
	return "", false
}

var kindCommand = phrase.Pattern(`(?m)^[\s>]*(/kind [\w-]+)\s*$`)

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

// AsksWhetherBreaking reports whether the heading about breaking changes is a
// question with no boxes, which "No" would answer.
func (f Form) AsksWhetherBreaking() bool {
	s := f.assign()[Breaking]
	return says(s.words[:min(len(s.words), 1)], "does is are any do will") && !slices.ContainsFunc(s.lines, isOption)
}
