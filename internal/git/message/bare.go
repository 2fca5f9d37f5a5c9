package message

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// TicketKey is the pattern of a tracker's key, such as ABC-123.
const TicketKey = `[A-Z][A-Z0-9]+-[0-9]+`

var (
	// A key that is not set off by brackets or a colon may be a name, as in "SHA-256 support".
	ticket = phrase.Pattern(`^(?:\[(` + TicketKey + `)\]:?|(` + TicketKey + `):) +`)
	// stock matches whole subjects whose words, taken one by one, would say something.
	stock = phrase.Pattern(`^((run )?((go|cargo) fmt|cargo clippy|npm run (lint|format))|(squash|fix) me|` +
		`fix(es)? after rebase|(apply|address) (suggestions?|comments?|feedback|review) (from|by) @[\w-]+|` +
		`[a-z][a-z0-9]+-[0-9]+ wip)$`)
)

// CutTicket splits a leading ticket key, as in "ABC-12: fix it", from the rest of a subject.
func CutTicket(subject string) (key, rest string) {
	match := ticket().FindStringSubmatch(subject)
	if match == nil {
		return "", subject
	}
	key = match[1] + match[2]
	standards := []string{"UTF", "ISO", "SHA", "AES", "RFC", "PEP", "CVE"}
	if project, _, _ := strings.Cut(key, "-"); slices.Contains(standards, project) {
		return "", subject
	}
	return key, subject[len(match[0]):]
}

// bare returns a subject in lower case, without what tools and teams put around any subject.
func bare(subject string) (text string, hadTicket bool) {
	key, text := CutTicket(subject)
	text = strings.ToLower(text)
	for _, tag := range []string{"[skip ci]", "[ci skip]", "[no ci]"} {
		text = strings.ReplaceAll(text, tag, "")
	}
	return strings.TrimSpace(text), key != ""
}
