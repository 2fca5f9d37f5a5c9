package compose

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// squashedAs matches the end of a subject in which a forge has named the pull request that it squashed.
var squashedAs = phrase.Pattern(` \(([#!][0-9]{1,9})\)$`)

// backport returns the sentence that names the originals of the commits that are copies, or "" if none is.
// An original is named by its pull request too, if its subject tells.
func (w *writer) backport() string {
	if !w.OntoSideLine {
		return ""
	}
	var originals []string
	for _, c := range w.Commits {
		m := message.Parse(c.Message)
		id, err := object.ParseID(m.CopiedFrom())
		if err != nil {
			continue
		}
		original := string(id) // which a forge shortens, and links
		if pull := squashedAs().FindStringSubmatch(m.Subject); pull != nil {
			original = pull[1] + " (" + original + ")"
		}
		if !slices.Contains(originals, original) {
			originals = append(originals, original)
		}
	}
	if len(originals) == 0 {
		return ""
	}
	const most = 10
	if more := len(originals) - most; more > 0 {
		originals = append(originals[:most], "and "+phrase.Count(more, "more commit"))
	}
	return "Backport of " + strings.Join(originals, ", ") + " to " + sanitize.Code(w.Base) + "."
}
