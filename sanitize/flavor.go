package sanitize

import (
	"regexp"
	"strings"
	"sync"
)

// Flavor is a forge's way of reading text. Its methods escape someone else's text
// for that forge. The zero value is [GitHub].
type Flavor int

const (
	// GitHub is also how Gitea and Forgejo read text.
	GitHub Flavor = iota
	// GitLab closes issues by more verbs, by lists and from a title or from code.
	// For it, a zero-width space follows each verb that would close an issue.
	GitLab
)

// Quoted is [Quoted] for this forge.
func (f Flavor) Quoted(text string) string { return f.breakClosers(Quoted(text)) }

// Inline is [Inline] for this forge.
func (f Flavor) Inline(text string) string { return f.breakClosers(Inline(text)) }

// Subject prepares a commit's subject for [NewTitle].
func (f Flavor) Subject(text string) string { return f.breakClosers(oneLine(text)) }

// closingPhrase matches a verb, and then what leads up to an issue's number. Keys such
// as PROJ-1 may come between, but are no reason on their own: UTF-8 looks like one.
var closingPhrase = sync.OnceValue(func() *regexp.Regexp {
	const (
		verb  = `(?i:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)`
		keys  = `(?:[A-Z][A-Z0-9_]+-\d+(?:[ ,]|and)*)*`
		issue = `(?:[\w./-]*#|GL-|\[(?:issue|work_item):[\w./-]*|https?://\S*/(?:issues|work_items)/(?:incident/)?)\d`
	)
	return regexp.MustCompile(`\b(` + verb + `)(:? +` + keys + `(?:(?i:issues?) +)?` + issue + `)`)
})

func (f Flavor) breakClosers(text string) string {
	if f != GitLab || !strings.ContainsAny(text, "0123456789") {
		return text
	}
	return closingPhrase().ReplaceAllString(text, "${1}"+zeroWidthSpace+"${2}")
}
