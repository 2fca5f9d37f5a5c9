package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["follow"] = follow }

// follow [PATTERN] runs, word for word through sh, the command that the last
// command's output suggested. PATTERN must match just one of them. Without it, the
// first that stands after "run:" is taken. `! follow` expects the command to fail.
func follow(ts *testscript.TestScript, neg bool, args []string) {
	pattern, err := regexp.Compile(strings.Join(args, " "))
	ts.Check(err)
	output := ts.ReadFile("stdout") + "\n" + ts.ReadFile("stderr")
	all := suggestions(output)
	if next := nextCommand.FindStringSubmatch(output); next != nil && len(args) == 0 {
		all = next[1:]
	}
	picked := slices.DeleteFunc(slices.Clone(all), func(command string) bool { return !pattern.MatchString(command) })
	if len(picked) != 1 {
		ts.Fatalf("want one suggested command that matches %q, and found %d among %q", pattern, len(picked), all)
	}
	ts.Logf("following: %s", picked[0])
	expect(ts, neg, ts.Exec("sh", "-c", picked[0]))
}

// A message suggests a command between backticks, or from a colon or an indent
// to the end of the line. Variables may come before it.
const commandStart = `(?:[A-Z_]+=(?:'[^']*'|\S)+ )*(?:git|git-zerg|sh|cd|rm|mv|mkdir|chmod|chown|unset|export) `

var (
	quotedCommand   = regexp.MustCompile("`(" + commandStart + "[^`]*)`")
	trailingCommand = regexp.MustCompile(`(?:^\s+|: +)(` + commandStart + `.*)$`)
	nextCommand     = regexp.MustCompile(`(?m)(?:run: |^hint:   )(\S.*)$`)
	messagePrefix   = regexp.MustCompile(`^(?:error|warning|hint): `)
)

func suggestions(output string) []string {
	var commands []string
	for line := range strings.SplitSeq(output, "\n") {
		line = messagePrefix.ReplaceAllString(line, "")
		for _, match := range quotedCommand.FindAllStringSubmatch(line, -1) {
			commands = append(commands, match[1])
		}
		if match := trailingCommand.FindStringSubmatch(quotedCommand.ReplaceAllString(line, "")); match != nil {
			commands = append(commands, match[1])
		}
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

func TestSuggestionsAreFoundWordForWord(t *testing.T) {
	t.Parallel()
	for output, want := range map[string][]string{
		"hint: finish it with `git am --continue`, or `git am --abort`": {"git am --abort", "git am --continue"},
		"Same tree. To undo: git zerg rewrite undo":                     {"git zerg rewrite undo"},
		"left:\n    git zerg rewrite reword 1a2b -m 'fix: git it'":      {"git zerg rewrite reword 1a2b -m 'fix: git it'"},
		"hint: run: git switch a && git zerg sync\nhint: or `--base`":   {"git switch a && git zerg sync"},
		"error: git is not on PATH":                                     nil,
	} {
		if got := suggestions(output); !slices.Equal(got, want) {
			t.Errorf("%q suggests %q, want %q", output, got, want)
		}
	}
}
