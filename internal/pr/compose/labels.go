package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
)

// labelNames gives the usual names for each type's label, the most usual first.
var labelNames = map[message.Type][]string{
	message.Feat:     {"enhancement", "feature", "feat"},
	message.Fix:      {"bug", "bugfix", "fix"},
	message.Perf:     {"performance", "perf"},
	message.Refactor: {"refactor", "refactoring"},
	message.Revert:   {"revert"},
	message.Test:     {"tests", "test", "testing"},
	message.Docs:     {"documentation", "docs"},
	message.Build:    {"build"},
	message.CI:       {"ci"},
	message.Style:    {"style"},
	message.Chore:    {"chore", "maintenance"},
}

// SuggestsLabels reports whether [Text.Labels] could return any, so that a
// caller can spare itself asking for the repository's.
func (t Text) SuggestsLabels() bool { return len(t.suggestions()) > 0 }

// Labels returns those of a repository's labels that the commits' types suggest,
// as the repository spells them, and one at most for each type.
func (t Text) Labels(existing []string) []string {
	byName := map[string]string{}
	for _, label := range slices.Backward(existing) {
		byName[plainLabel(label)] = label
	}
	var labels []string
	for _, names := range t.suggestions() {
		if i := slices.IndexFunc(names, func(name string) bool { return byName[name] != "" }); i >= 0 {
			labels = append(labels, byName[names[i]])
		}
	}
	return labels
}

func (t Text) suggestions() [][]string {
	var wanted [][]string
	for _, kind := range message.Types() {
		if slices.ContainsFunc(t.changes, func(c *change) bool { return c.Type == kind }) {
			wanted = append(wanted, labelNames[kind])
		}
	}
	if slices.ContainsFunc(t.changes, func(c *change) bool { return c.Breaking }) {
		wanted = append(wanted, []string{"breaking change", "breaking"})
	}
	return wanted
}

// plainLabel reduces "Type: Bug", "kind/bug" and "🐛 bug" to "bug".
func plainLabel(label string) string {
	words := markdown.Words(strings.ToLower(label))
	if len(words) > 1 && (words[0] == "type" || words[0] == "kind") {
		words = words[1:]
	}
	return strings.Join(words, " ")
}
