package forgetest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var quickAction = regexp.MustCompile(
	`(?i)^/(approve|assign|assign_reviewer|close|draft|label|merge|ready|rebase|request_review|target_branch)` +
		`(?: (.*)|\s*)$`)

// QuickActions returns the commands that GitLab would run for a text, and the text without them.
// A command starts a line of a top-level paragraph.
func QuickActions(markdown string) (commands []string, rest string) {
	markdown = strings.ReplaceAll(markdown, "\r", "")
	live := map[int]bool{}
	document := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown)))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		for i := 0; block.Kind() == ast.KindParagraph && i < block.Lines().Len(); i++ {
			live[block.Lines().At(i).Start] = true
		}
	}
	var kept strings.Builder
	at := 0
	for line := range strings.Lines(markdown) {
		if command := strings.TrimSuffix(line, "\n"); live[at] && quickAction.MatchString(command) {
			commands = append(commands, command)
		} else {
			kept.WriteString(line)
		}
		at += len(line)
	}
	return commands, strings.TrimRight(kept.String(), " \t\n")
}

// runQuickActions records each command, carries out a few, and returns the text that GitLab stores.
func (c *call) runQuickActions(markdown string) string {
	commands, rest := QuickActions(markdown)
	p := c.pull
	p.Commands = slices.Concat(p.Commands, commands)
	for _, command := range commands {
		parts := quickAction.FindStringSubmatch(command)
		names := strings.Fields(strings.NewReplacer("~", "", "@", "").Replace(parts[2]))
		switch strings.ToLower(parts[1]) {
		case "close":
			p.Closed = true
		case "label":
			c.addGitLabLabels(names)
		case "request_review":
			p.Reviewers = union(p.Reviewers, names)
		}
	}
	return rest
}
