package compose

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// GitLab also closes the issues of an outside tracker, by keys such as PROJ-1. We write no
// closing line for those, since UTF-8 looks like one, so a clear statement has to stay live.
const (
	trackerKey   = `[A-Z][A-Z0-9_]+-\d+`
	trackerVerbs = "close|closes|closed|closing|fix|fixes|fixed|fixing|resolve|resolves|resolved|resolving|" +
		"implement|implements|implemented|implementing"
)

var (
	leadingKey = phrase.Pattern(`^` + trackerKey)
	closedKey  = phrase.Pattern(`\b((?i:` + trackerVerbs + `)):? +(?:(?i:issues?) +)?` + trackerKey)
)

// defuseKeys puts a zero-width space after each verb that would close a tracker's issue,
// and is no clear statement.
func (e escaper) defuseKeys(text string) string {
	if e.flavor != sanitize.GitLab || !closedKey().MatchString(text) {
		return text
	}
	stated := map[int]bool{} // by where the verb starts
	words := closingWords{verbs: strings.Split(trackerVerbs, "|"), keys: true, quoting: e.closing.quoting}
	for _, m := range words.mentions(text) {
		if m.clear {
			stated[m.verb.at+strings.Index(strings.ToLower(m.verb.text), bare(m.verb.text))] = true
		}
	}
	var out strings.Builder
	copied := 0
	for _, match := range closedKey().FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; !stated[start] {
			out.WriteString(text[copied:end] + "\u200b")
			copied = end
		}
	}
	return out.String() + text[copied:]
}
