package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/form"
	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

var kindOfType = map[message.Type]form.Kind{
	message.Feat:     form.Feature,
	message.Fix:      form.BugFix,
	message.Perf:     form.Performance,
	message.Refactor: form.Refactoring,
	message.Revert:   form.Revert,
	message.Test:     form.TestsOnly,
	message.Docs:     form.Documentation,
	message.Build:    form.Build,
	message.CI:       form.CI,
	message.Style:    form.Style,
	message.Chore:    form.Chore,
}

var kindOfFiles = map[classify.Kind]form.Kind{
	classify.Test: form.TestsOnly, classify.Docs: form.Documentation, classify.CI: form.CI, classify.Build: form.Build,
}

// kind returns the type of the change as a whole: a feature if it has one, else the type
// of the commit that gives the title, or what the files or its first word show. If they leave doubt, it is empty.
func (s story) kind(files []File) form.Kind {
	var lead change
	if s.lead != nil {
		lead = *s.lead
	}
	verb, words := verbOf(lead.Description), markdown.Words(strings.ToLower(lead.Description))
	upgrades := phrase.IsOneOf(verb, "bump upgrade update") &&
		(hasKind(files, classify.Build) || hasKind(files, classify.Lock))
	touchesDeps := lead.Scope == "deps" || upgrades && !hasKind(files, classify.Code)
	switch only, alike := onlyKind(files); {
	case lead.Type != message.Feat && lead.Type != message.Fix && touchesDeps:
		return form.Dependencies
	case slices.ContainsFunc(s.changes, func(c *change) bool { return c.Type == message.Feat }):
		return form.Feature
	case lead.Type != "":
		return kindOfType[lead.Type]
	case alike && only != classify.Code:
		return kindOfFiles[only]
	case !hasKind(files, classify.Code),
		slices.ContainsFunc(words, func(word string) bool { return phrase.IsOneOf(word, upkeep) }):
		return ""
	case phrase.IsOneOf(verb, "fix fixes fixed bugfix correct prevent"):
		return form.BugFix
	case phrase.IsOneOf(verb, adding) && !slices.Contains(words, "missing"):
		return form.Feature
	case phrase.IsOneOf(verb, "refactor refactored simplify extract restructure"):
		return form.Refactoring
	}
	return ""
}

// upkeep has the words of a subject that is about something other than what the code does.
const upkeep = "typo typos comment comments test tests doc docs documentation javadoc docstring " +
	"lint linter warning warnings formatting"

// verbOf returns a subject's first word after a ticket or an area, as in "ABC-1 parser: fix …".
func verbOf(subject string) string {
	_, subject = message.CutTicket(subject)
	if area, rest, found := strings.Cut(subject, ": "); found && !strings.Contains(area, " ") {
		subject = rest
	}
	if words := markdown.Words(strings.ToLower(subject)); len(words) > 0 {
		return words[0]
	}
	return ""
}

// onlyKind returns the kind of the files that people wrote, if all have the same.
func onlyKind(files []File) (only classify.Kind, alike bool) {
	for _, f := range files {
		switch kind := f.kind(); {
		case kind.MadeByTool():
		case alike && kind != only:
			return 0, false
		default:
			only, alike = kind, true
		}
	}
	return only, alike
}
