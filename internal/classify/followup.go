package classify

import (
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
)

// facts are what the signals of a follow-up look at.
type facts struct {
	commit  Commit
	message message.Message
	work
	noise   bool
	repeats bool // an earlier commit has the same subject
}

// followUpEvidence says why a commit is a follow-up, or returns "" if it is none.
func followUpEvidence(f facts) string {
	if own := f.places > 0 && 5*f.own >= 4*f.places; own && (f.removed > 0 && f.added-f.removed <= 5 || f.added+f.removed <= 10) {
		return "reworks the branch's own lines"
	}
	return ""
}

// saysNothing reports whether the message of an empty commit can go with it.
func saysNothing(m message.Message, noise bool) bool {
	return m.Prose == "" && !message.Consequential(m.Subject, "") && (noise || len(strings.Fields(m.Subject)) <= 3)
}
