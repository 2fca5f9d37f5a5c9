package compose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/git-zerg/git-zerg/sanitize"
)

// A place is where our text goes in a repository's template.
type place struct {
	before, after string
	level         int // of the heading above it, or 0
}

// placeIn finds the heading that fits best, and goes past the comments and
// instructions under it. With no such heading, our text comes first.
func placeIn(template string) (place, error) {
	escaped, err := sanitize.NewBody(template)
	source := escaped.String()
	if source == "" {
		return place{}, err
	}
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader([]byte(source)))
	var best ast.Node
	var level, bestFit int
	for node := blocks.FirstChild(); node != nil; node = node.NextSibling() {
		name, depth := headingOf(node, source)
		if fit := fitOf(name); fit > bestFit {
			best, level, bestFit = node, depth, fit
		}
	}
	if best == nil {
		return place{after: source}, nil
	}
	at := len(source)
	for node := best.NextSibling(); node != nil; node = node.NextSibling() {
		if !isInstruction(node, source) {
			at = startOf(node, source)
			break
		}
	}
	return place{source[:at], source[at:], level}, nil
}

// asides matches what a heading holds besides its name: a comment, or an emoji's code.
var asides = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!--.*?(?:-->|$)|:\w+:`) })

// headingOf returns the text of a heading, or of a line that serves as one: a bold
// one, or a word and a colon.
func headingOf(node ast.Node, source string) (name string, level int) {
	line := strings.TrimSpace(asides().ReplaceAllString(firstLine(node, source), ""))
	if heading, ok := node.(*ast.Heading); ok {
		return line, heading.Level
	}
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimRight(line, ":?"), "**")
	label := strings.HasSuffix(line, ":") && !strings.Contains(line, " ")
	if node.Kind() == ast.KindParagraph && (bold || label) {
		return line, 0
	}
	return "", 0
}

// fitOf scores a heading as the place for a description: 0 if it asks for
// something else, and most if it asks for just that.
func fitOf(heading string) int {
	words := splitWords(strings.ToLower(heading))
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case has("type kind checklist test tests tested testing screenshots breaking release changelog facing reviewer reviewers current"):
		return 0
	case has(describing) && !namesAnotherSubject(words):
		return 4
	case has("what changes change changed"):
		return 3
	case has("why motivation purpose context rationale about details background problem solution"):
		return 2
	case has(describing):
		return 1
	}
	return 0
}

// describing lists "summary" and "description" in the usual languages of templates.
const describing = `summary description describe overview beschreibung zusammenfassung descripción resumen
	descrição resumo résumé descrizione описание 概要 説明 描述 说明 摘要 概述 개요 설명 요약`

// namesAnotherSubject tells "Risk summary" and "Description of the issue" from
// "Short summary" and "Describe your changes".
func namesAnotherSubject(words []string) bool {
	const ours = describing + ` a an the of your this in and or please provide write add required optional
		short brief briefly detailed detail general high level pr pull request commit change changes proposed
		what why it does you have made motivation context`
	known := strings.Fields(ours)
	return slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(known, word) && strings.Trim(word, "0123456789\ufe0f") != ""
	})
}

// isInstruction reports whether node tells the author what to write, rather than
// being the next thing to fill in.
func isInstruction(node ast.Node, source string) bool {
	line := firstLine(node, source)
	if node.Kind() == ast.KindHTMLBlock {
		return strings.HasPrefix(line, "<!--")
	}
	word, _, _ := strings.Cut(line, " ")
	name, _ := headingOf(node, source)
	return node.Kind() == ast.KindBlockquote || node.Kind() == ast.KindParagraph && name == "" &&
		closingKeywords[bare(word)] == "" && !leadsList(node, line)
}

func leadsList(node ast.Node, line string) bool {
	next := node.NextSibling()
	return next != nil && next.Kind() == ast.KindList && strings.HasSuffix(line, ":")
}

// startOf returns the offset of the line that a top-level block starts on.
func startOf(node ast.Node, source string) int {
	at := node.Pos()
	if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
		at = node.Lines().At(0).Start // An underlined heading has its underline's position.
	}
	return strings.LastIndexByte(source[:min(max(at, 0), len(source))], '\n') + 1
}

func firstLine(node ast.Node, source string) string {
	line, _, _ := strings.Cut(source[startOf(node, source):], "\n")
	return strings.TrimSpace(line)
}
