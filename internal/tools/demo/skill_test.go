package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/git-zerg/git-zerg/internal/skill"
)

func TestSkillIsOnePageInTheAgentSkillsFormat(t *testing.T) {
	t.Parallel()
	page := skill.Page()
	parts := strings.SplitN(page, "---\n", 3)
	if len(parts) != 3 || parts[0] != "" {
		t.Fatal("the page does not start with front matter")
	}
	var front struct{ Name, Description string }
	decoder := yaml.NewDecoder(strings.NewReader(parts[1]))
	decoder.KnownFields(true)
	if err := decoder.Decode(&front); err != nil {
		t.Fatal(err)
	}
	if front.Name != "git-zerg" {
		t.Errorf("the name %q is not that of the skill's folder", front.Name)
	}
	if n := len(front.Description); n == 0 || n > 1024 {
		t.Errorf("the description has %d bytes, and may have 1 to 1024", n)
	}
	if lines := strings.Count(page, "\n"); lines > 80 || len(page) > 4000 {
		t.Errorf("%d lines and %d bytes are more than a page", lines, len(page))
	}
}

// skillStep is one command of the skill, with what happens before it and what it must give.
type skillStep struct {
	command, before string
	exit            int
	want            []string
}

var skillSteps = []skillStep{
	{
		command: "new", want: []string{`"switchedTo":"my-branch"`},
		before: `mkdir parse docs; echo 'def parse(): pass' >parse/feed.py; echo 'parse()' >main.py
			echo '# Parsing' >docs/parse.md; echo 'Feeds are parsed.' >>README.md`,
	},
	{command: "changes", want: []string{`"id":"h1","path":"README.md"`}},
	{command: "shape", want: []string{`"subject":"Add the parser"`, `"subject":"Use the parser"`}},
	{
		command: "sync", before: baseMoves, exit: 3,
		want: []string{`"ours":"Feeds are parsed.\n"`, `"theirs":"Times are in UTC.\n"`},
	},
	{
		command: "continue", before: `grep -v '^[<=>]' README.md >merged; mv merged README.md`,
		want: []string{`"state":"moved"`},
	},
	{command: "pr", want: []string{`"outcome":"created"`}},
	{
		command: "review", before: `colleague comment 1 parse/feed.py:1 'Return the tides.'`,
		want: []string{`"body":"Return the tides."`, "README.md has no link to docs/parse.md"},
	},
	{
		command: "rewrite absorb", want: []string{`"outcome":"rewritten"`},
		before: `echo 'def parse(): return []' >parse/feed.py
			sed 's|are parsed|are parsed: see docs/parse.md|' README.md >linked; mv linked README.md`,
	},
	{command: "pr", want: []string{`"outcome":"updated"`}},
	{command: "review reply", want: []string{`"resolved":true`}},
	{command: "land", before: "colleague approve 1", want: []string{`"outcome":"landed"`, `"deleted":["my-branch"]`}},
	{command: "sync --remove-work-trees", want: []string{`{"outcome":"unchanged"}`}},
	{command: "status", want: []string{`"trunk":"main"`}},
	{command: "undo", want: []string{`"switchedTo":"my-branch"`}},
	{command: "abort", before: "git zerg edit HEAD", want: []string{`"outcome":"aborted"`}},
}

// skillCommand matches a command with its here-document, one link of a chain, or a command in the prose.
var skillCommand = regexp.MustCompile("(?:git add -A && )?git zerg (?:.*<<'PLAN'\n(?s:.*?)\nPLAN|[^&`\n]+)")

func TestEveryCommandOfTheSkill(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	commands := skillCommand.FindAllString(skill.Page(), -1)
	if len(commands) != len(skillSteps) {
		t.Fatalf("the skill has %d commands, and the test %d: %q", len(commands), len(skillSteps), commands)
	}
	// The conflict stops a chain, whose last link is run after `continue`.
	at := slices.IndexFunc(commands, func(line string) bool { return strings.HasPrefix(line, "git zerg continue") })
	commands[at-1], commands[at] = commands[at], commands[at-1]
	// An agent fills these in from earlier replies.
	var known struct {
		Tip     string
		Threads []struct{ ID string }
	}
	for i, step := range skillSteps {
		line := strings.Replace(commands[i], "TIP", known.Tip, 1)
		if len(known.Threads) > 0 {
			line = strings.Replace(line, "THREAD", known.Threads[0].ID, 1)
		}
		if !strings.Contains(line, "git zerg "+step.command) {
			t.Fatalf("command %d of the skill is not %s: %s", i+1, step.command, line)
		}
		if step.before != "" {
			mustRun(t, p, step.before)
		}
		cmd := p.command(line)
		out, _ := cmd.Output()
		reply := p.asPublished(string(out))
		lacks := func(part string) bool { return !strings.Contains(reply, part) }
		if err := json.Unmarshal(out, &known); err != nil || cmd.ProcessState.ExitCode() != step.exit ||
			slices.ContainsFunc(step.want, lacks) {
			t.Fatalf("%s: %s, %v; want exit %d and %q in\n%s", line, cmd.ProcessState, err, step.exit, step.want, reply)
		}
		if len(reply) >= 1000 {
			t.Errorf("%s: the reply has %d bytes, and is to stay under 1,000:\n%s", line, len(reply), reply)
		}
	}
	wantAllLanded(t, p, 1)
	mustRun(t, p, `git show origin/main:parse/feed.py | grep return; git show origin/main:README.md | grep UTC`)
}
